@tool
extends "designer.gd"
## Photographs the editor at work on the arena.


func _work(_question: Dictionary) -> void:
	get_window().mode = Window.MODE_WINDOWED
	get_window().position = Vector2i.ZERO
	get_window().size = Vector2i(1600, 1000)
	await frames(3)
	var root := await open("res://arena_3d.tscn", "3D")
	await press(dock.check_button)
	_aim()
	EditorInterface.edit_node(root.get_node("Markers/WestMine"))
	await _shoot("cells")
	move(root.get_node("Markers/EastMine"), Vector3(26, 0.25, 9))
	await press(dock.save_button)
	causes()[0].select(0)
	await frames(2)
	_aim()
	await _shoot("cause")

	root = await open("res://top_down/arena_2d.tscn", "2D")
	await press(dock.check_button)
	dock.switches.cells.button_pressed = false
	dock.switches.routes.button_pressed = false
	await select("crossroads")
	EditorInterface.edit_node(root.get_node("Markers/WestMine"))
	for corner: String in ["EastMine", "North", "South", "BlueBase", "RedBase"]:
		EditorInterface.get_selection().add_node(root.get_node("Markers/" + corner))
	await frames(2)
	choose("Frame Selection")
	await frames(1)
	EditorInterface.get_selection().clear()
	var zoom: Control = (
		EditorInterface
		. get_editor_main_screen()
		. find_children("*", "EditorZoomWidget", true, false)[0]
	)
	zoom.zoom_changed.emit(0.8)
	EditorInterface.edit_node(root.get_node("Gamespace"))
	await _shoot("traffic")

	for file: String in ["gamespace.toml", "flag_yard.tscn.gamespace.json"]:
		DirAccess.remove_absolute("res://flags/" + file)
	root = await open("res://flags/flag_yard.tscn", "3D")
	dock.switches.cells.button_pressed = true
	dock.switches.routes.button_pressed = true
	await mark(root.get_node("Pickups/Armor"), "Resource")
	for team: String in ["Red", "Blue"]:
		await mark(root.get_node(team + "Flag"), "Objective", team.to_lower())
		await mark(root.get_node("Spawns/%sSpawn3" % team), "Base", team.to_lower())
	await press(dock.save_button)
	_aim()
	await _shoot("marking")


func _aim() -> void:
	var camera := EditorInterface.get_editor_viewport_3d().get_camera_3d()
	camera.look_at_from_position(Vector3(0, 30, 21), Vector3(0, 0, 4.5))


func _shoot(title: String) -> void:
	await frames(3)
	RenderingServer.force_draw()
	get_viewport().get_texture().get_image().save_png(
		Errand.question().folder.path_join(title + ".png")
	)
