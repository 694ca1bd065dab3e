extends SceneTree
## Saves a random level with every kind of collision, and asks the physics server about it.

const Errand := preload("errand.gd")

var _random := RandomNumberGenerator.new()


func _initialize() -> void:
	_work.call_deferred(Errand.question())


func _work(question: Dictionary) -> void:
	_random.seed = question.seed
	var is_flat: bool = question.dimensions == 2
	var level := _flat_level() if is_flat else _solid_level()
	Errand.save(level, "res://level.scn" if is_flat else "res://level.tscn")
	root.add_child(level)
	for frame in 4:
		await physics_frame
	Errand.answer(question.points.map(_is_solid if is_flat else _top))
	quit()


func _is_solid(at: Array) -> bool:
	var query := PhysicsPointQueryParameters2D.new()
	query.position = Vector2(at[0], at[1])
	return not root.world_2d.direct_space_state.intersect_point(query).is_empty()


## The height of the highest solid at a point, or null.
func _top(at: Array) -> Variant:
	var from := Vector3(at[0], 20, at[1])
	var ray := PhysicsRayQueryParameters3D.create(from, from + Vector3.DOWN * 40)
	var hit := root.world_3d.direct_space_state.intersect_ray(ray)
	return hit.position.y if hit else null


func _made(object: Object, properties: Dictionary) -> Object:
	for key: String in properties:
		object.set(key, properties[key])
	return object


func _flat_level() -> Node:
	var level := Node2D.new()
	var tile_set := TileSet.new()
	tile_set.add_physics_layer()
	var atlas := TileSetAtlasSource.new()
	atlas.texture = _made(PlaceholderTexture2D.new(), {"size": Vector2(16, 16)})
	tile_set.add_source(atlas, 0)
	atlas.create_tile(Vector2i.ZERO)
	var data := atlas.get_tile_data(Vector2i.ZERO, 0)
	data.add_collision_polygon(0)
	data.set_collision_polygon_points(0, 0, [Vector2(-8, -8), Vector2(8, -8), Vector2(-8, 2)])
	var placing := {"tile_set": tile_set, "rotation": 0.2, "position": Vector2(20, -10)}
	var tiles := Errand.add(level, TileMapLayer.new(), "Tiles", placing)
	for cell in 100:
		tiles.set_cell(Vector2i(cell % 10, cell / 10), 0, Vector2i.ZERO, cell % 8 << 12)

	var shapes := [
		_made(RectangleShape2D.new(), {"size": Vector2(40, 10)}),
		_made(CircleShape2D.new(), {"radius": 15}),
		_made(CapsuleShape2D.new(), {"radius": 8, "height": 50}),
	]
	for index in 9:
		var place := {"position": Vector2(_random.randf(), _random.randf()) * 160}
		var kind := Area2D if index == 7 else StaticBody2D
		var body := Errand.add(level, kind.new(), "Body%d" % index, place)
		var own := {"shape": shapes[index % 3], "rotation": index, "disabled": index == 8}
		Errand.add(body, CollisionShape2D.new(), "Shape", own)
	var corners := [0, 0, 40, 0, 40, 10, 10, 10, 10, 40, 0, 40]
	var letter := range(6).map(func(at): return Vector2(corners[2 * at], corners[2 * at + 1]))
	Errand.add(level.get_node("Body0"), CollisionPolygon2D.new(), "L", {"polygon": letter})
	var edge := Errand.add(level, StaticBody2D.new(), "Edge", {"position": Vector2(90, 150)})
	var boundary := {"shape": WorldBoundaryShape2D.new(), "rotation": 0.3}
	Errand.add(edge, CollisionShape2D.new(), "Shape", boundary)
	return level


func _solid_level() -> Node:
	var level := Node3D.new()
	var wedge := [0, 0, 0, 2, 0, 0, 0, 0, 1, 2, 0, 1, 0, 2, 0, 0, 2, 1]
	var points := PackedFloat32Array(wedge).to_byte_array().to_vector3_array()
	var terrain := _made(HeightMapShape3D.new(), {"map_width": 7, "map_depth": 5})
	terrain.map_data = range(35).map(func(_at): return _random.randf() * 2)
	var shapes := [
		_made(BoxShape3D.new(), {"size": Vector3(4, 1, 2)}),
		_made(SphereShape3D.new(), {"radius": 1.5}),
		_made(CapsuleShape3D.new(), {"radius": 1, "height": 4}),
		_made(CylinderShape3D.new(), {"radius": 1.5, "height": 2}),
		_made(ConvexPolygonShape3D.new(), {"points": points}),
		PrismMesh.new().create_trimesh_shape(),
		terrain,
	]
	for index in shapes.size():
		var place := {"position": Vector3(index % 4 * 5 + 2, 2, index / 4 * 5 + 2)}
		var body := Errand.add(level, StaticBody3D.new(), "Body%d" % index, place)
		var turn := Vector3(_random.randf() * 0.3, _random.randf() * TAU, 0)
		Errand.add(
			body, CollisionShape3D.new(), "Shape", {"shape": shapes[index], "rotation": turn}
		)
	var ground := Errand.add(level, StaticBody3D.new(), "Ground", {"position": Vector3.DOWN})
	Errand.add(ground, CollisionShape3D.new(), "Shape", {"shape": WorldBoundaryShape3D.new()})

	var library := MeshLibrary.new()
	library.create_item(0)
	library.set_item_shapes(0, [shapes[4], Transform3D(Basis(), Vector3(-1, -1, 0))])
	var placing := {"mesh_library": library, "position": Vector3(0, 1, 11), "cell_scale": 0.9}
	var grid := Errand.add(level, GridMap.new(), "Grid", placing)
	for cell in 24:
		grid.set_cell_item(Vector3i(cell % 8, 0, cell / 8), 0, cell)

	var block := {"size": Vector3(4, 2, 6), "position": Vector3(18, 1, 15), "use_collision": true}
	var hole := {"radius": 1.2, "height": 3, "operation": CSGShape3D.OPERATION_SUBTRACTION}
	Errand.add(Errand.add(level, CSGBox3D.new(), "Block", block), CSGCylinder3D.new(), "Hole", hole)
	Errand.add(level, CSGBox3D.new(), "Scenery", {"size": Vector3(9, 9, 9)})
	return level
