extends SceneTree
## Asks the engine for paths between pairs of points, in a scene or on a NavigationMesh.

const Errand := preload("errand.gd")


func _initialize() -> void:
	_work.call_deferred(Errand.question())


func _work(question: Dictionary) -> void:
	var loaded := load(question.file)
	var level: Node = NavigationRegion3D.new() if loaded is NavigationMesh else loaded.instantiate()
	if loaded is NavigationMesh:
		level.navigation_mesh = loaded
	root.add_child(level)
	var is_flat := level is Node2D
	var server: Object = NavigationServer2D if is_flat else NavigationServer3D
	var map: RID = root.world_2d.navigation_map if is_flat else root.world_3d.navigation_map
	# Regions and maps are built in the background, over several frames.
	var quiet := 0
	while quiet < 30:
		var iteration: int = server.map_get_iteration_id(map)
		await physics_frame
		quiet = quiet + 1 if iteration > 1 and iteration == server.map_get_iteration_id(map) else 0
	var paths := []
	for pair: Array in question.pairs:
		var path := Array(server.map_get_path(map, _point(pair[0]), _point(pair[1]), true))
		paths.append(path.map(_row))
	Errand.answer(paths)
	quit()


func _point(row: Array) -> Variant:
	if row.size() == 2:
		return Vector2(row[0], row[1])
	return Vector3(row[0], row[1], row[2])


func _row(point: Variant) -> Array:
	return [point.x, point.y] if point is Vector2 else [point.x, point.y, point.z]
