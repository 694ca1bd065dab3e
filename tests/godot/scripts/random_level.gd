extends SceneTree
## Bakes a level of random blocks, with islands and one-way links. Gives points on its floor.

const Errand := preload("errand.gd")


func _initialize() -> void:
	var question := Errand.question()
	seed(int(question.seed))
	var is_flat: bool = question.dimensions == 2
	var level: Node = Node2D.new() if is_flat else Node3D.new()
	var mesh: Resource = _bake_2d() if is_flat else _bake_3d()
	var region: Node = NavigationRegion2D.new() if is_flat else NavigationRegion3D.new()
	region.set("navigation_polygon" if is_flat else "navigation_mesh", mesh)
	if is_flat:
		region.transform = Transform2D(0.4, Vector2(70, -30))
	else:
		region.transform = Transform3D(Basis(Vector3.UP, 0.4), Vector3(7, 2, -3))
	Errand.add(level, region, "Floor")
	for at in 3:
		var link: Node = NavigationLink2D.new() if is_flat else NavigationLink3D.new()
		var ends := {"start_position": _spot(mesh), "end_position": _spot(mesh)}
		Errand.add(region, link, "Link%d" % at, ends).bidirectional = at == 0
	Errand.save(level, "res://level.tscn")
	var points := []
	for at in int(question.points):
		var point: Variant = region.transform * _spot(mesh)
		points.append([point.x, point.y] if is_flat else [point.x, point.y, point.z])
	Errand.answer(points)
	level.free()
	quit()


## A point well inside one of the polygons.
func _spot(mesh: Resource) -> Variant:
	var polygon: PackedInt32Array = mesh.get_polygon(randi() % mesh.get_polygon_count())
	var corners: Variant = mesh.get_vertices()
	var on_edge: Variant = corners[polygon[0]].lerp(corners[polygon[1]], randf_range(0.2, 0.8))
	return on_edge.lerp(corners[polygon[2]], randf_range(0.2, 0.6))


func _bake_2d() -> NavigationPolygon:
	var source := NavigationMeshSourceGeometryData2D.new()
	source.add_traversable_outline(_outline(Rect2(0, 0, 1000, 1000)))
	source.add_obstruction_outline(_outline(Rect2(490, -10, 20, 1020)))
	for block in 45:
		var size := (
			Vector2(randi_range(80, 300), 20) if block % 2 else Vector2(20, randi_range(80, 300))
		)
		source.add_obstruction_outline(_outline(Rect2(Vector2(randi() % 900, randi() % 900), size)))
	var mesh := NavigationPolygon.new()
	NavigationServer2D.bake_from_source_geometry_data(mesh, source)
	return mesh


func _outline(box: Rect2) -> PackedVector2Array:
	var across := Vector2(box.size.x, 0)
	return [box.position, box.position + across, box.end, box.end - across]


func _bake_3d() -> NavigationMesh:
	var source := NavigationMeshSourceGeometryData3D.new()
	_add_box(source, Vector3(60, 1, 60), Transform3D(Basis(), Vector3(0, -0.5, 0)))
	# A bridge over the floor, and a ramp up to it.
	_add_box(source, Vector3(30, 0.5, 5), Transform3D(Basis(), Vector3(5, 3.75, 0)))
	var tilt := Basis(Vector3.BACK, atan2(4, 12))
	_add_box(source, Vector3(12.65, 0.5, 5), Transform3D(tilt, Vector3(-15.9, 1.76, 0)))
	for block in 22:
		var at := Vector3(randf_range(-26, 26), 0.6, randf_range(-26, 26))
		var size := Vector3(randf_range(1, 6), 1.2, randf_range(4, 14))
		_add_box(source, size, Transform3D(Basis(Vector3.UP, randf() * PI), at))
	var mesh := NavigationMesh.new()
	NavigationServer3D.bake_from_source_geometry_data(mesh, source)
	return mesh


func _add_box(source: Resource, size: Vector3, place: Transform3D) -> void:
	var box := BoxMesh.new()
	box.size = size
	source.add_mesh_array(box.get_mesh_arrays(), place)
