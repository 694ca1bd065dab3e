@tool
extends EditorPlugin
## Works the editor as a designer would. A script extends this, and gives `_work`.

const Errand := preload("errand.gd")

var addon: EditorPlugin
var dock: Control
var seen := {}


func _enter_tree() -> void:
	_start.call_deferred()


func _start() -> void:
	await frames(10)
	while EditorInterface.get_resource_filesystem().is_scanning():
		await frames(1)
	await frames(10)
	for plugin in get_parent().get_children():
		if plugin.get_script() == load("res://addons/gamespace/plugin.gd"):
			addon = plugin
			dock = plugin.dock
	await call("_work", Errand.question())
	Errand.answer(seen)
	await frames(2)
	get_tree().quit()


func frames(count: int) -> void:
	for frame in count:
		await get_tree().process_frame


func open(scene: String, screen: String) -> Node:
	EditorInterface.open_scene_from_path(scene)
	await frames(3)
	EditorInterface.set_main_screen_editor(screen)
	make_bottom_panel_item_visible(dock)
	await frames(2)
	return EditorInterface.get_edited_scene_root()


func move(node: Node, to: Variant) -> void:
	var history := get_undo_redo()
	history.create_action("Move", UndoRedo.MERGE_DISABLE, node)
	history.add_do_property(node, "position", to)
	history.add_undo_property(node, "position", node.position)
	history.commit_action()


## Selects a node, and presses one of the dock's buttons that mark it.
func mark(node: Node, kind: String, team := "") -> void:
	EditorInterface.get_selection().clear()
	EditorInterface.edit_node(node)
	dock.marking.team.text = team
	dock.marking.team.text_changed.emit(team)
	await frames(2)
	dock.marking.buttons[kind].pressed.emit()
	await frames(1)


func press(button: Button) -> Dictionary:
	button.pressed.emit()
	return await outcome()


## What the dock shows once the check is over, and how many frames the editor ran meanwhile.
func outcome() -> Dictionary:
	var facts := {"frames": 0, "verdicts": {}}
	while addon.runner.scene:
		facts.frames += 1
		await frames(1)
	for item in rows():
		facts.verdicts[item.get_text(0)] = item.get_metadata(0).status
	facts.causes = causes().map(func(item: TreeItem) -> String: return item.get_text(1))
	facts.status = dock.status.text
	facts.text = dock.verdicts.explanation.get_parsed_text()
	facts.unsaved = dock.unsaved.get_parent().visible
	return facts


## The rows of the causes, which stand above the fold.
func causes() -> Array:
	var root: TreeItem = dock.verdicts.list.get_root()
	return root.get_children().slice(0, -1) if root else []


## The rows of the checks.
func rows() -> Array:
	var root: TreeItem = dock.verdicts.list.get_root()
	return root.get_child(-1).get_children() if root else []


func select(title: String) -> void:
	for item: TreeItem in rows():
		if item.get_text(0) == title:
			item.uncollapse_tree()
			item.select(0)
	await frames(2)


## Picks an entry of one of the editor's menus.
func choose(entry: String, within: Node = EditorInterface.get_base_control()) -> void:
	for menu in within.find_children("*", "PopupMenu", true, false):
		for at: int in menu.item_count:
			if menu.get_item_text(at) == entry:
				menu.id_pressed.emit(menu.get_item_id(at))
				return
	push_error("No menu has " + entry)


func undo() -> void:
	choose("Undo", EditorInterface.get_base_control().find_children("*", "MenuBar", true, false)[0])
