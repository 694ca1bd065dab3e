@tool
class_name GamespaceNavigation
extends RefCounted
## Exports navigation that is not in a scene's file: that of a TileMap or GridMap, and what is
## baked or built at run time. A game that was started from the editor can call it too:
## [codeblock]
## var problem := GamespaceNavigation.export_scene(get_tree().current_scene)
## [/codeblock]

const FORMAT := 1
const SUFFIX := ".gamespace_nav.json"
const TEAMS := &"gamespace_teams"

var _root: Node
# For 2 and 3 dimensions.
var _regions := {2: [], 3: []}
var _links := {2: [], 3: []}


## Writes the navigation of the scene under [param root] to a file beside the scene's own.
## Returns what went wrong, or "".
static func export_scene(root: Node) -> String:
	if root == null or not root.is_inside_tree() or root.scene_file_path.is_empty():
		return "Save the scene first: its navigation is exported beside its file."
	var export := new()
	export._root = root
	return export._run()


func _run() -> String:
	_visit(_root)
	if _regions[2].is_empty() and _regions[3].is_empty():
		return (
			"The scene has no navigation now. Bake its regions, give its tiles navigation "
			+ "polygons, or turn on its GridMap's Bake Navigation."
		)
	var dimensions := 2 if _regions[3].is_empty() else 3
	var viewport := _root.get_viewport()
	var server: Object = NavigationServer2D if dimensions == 2 else NavigationServer3D
	var world: Resource = viewport.find_world_2d() if dimensions == 2 else viewport.find_world_3d()
	for region: RID in server.map_get_regions(world.navigation_map):
		# The server gives no region's polygons back, so they come from the nodes that own them.
		if (
			server.region_get_enabled(region)
			and not _is_readable(server.region_get_owner_id(region))
		):
			return (
				"A region was made directly on the navigation server, which does not give its "
				+ "polygons back. Put it in a NavigationRegion node to export it."
			)
	for link: RID in server.map_get_links(world.navigation_map):
		if server.link_get_enabled(link) and not _is_readable(server.link_get_owner_id(link)):
			_add_server_link(server, link, dimensions)
	var document := {
		"format": FORMAT,
		"dimensions": dimensions,
		"scene_sha256": _fingerprint(_root.scene_file_path),
		"regions": _regions[dimensions],
		"links": _links[dimensions],
	}
	return _write(_root.scene_file_path + SUFFIX, JSON.stringify(document, "", false, true))


func _visit(node: Node) -> void:
	if node is NavigationRegion2D and node.enabled:
		_add_region(
			node, "", node.navigation_polygon, node.global_transform, node.navigation_layers
		)
	elif node is NavigationRegion3D and node.enabled:
		_add_region(node, "", node.navigation_mesh, node.global_transform, node.navigation_layers)
	elif (node is NavigationLink2D or node is NavigationLink3D) and node.enabled:
		var link := _facts(node, "", node.navigation_layers)
		link.start = _row(node.get_global_start_position())
		link.end = _row(node.get_global_end_position())
		link.bidirectional = node.bidirectional
		_links[link.start.size()].append(link)
	elif node is TileMapLayer and node.enabled and node.navigation_enabled and node.tile_set:
		_add_tiles(node)
	elif node is GridMap and node.bake_navigation and node.mesh_library:
		_add_grid(node)
	# An old TileMap keeps its layers as internal children.
	for child in node.get_children(true):
		_visit(child)


func _add_tiles(tiles: TileMapLayer) -> void:
	for cell in tiles.get_used_cells():
		var data := tiles.get_cell_tile_data(cell)
		for layer in tiles.tile_set.get_navigation_layers_count() if data else 0:
			var polygon := data.get_navigation_polygon(
				layer,
				tiles.is_cell_flipped_h(cell),
				tiles.is_cell_flipped_v(cell),
				tiles.is_cell_transposed(cell)
			)
			var place := tiles.global_transform.translated_local(tiles.map_to_local(cell))
			var layers := tiles.tile_set.get_navigation_layer_layers(layer)
			_add_region(tiles, " %s" % cell, polygon, place, layers)


func _add_grid(grid: GridMap) -> void:
	var library := grid.mesh_library
	var known := library.get_item_list()
	for cell in grid.get_used_cells():
		var item := grid.get_cell_item(cell)
		if item not in known:
			continue
		var basis := grid.get_cell_item_basis(cell).scaled(Vector3.ONE * grid.cell_scale)
		var place := grid.global_transform * Transform3D(basis, grid.map_to_local(cell))
		place *= library.get_item_navigation_mesh_transform(item)
		var layers := library.get_item_navigation_layers(item)
		_add_region(grid, " %s" % cell, library.get_item_navigation_mesh(item), place, layers)


## `mesh` is a NavigationPolygon with a Transform2D, or a NavigationMesh with a Transform3D.
func _add_region(node: Node, part: String, mesh: Resource, place: Variant, layers: int) -> void:
	if mesh == null or mesh.get_polygon_count() == 0:
		return
	var region := _facts(node, part, layers)
	region.vertices = Array(place * mesh.get_vertices()).map(_row)
	region.polygons = range(mesh.get_polygon_count()).map(mesh.get_polygon)
	_regions[2 if place is Transform2D else 3].append(region)


func _add_server_link(server: Object, link: RID, dimensions: int) -> void:
	var facts := {
		"name": "link %d" % (_links[dimensions].size() + 1),
		"start": _row(server.link_get_start_position(link)),
		"end": _row(server.link_get_end_position(link)),
		"bidirectional": server.link_is_bidirectional(link),
		"layers": server.link_get_navigation_layers(link),
		"travel_cost": server.link_get_travel_cost(link),
		"enter_cost": server.link_get_enter_cost(link),
		"teams": [],
	}
	_links[dimensions].append(facts)


func _facts(node: Node, part: String, layers: int) -> Dictionary:
	var teams: Variant = node.get_meta(TEAMS, [])
	var names := Array(teams.split(",", false) if teams is String else teams)
	return {
		"name": str(_root.get_path_to(node)) + part,
		"layers": layers,
		"travel_cost": node.travel_cost if "travel_cost" in node else 1.0,
		"enter_cost": node.enter_cost if "enter_cost" in node else 0.0,
		"teams": names.map(func(team: String) -> String: return team.strip_edges()),
	}


static func _is_readable(owner_id: int) -> bool:
	var node := instance_from_id(owner_id)
	var kinds := ["TileMap", "TileMapLayer", "GridMap"]
	kinds += ["NavigationRegion2D", "NavigationRegion3D", "NavigationLink2D", "NavigationLink3D"]
	return node != null and kinds.any(node.is_class)


static func _row(point: Variant) -> Array:
	return [point.x, point.y] if point is Vector2 else [point.x, point.y, point.z]


## The file's SHA-256, with CRLF read as LF so that a checkout on Windows has the same.
static func _fingerprint(path: String) -> String:
	var bytes := FileAccess.get_file_as_bytes(path)
	var hashing := HashingContext.new()
	hashing.start(HashingContext.HASH_SHA256)
	var from := 0
	var at := bytes.find(13)
	while at >= 0 and at + 1 < bytes.size():
		if bytes[at + 1] == 10:
			if at > from:
				hashing.update(bytes.slice(from, at))
			from = at + 1
		at = bytes.find(13, at + 1)
	if from < bytes.size():
		hashing.update(bytes.slice(from))
	return hashing.finish().hex_encode()


static func _write(path: String, text: String) -> String:
	var draft := path + ".tmp"
	var file := FileAccess.open(draft, FileAccess.WRITE)
	var error := FileAccess.get_open_error()
	if file:
		error = OK if file.store_string(text + "\n") else ERR_FILE_CANT_WRITE
		file.close()
		if error == OK:
			error = DirAccess.rename_absolute(draft, path)
		if error != OK:
			DirAccess.remove_absolute(draft)
	return "" if error == OK else "%s cannot be written: %s" % [path, error_string(error)]
