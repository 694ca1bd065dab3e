@tool
extends RefCounted
## Knows whether the edited scene has changed since it was saved, from its undo history.

signal changed

## In place of a version: no undo or redo leads back to the saved scene.
const NEVER := -1

var _histories: EditorUndoRedoManager
# For each scene's root: its history's version when it was saved, and when last seen.
var _saved := {}
var _seen := {}


func _init(histories: EditorUndoRedoManager) -> void:
	_histories = histories
	histories.history_changed.connect(_note.bind(true))
	histories.version_changed.connect(_note.bind(false))


func is_unsaved(root: Node) -> bool:
	var version := _version(root)
	return version != _saved.get_or_add(root.get_instance_id(), version)


func mark_saved(root: Node) -> void:
	_saved[root.get_instance_id()] = _version(root)


func _note(is_new_action: bool) -> void:
	var root := EditorInterface.get_edited_scene_root()
	if root == null:
		return
	var id := root.get_instance_id()
	var version := _version(root)
	# After an undo, a new action reuses the version of the one that it replaces.
	if is_new_action and version != _seen.get(id, version) and version <= _saved.get(id, NEVER):
		_saved[id] = NEVER
	_seen[id] = version
	changed.emit()


func _version(root: Node) -> int:
	return _histories.get_history_undo_redo(_histories.get_object_history_id(root)).get_version()
