@tool
extends HFlowContainer
## The dock's row that makes the selected nodes bases, resources and the like.
##
## A node keeps its class and script. It gets a marker's fields as metadata, which the inspector
## shows and the game ignores.

## A node's marks have changed, also by an undo.
signal marked

const Look := preload("look.gd")

var team := LineEdit.new()
var value := SpinBox.new()
## By their text.
var buttons := {}

var _histories: EditorUndoRedoManager
var _title := Label.new()


func _init(histories: EditorUndoRedoManager) -> void:
	_histories = histories
	add_child(_title)
	team.placeholder_text = "Team"
	team.tooltip_text = "Whose it is, such as blue. Empty is neutral."
	team.custom_minimum_size.x = 90 * EditorInterface.get_editor_scale()
	team.text_changed.connect(_refresh.unbind(1))
	add_child(team)
	_add_button("Base", "Where the team starts. It needs a team.", {"tags": ["base"]})
	_add_button("Objective", "A flag or site that the team defends.", {"tags": ["objective"]})
	_add_button("Spawn", "A start. With no team, it is anybody's.", {"tags": ["spawn"]})
	_add_button("Resource", "Something to take, of the value beside this.", {"value": 1.0})
	value.prefix = "worth"
	value.step = 0.01
	value.custom_arrow_step = 1
	value.min_value = 0.01
	value.allow_greater = true
	value.value = 1
	value.custom_minimum_size.x = 120 * EditorInterface.get_editor_scale()
	add_child(value)
	_add_button("Unmark", "Take the marks off again.", {})
	EditorInterface.get_selection().selection_changed.connect(_refresh)
	_refresh()


func _add_button(text: String, tooltip: String, fields: Dictionary) -> void:
	var button := Button.new()
	button.text = text
	button.tooltip_text = tooltip
	button.pressed.connect(_mark.bind(text, fields))
	buttons[text] = button
	add_child(button)


## The selected nodes that have a place. The addon's own markers have these fields already.
func _selected() -> Array[Node]:
	var can_be_marked := func(node: Node) -> bool:
		return (node is Node2D or node is Node3D) and not Look.is_own_marker(node)
	return EditorInterface.get_selection().get_selected_nodes().filter(can_be_marked)


func _refresh() -> void:
	var nodes := _selected()
	visible = not nodes.is_empty()
	_title.text = "Mark %s as" % (nodes[0].name if nodes.size() == 1 else "%d nodes" % nodes.size())
	buttons.Base.disabled = team.text.strip_edges().is_empty()
	buttons.Unmark.disabled = not nodes.any(Look.is_marker)


func _mark(action: String, kind: Dictionary) -> void:
	var nodes := _selected()
	_histories.create_action("Gamespace: " + action, UndoRedo.MERGE_DISABLE, nodes[0])
	for node in nodes:
		var old: Variant = node.get_meta(Look.METADATA) if node.has_meta(Look.METADATA) else null
		_histories.add_do_method(self, "_set_marks", node, _fields(kind, old) if kind else null)
		_histories.add_undo_method(self, "_set_marks", node, old)
	_histories.commit_action()


## The fields that the row stands for. Those that it has no control for, such as a respawn, stay.
func _fields(kind: Dictionary, old: Variant) -> Dictionary:
	var fields: Dictionary = old.duplicate() if old is Dictionary else {}
	for key: String in ["team", "tags", "value"]:
		fields.erase(key)
	if "value" in kind:
		fields["value"] = value.value
		return fields
	fields["tags"] = PackedStringArray(kind.tags)
	if team.text.strip_edges():
		fields["team"] = team.text.strip_edges()
	return fields


## Null takes the metadata away.
func _set_marks(node: Node, fields: Variant) -> void:
	node.set_meta(Look.METADATA, fields)
	if node is Node3D:
		# The editor asks its plugins for gizmos only if a node has none.
		node.clear_gizmos()
		node.update_gizmos()
	_refresh()
	marked.emit()
