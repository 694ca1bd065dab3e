@tool
extends "designer.gd"
## Builds a hall 100 by 20 with two bases and gold, checks it, and moves the gold.
## It does so in 2D and then in 3D, since the editor is slow to start.

const Look := preload("res://addons/gamespace/look.gd")

var _is_flat: bool


func _work(_question: Dictionary) -> void:
	var both := {}
	for dimensions: int in [2, 3]:
		seen = {}
		await _check_hall(dimensions)
		both["%dD" % dimensions] = seen
	seen = both


func _check_hall(dimensions: int) -> void:
	_is_flat = dimensions == 2
	var scene := "res://the hall ü %d.tscn" % dimensions
	_save_hall(scene)
	var root := await open(scene, "%dD" % dimensions)
	var kind: Script = GamespaceMarker2D if _is_flat else GamespaceMarker3D
	var base := PackedStringArray(["base"])
	Errand.add(root, GamespaceSettings.new(), "Settings", {"speed": 4})
	Errand.add(root, kind.new(), "West", {"position": _at(10), "team": "owls", "tags": base})
	Errand.add(root, kind.new(), "East", {"position": _at(90), "team": "blue", "tags": base})
	var loot := Errand.add(root, Node.new(), "Loot")
	var gold := Errand.add(loot, kind.new(), "[b]Gold 金", {"position": _at(50), "value": 6})
	EditorInterface.save_scene()
	seen.fair = await press(dock.check_button)
	seen.owls = Look.colour(root.get_node("West"), Look.markers(root)).to_html(false)
	seen.layers = {}
	for layer: String in ["cells", "borders", "routes", "traffic"]:
		for other: String in dock.switches:
			dock.switches[other].button_pressed = other == layer
		await frames(2)
		seen.layers[layer] = _drawn()
	dock.switches.traffic.button_pressed = false
	seen.layers.none = _drawn()
	for layer: String in ["cells", "borders", "routes", "traffic", "cause"]:
		dock.switches[layer].button_pressed = true

	move(gold, _at(70))
	seen.moved = await outcome()
	undo()
	seen.undone = await outcome()
	move(gold, _at(60))
	dock.on_save.button_pressed = true
	EditorInterface.save_scene()
	seen.unfair = await outcome()
	await select("resource_access")
	seen.explained = await outcome()
	seen.selected = EditorInterface.get_selection().get_selected_nodes().map(root.get_path_to)
	seen.opacities = addon.drawn.values()
	seen.cause = _drawn().back()
	seen.shown_in_3d = addon.overlay_3d.get_child_count()
	dock.on_save.button_pressed = false
	EditorInterface.save_scene()
	seen.in_scene = root.find_children("*", "", true, false).map(root.get_path_to)


func _at(x: float, y := 10.0) -> Variant:
	if _is_flat:
		return Vector2(x, y)
	return Vector3(x, 3, y)


func _save_hall(scene: String) -> void:
	var root: Node = Node2D.new() if _is_flat else Node3D.new()
	root.name = "Hall"
	var mesh: Resource = NavigationPolygon.new() if _is_flat else NavigationMesh.new()
	mesh.set_vertices([_at(0, 0), _at(100, 0), _at(100, 20), _at(0, 20)])
	mesh.add_polygon([0, 1, 2, 3])
	if _is_flat:
		Errand.add(root, NavigationRegion2D.new(), "Floor", {"navigation_polygon": mesh})
	else:
		Errand.add(root, NavigationRegion3D.new(), "Floor", {"navigation_mesh": mesh})
	Errand.save(root, scene)
	root.free()


## For each drawing: the box round it, and its strokes' colours.
func _drawn() -> Array:
	var drawings := []
	for drawing: RefCounted in addon.drawn:
		var corners := []
		if drawing.fill:
			corners = [drawing.fill.get_aabb().position, drawing.fill.get_aabb().end]
		var colours := []
		for stroke: Dictionary in drawing.strokes:
			corners += Array(stroke.ends)
			colours.append(stroke.colour.to_html(false))
		var box := AABB(corners[0], Vector3.ZERO)
		for corner: Vector3 in corners:
			box = box.expand(corner)
		var bounds := [
			box.position.x, box.position.y, box.position.z, box.end.x, box.end.y, box.end.z
		]
		drawings.append({"box": bounds, "colours": colours})
	return drawings
