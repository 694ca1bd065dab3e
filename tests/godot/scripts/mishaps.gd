@tool
extends "designer.gd"
## Meets, in the arena, what goes wrong for a designer.

const SETTING := "gamespace/command/path"


func _work(question: Dictionary) -> void:
	var settings := EditorInterface.get_editor_settings()
	var root := await open("res://arena_3d.tscn", "3D")
	seen.missing = await press(dock.check_button)
	settings.set_setting(SETTING, "/no/such/gamespace")
	seen.mistyped = await press(dock.check_button)
	settings.set_setting(SETTING, question.broken_command)
	seen.broken = await press(dock.check_button)

	settings.set_setting(SETTING, question.command)
	dock.check_button.pressed.emit()
	seen.busy_button = dock.check_button.text
	seen.stopped = await press(dock.check_button)

	# An undo past the save, then another edit: the history is as long as when it was saved.
	var relic := root.get_node("Markers/Relic")
	move(relic, Vector3(1, 1.75, 0))
	EditorInterface.save_scene()
	undo()
	move(relic, Vector3(2, 1.75, 0))
	seen.redone = await outcome()
	root.get_node("Markers/RedBase").tags = PackedStringArray()
	root.get_node("Markers/BlueBase").tags = PackedStringArray()
	seen.no_bases = await press(dock.save_button)
	seen.drawn = [addon.overlay_3d.get_child_count()]
	await open("res://top_down/arena_2d.tscn", "2D")
	seen.drawn.append(addon.overlay_3d.get_child_count())
	seen.exported = await press(dock.export_button)

	# A level of CSG with no markers, map file or export.
	root = await open("res://flags/flag_yard.tscn", "3D")
	await mark(root.get_node("Spawns/BlueSpawn3"), "Base", "blue")
	await mark(root.get_node("Spawns/RedSpawn3"), "Base", "red")
	await mark(root.get_node("Pickups/Armor"), "Resource")
	await mark(root.get_node("BlueFlag"), "Resource")
	undo()
	seen.marked = await press(dock.save_button)
	seen.gizmos = ["Pickups/Armor", "BlueFlag"].map(
		func(path: String) -> int: return root.get_node(path).get_gizmos().size()
	)
	await mark(root.get_node("BlueFlag"), "Resource")
	seen.lopsided = await press(dock.save_button)

	EditorInterface.set_plugin_enabled("gamespace", false)
	await frames(3)
	seen.dock_is_gone = not is_instance_valid(dock)
	EditorInterface.set_plugin_enabled("gamespace", true)
	await frames(3)
