@tool
extends EditorPlugin
## Joins the dock to the tool and to the overlays. All analysis is done by the gamespace command.

const Command := preload("command.gd")
const Dock := preload("dock.gd")
const Drawing := preload("drawing.gd")
const Edits := preload("edits.gd")
const Gizmo2D := preload("gizmo_2d.gd")
const Gizmo3D := preload("gizmo_3d.gd")
const Look := preload("look.gd")
const Overlay2D := preload("overlay_2d.gd")
const Overlay3D := preload("overlay_3d.gd")
const Runner := preload("runner.gd")

## The opacity of the layers behind a selected cause.
const FADED := 0.25
const WELCOME := """Select the node where a team starts, and mark it as that team's base with the \
row that appears above. Do the same for the other teams, and for any objectives and resources. \
Then save, and press Check."""

var dock: Dock
var runner: Runner
var overlay_3d: Overlay3D
## What is drawn now: each drawing's opacity, from the bottom up.
var drawn := {}

var _gizmos: Gizmo3D
var _edits: Edits
# The latest analysis of each open scene, by its path.
var _analyses := {}


func _enter_tree() -> void:
	Command.register_settings()
	_gizmos = Gizmo3D.new()
	add_node_3d_gizmo_plugin(_gizmos)
	set_force_draw_over_forwarding_enabled()
	overlay_3d = Overlay3D.new()
	add_child(overlay_3d)
	runner = Runner.new()
	add_child(runner)
	runner.finished.connect(_on_finished)
	runner.failed.connect(_on_failed)
	_edits = Edits.new(get_undo_redo())
	_edits.changed.connect(_on_edited)

	dock = Dock.new(get_undo_redo())
	add_control_to_bottom_panel(dock, "Gamespace")
	dock.check_button.pressed.connect(_on_check_pressed)
	dock.save_button.pressed.connect(_save_and_check)
	dock.export_button.pressed.connect(_export_as_shown)
	dock.marking.marked.connect(update_overlays)
	dock.switched.connect(_redraw)
	dock.verdicts.selected.connect(_on_verdict_selected)
	scene_changed.connect(_on_scene_changed)
	scene_closed.connect(_on_scene_closed)
	scene_saved.connect(_on_scene_saved)
	_refresh()


func _exit_tree() -> void:
	scene_changed.disconnect(_on_scene_changed)
	scene_closed.disconnect(_on_scene_closed)
	scene_saved.disconnect(_on_scene_saved)
	remove_node_3d_gizmo_plugin(_gizmos)
	remove_control_from_bottom_panel(dock)
	for node: Node in [dock, runner, overlay_3d]:
		node.queue_free()
	_edits = null


func _forward_canvas_force_draw_over_viewport(canvas: Control) -> void:
	if _root() == null:
		return
	var view := EditorInterface.get_editor_viewport_2d().global_canvas_transform
	if _analysis().get("dimensions") == 2:
		Overlay2D.draw(canvas, view, drawn)
	Gizmo2D.draw(canvas, view, _root())


func _root() -> Node:
	return EditorInterface.get_edited_scene_root()


func _path() -> String:
	return _root().scene_file_path if _root() else ""


func _analysis() -> Dictionary:
	return _analyses.get(_path(), {})


func _check() -> void:
	if _path().is_empty():
		dock.verdicts.say("Save the scene first: Check reads its file.")
		return
	runner.start(_path())
	_show_status()


func _save_and_check() -> void:
	# With "On save" ticked, saving starts the check.
	if EditorInterface.save_scene() == OK and dock.on_save.button_pressed:
		return
	_check()


func _export_as_shown() -> void:
	var problem := "Save the scene first: an export is tied to its saved file."
	if _root() == null or not _edits.is_unsaved(_root()):
		problem = GamespaceNavigation.export_scene(_root())
	if problem:
		dock.verdicts.say(problem)
	else:
		_check()


func _on_check_pressed() -> void:
	if runner.scene and runner.scene == _path():
		runner.stop()
		_show_status()
	else:
		_check()


func _on_finished(scene: String, analysis: Dictionary) -> void:
	_analyses[scene] = analysis
	_refresh()


func _on_failed(scene: String, why: String) -> void:
	_on_finished(scene, {"errors": [why]})


func _on_scene_changed(_scene_root: Node) -> void:
	dock.verdicts.list.deselect_all()
	_refresh()


func _on_scene_closed(scene: String) -> void:
	_analyses.erase(scene)
	if runner.scene == scene:
		runner.stop()


func _on_scene_saved(scene: String) -> void:
	for root in EditorInterface.get_open_scene_roots():
		if root and root.scene_file_path == scene:
			_edits.mark_saved(root)
	_on_edited()
	# Menus and characters are scenes too, so only one that is marked or was checked is checked.
	if dock.on_save.button_pressed and scene == _path():
		if scene in _analyses or Look.markers(_root()):
			_check()


func _on_edited() -> void:
	dock.show_unsaved(_root() != null and _edits.is_unsaved(_root()) and not _path().is_empty())
	update_overlays()


func _on_verdict_selected(check: Dictionary) -> void:
	var selection := EditorInterface.get_selection()
	selection.clear()
	for path: String in check.paths:
		var node := _root().get_node_or_null(path)
		# Inside an instanced scene, only the instance can be selected.
		while node and node != _root() and node.owner != _root():
			if node.owner and _root().is_editable_instance(node.owner):
				break
			node = node.get_parent()
		if node:
			selection.add_node(node)
	_redraw()


func _refresh() -> void:
	var analysis := _analysis()
	if analysis.is_empty():
		dock.verdicts.say(WELCOME)
	elif analysis.errors:
		dock.verdicts.say("\n".join(analysis.errors + analysis.get("notes", [])))
	else:
		dock.verdicts.display(analysis)
	_show_status()
	_on_edited()
	_redraw()


func _show_status() -> void:
	var is_busy := not runner.scene.is_empty() and runner.scene == _path()
	dock.show_busy(is_busy)
	if is_busy:
		dock.status.text = "Checking… The first check on a machine takes longer."
	elif _analysis().get("errors"):
		dock.status.text = "Not checked"
	else:
		dock.status.text = _analysis().get("verdict", "")


func _redraw() -> void:
	var analysis := _analysis()
	var layers: Dictionary = analysis.get("layers", {}).duplicate()
	dock.offer(layers)
	if dock.verdicts.current():
		layers.cause = dock.verdicts.current().cause
	drawn = {}
	for layer: String in layers:
		if not dock.switches[layer].button_pressed:
			continue
		if "drawing" not in layers[layer]:
			layers[layer].drawing = Drawing.new(layers[layer], analysis)
		var drawing: Drawing = layers[layer].drawing
		if layer == "cause" and not drawing.is_empty():
			for behind: Drawing in drawn:
				drawn[behind] = FADED
		drawn[drawing] = 1.0
	var is_3d: bool = analysis.get("dimensions") == 3
	overlay_3d.display(drawn if is_3d else {}, analysis.get("diagonal", 0.0))
	update_overlays()
