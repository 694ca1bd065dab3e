@tool
extends VBoxContainer
## The panel: a row of buttons above the verdicts. The plugin gives them their meaning.

signal switched

const Marking := preload("marking.gd")
const Verdicts := preload("verdicts.gd")

var check_button := _button("Check", "Check the scene as it is saved, and export it if need be.")
var save_button := _button("Save and check", "Save the scene, then check it.")
var export_button := _button(
	"Export as shown",
	"For a level that tool scripts build: export it as the editor has it now, and check that."
)
var on_save := _switch("On save", false, "Check again whenever the scene is saved.")
## A check box for each layer that the tool has sent, by its name, and one for the "cause".
var switches := {}
var marking: Marking
var status := Label.new()
var unsaved := Label.new()
var verdicts := Verdicts.new()

var _switch_bar := HFlowContainer.new()


func _init(histories: EditorUndoRedoManager) -> void:
	name = "Gamespace"
	custom_minimum_size.y = 290 * EditorInterface.get_editor_scale()
	var bar := HFlowContainer.new()
	status.size_flags_horizontal = Control.SIZE_EXPAND_FILL
	status.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
	status.custom_minimum_size.x = 200 * EditorInterface.get_editor_scale()
	for control: Control in [check_button, on_save, status]:
		bar.add_child(control)
	bar.add_child(export_button)
	add_child(bar)
	marking = Marking.new(histories)
	add_child(marking)
	add_child(_switch_bar)
	_add_switch("cause", "Cause", true)
	switches.cause.tooltip_text = "What the selected verdict found. Other layers fade behind it."

	var notice := HBoxContainer.new()
	unsaved.text = "This scene has unsaved changes. Check reads the saved file."
	notice.add_child(unsaved)
	notice.add_child(save_button)
	add_child(notice)
	verdicts.size_flags_vertical = Control.SIZE_EXPAND_FILL
	add_child(verdicts)


func _ready() -> void:
	unsaved.add_theme_color_override("font_color", get_theme_color("warning_color", "Editor"))


## Gives each of an analysis's layers a switch, ahead of the cause's.
func offer(layers: Dictionary) -> void:
	for id: String in layers:
		var layer: Dictionary = layers[id]
		if id not in switches:
			_add_switch(id, layer.button, layer.starts_on)
		switches[id].tooltip_text = layer.about
	_switch_bar.move_child(switches.cause, -1)
	_switch_bar.visible = not layers.is_empty()


func show_unsaved(is_unsaved: bool) -> void:
	unsaved.get_parent().visible = is_unsaved


func show_busy(is_busy: bool) -> void:
	check_button.text = "Stop" if is_busy else "Check"
	check_button.icon = get_theme_icon("Stop" if is_busy else "Play", "EditorIcons")
	verdicts.modulate.a = 0.5 if is_busy else 1.0


func _add_switch(id: String, text: String, starts_on: bool) -> void:
	switches[id] = _switch(text, starts_on, "")
	switches[id].toggled.connect(switched.emit.unbind(1))
	_switch_bar.add_child(switches[id])


static func _button(text: String, tooltip: String) -> Button:
	var button := Button.new()
	button.text = text
	button.tooltip_text = tooltip
	return button


## A check box that the editor remembers for this project.
static func _switch(text: String, starts_on: bool, tooltip: String) -> CheckBox:
	var settings := EditorInterface.get_editor_settings()
	var key := text.to_snake_case()
	var box := CheckBox.new()
	box.text = text
	box.tooltip_text = tooltip
	box.button_pressed = settings.get_project_metadata("gamespace", key, starts_on)
	box.toggled.connect(func(on: bool) -> void: settings.set_project_metadata("gamespace", key, on))
	return box
