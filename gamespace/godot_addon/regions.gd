@tool
extends RefCounted
## Collects a level's navigation as it stands: regions, links, and those of tiles and grid cells.

const Bodies := preload("bodies.gd")
const Shapes := preload("shapes.gd")

const TEAMS := &"gamespace_teams"

## The export's entries. A region is one mesh at all the places where one node has it.
var regions: Array[Dictionary] = []
var links: Array[Dictionary] = []
## Why the navigation cannot be exported, or "".
var problem := ""

var _root: Node
var _shapes: Shapes
# The transforms and cells of each region, by the rest of its facts.
var _places := {}


func _init(root: Node, shapes: Shapes) -> void:
	_root = root
	_shapes = shapes
	_visit(root)
	for facts: Dictionary in _places:
		var region := facts.merged({"at": Shapes.pack(_places[facts].at)})
		if _places[facts].cells:
			region.cells = Shapes.pack(_places[facts].cells)
		regions.append(region)
	_ask_server(NavigationServer2D, root.get_viewport().find_world_2d().navigation_map)
	_ask_server(NavigationServer3D, root.get_viewport().find_world_3d().navigation_map)


func _visit(node: Node) -> void:
	if node is NavigationRegion2D and node.enabled:
		_add_region(node, node.navigation_polygon, node.global_transform, node.navigation_layers)
	elif node is NavigationRegion3D and node.enabled:
		_add_region(node, node.navigation_mesh, node.global_transform, node.navigation_layers)
	elif (node is NavigationLink2D or node is NavigationLink3D) and node.enabled:
		var link := _facts(node, node.navigation_layers)
		link.start = Shapes.numbers_of(node.get_global_start_position())
		link.end = Shapes.numbers_of(node.get_global_end_position())
		link.bidirectional = node.bidirectional
		links.append(link)
	elif node is TileMapLayer and node.enabled and node.navigation_enabled and node.tile_set:
		_add_tiles(node)
	elif node is GridMap and node.bake_navigation and node.mesh_library:
		_add_grid(node)
	# An old TileMap keeps its layers as internal children.
	for child in node.get_children(true):
		_visit(child)


func _add_tiles(tiles: TileMapLayer) -> void:
	var cells := tiles.get_used_cells()
	cells.sort()
	for cell in cells:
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
			_add_region(tiles, polygon, place, layers, Vector2(cell))


func _add_grid(grid: GridMap) -> void:
	var library := grid.mesh_library
	for item in library.get_item_list():
		var mesh := library.get_item_navigation_mesh(item)
		var offset := library.get_item_navigation_mesh_transform(item)
		var cells := grid.get_used_cells_by_item(item)
		cells.sort()
		for cell in cells:
			var place := Bodies.place_of_cell(grid, cell) * offset
			_add_region(grid, mesh, place, library.get_item_navigation_layers(item), Vector3(cell))


## `mesh` is a NavigationPolygon with a Transform2D, or a NavigationMesh with a Transform3D.
func _add_region(
	node: Node, mesh: Resource, place: Variant, layers: int, cell: Variant = null
) -> void:
	var facts := _facts(node, layers)
	facts.dimensions = 2 if place is Transform2D else 3
	facts.use_edge_connections = node.get("use_edge_connections") != false
	facts.shape = _shapes.of(mesh)
	if facts.shape >= 0:
		var places: Dictionary = _places.get_or_add(facts, {"at": [], "cells": []})
		places.at.append(place)
		if cell != null:
			places.cells.append(cell)


## Looks for what the game has made directly on a navigation server.
func _ask_server(server: Object, map: RID) -> void:
	for region: RID in server.map_get_regions(map):
		if server.region_get_enabled(region) and not _is_node(server.region_get_owner_id(region)):
			problem = (
				"A region was made directly on the navigation server, which does not give its "
				+ "polygons back. Put it in a NavigationRegion node to export it."
			)
	for link: RID in server.map_get_links(map):
		if server.link_get_enabled(link) and not _is_node(server.link_get_owner_id(link)):
			var facts := {
				"name": "link %d" % (links.size() + 1),
				"start": Shapes.numbers_of(server.link_get_start_position(link)),
				"end": Shapes.numbers_of(server.link_get_end_position(link)),
				"bidirectional": server.link_is_bidirectional(link),
				"layers": server.link_get_navigation_layers(link),
				"travel_cost": server.link_get_travel_cost(link),
				"enter_cost": server.link_get_enter_cost(link),
			}
			links.append(facts)


func _facts(node: Node, layers: int) -> Dictionary:
	var teams: Variant = node.get_meta(TEAMS, [])
	var names := Array(teams.split(",", false) if teams is String else teams)
	return {
		"name": Bodies.path_of(node, _root),
		"layers": layers,
		"travel_cost": node.travel_cost if "travel_cost" in node else 1.0,
		"enter_cost": node.enter_cost if "enter_cost" in node else 0.0,
		"teams": names.map(func(team: String) -> String: return team.strip_edges()),
	}


static func _is_node(owner_id: int) -> bool:
	var node := instance_from_id(owner_id)
	var kinds := ["TileMap", "TileMapLayer", "GridMap"]
	kinds += ["NavigationRegion2D", "NavigationRegion3D", "NavigationLink2D", "NavigationLink3D"]
	return node != null and kinds.any(node.is_class)
