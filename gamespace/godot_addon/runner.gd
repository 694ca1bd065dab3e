@tool
extends Node
## Runs the tool on a saved scene, in a process of its own so that the editor stays responsive.

signal finished(scene: String, analysis: Dictionary)
signal failed(scene: String, why: String)

const Command := preload("command.gd")
const FORMAT := 1

## The scene that is being checked, or "".
var scene := ""
## What the tool has said so far.
var remarks := PackedByteArray()

var _running := {}
var _output := ""


func _ready() -> void:
	var folder := EditorInterface.get_editor_paths().get_project_settings_dir()
	_output = ProjectSettings.globalize_path(folder).path_join(
		"gamespace_%d.json" % OS.get_process_id()
	)
	set_process(false)


func _exit_tree() -> void:
	stop()


func _process(_delta: float) -> void:
	var is_over := not OS.is_process_running(_running.pid)
	# A full pipe would stall the tool.
	for pipe: FileAccess in [_running.stdio, _running.stderr]:
		remarks.append_array(pipe.get_buffer(1 << 16))
	if is_over:
		_finish()


## Starts a check, in place of any that is running.
func start(path: String) -> void:
	stop()
	var command := Command.find()
	if command.is_empty():
		failed.emit(path, Command.why_missing())
		return
	# Unlike OS.execute, this uses no shell, so any path is safe.
	_running = OS.execute_with_pipe(command, Command.arguments(path, _output), false)
	if _running.is_empty():
		failed.emit(path, "%s could not be started." % command)
		return
	scene = path
	set_process(true)


func stop() -> void:
	if _running and OS.is_process_running(_running.pid):
		OS.kill(_running.pid)
	if FileAccess.file_exists(_output):
		DirAccess.remove_absolute(_output)
	_running = {}
	scene = ""
	remarks.clear()
	set_process(false)


func _finish() -> void:
	var path := scene
	var said := remarks.get_string_from_utf8().strip_edges()
	var json := JSON.new()
	if FileAccess.file_exists(_output):
		json.parse(FileAccess.get_file_as_string(_output))
	_running = {}
	stop()
	if json.data is not Dictionary:
		failed.emit(path, "%s gave no result.\n\n%s" % [Command.find(), said])
	elif json.data.get("format") != FORMAT:
		failed.emit(path, "The addon and the command differ. Run gamespace godot install again.")
	else:
		finished.emit(path, json.data)
