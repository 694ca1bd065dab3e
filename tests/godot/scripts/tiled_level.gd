extends SceneTree
## Saves a level of tiles 16 wide, from a TileMapLayer or a GridMap, and exports its navigation.

const Errand := preload("errand.gd")
const Navigation := preload("res://addons/gamespace/navigation.gd")


func _initialize() -> void:
	_work.call_deferred(Errand.question())


func _work(question: Dictionary) -> void:
	var is_flat: bool = question.dimensions == 2
	var level: Node = Node2D.new() if is_flat else Node3D.new()
	root.add_child(level)
	var tiles: Node = _tile_map() if is_flat else _grid_map()
	tiles.position.x = 160
	Errand.add(level, tiles, "Tiles")
	var problems := {"unsaved": Navigation.export_scene(level)}
	Errand.save(level, "res://level.tscn")
	problems.empty = Navigation.export_scene(level)
	for cell: Array in question.cells:
		if is_flat:
			tiles.set_cell(Vector2i(cell[0], cell[1]), 0, Vector2i.ZERO)
		else:
			tiles.set_cell_item(Vector3i(cell[0], 0, cell[1]), 0)
	# A tile with floor on its low-x half, turned so that the floor is on the other.
	if is_flat:
		tiles.set_cell(Vector2i(-1, 0), 0, Vector2i(1, 0), TileSetAtlasSource.TRANSFORM_FLIP_H)
	else:
		var turn: int = tiles.get_orthogonal_index_from_basis(Basis(Vector3.UP, PI))
		tiles.set_cell_item(Vector3i(-1, 0, 0), 1, turn)
	Errand.save(level, "res://level.tscn")
	var text := FileAccess.get_file_as_string("res://level.tscn").replace("\n", "\r\n")
	FileAccess.open("res://level.tscn", FileAccess.WRITE).store_string(text)
	await create_timer(0.1).timeout
	problems.whole = Navigation.export_scene(level)

	var server: Object = NavigationServer2D if is_flat else NavigationServer3D
	var region: RID = server.region_create()
	server.region_set_map(region, (root.world_2d if is_flat else root.world_3d).navigation_map)
	await create_timer(0.1).timeout
	await physics_frame
	await physics_frame
	problems.nodeless = Navigation.export_scene(level)
	server.free_rid(region)
	Errand.answer(problems)
	quit()


func _tile_map() -> TileMapLayer:
	var tiles := TileMapLayer.new()
	tiles.tile_set = TileSet.new()
	tiles.tile_set.add_navigation_layer()
	var atlas := TileSetAtlasSource.new()
	atlas.texture = PlaceholderTexture2D.new()
	atlas.texture.size = Vector2(32, 16)
	tiles.tile_set.add_source(atlas, 0)
	for kind in 2:
		var right := 0 if kind else 8
		var polygon := NavigationPolygon.new()
		polygon.vertices = [Vector2(-8, -8), Vector2(right, -8), Vector2(right, 8), Vector2(-8, 8)]
		polygon.add_polygon([0, 1, 2, 3])
		atlas.create_tile(Vector2i(kind, 0))
		atlas.get_tile_data(Vector2i(kind, 0), 0).set_navigation_polygon(0, polygon)
	return tiles


func _grid_map() -> GridMap:
	var grid := GridMap.new()
	grid.cell_size = Vector3(16, 2, 16)
	grid.bake_navigation = true
	grid.mesh_library = MeshLibrary.new()
	for kind in 2:
		var right := 0 if kind else 8
		var mesh := NavigationMesh.new()
		mesh.vertices = [
			Vector3(-8, 0, -8), Vector3(right, 0, -8), Vector3(right, 0, 8), Vector3(-8, 0, 8)
		]
		mesh.add_polygon([0, 1, 2, 3])
		grid.mesh_library.create_item(kind)
		grid.mesh_library.set_item_navigation_mesh(kind, mesh)
		grid.mesh_library.set_item_navigation_mesh_transform(kind, Transform3D(Basis(), Vector3.UP))
	return grid
