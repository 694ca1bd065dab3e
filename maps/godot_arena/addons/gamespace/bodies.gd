@tool
extends RefCounted
## Collects a level's static collision, and the areas and tiles that a map may name as surfaces.

const Shapes := preload("shapes.gd")

## The export's entries. Each is one shape at all the places where one part of a node has it.
var bodies: Array[Dictionary] = []

var _root: Node
var _shapes: Shapes
# The transforms of each entry, by the rest of its facts.
var _places := {}


func _init(root: Node, shapes: Shapes) -> void:
	_root = root
	_shapes = shapes
	_visit(root, [], false)
	for facts: Dictionary in _places:
		bodies.append(facts.merged({"at": Shapes.pack(_places[facts])}))


func has_solids() -> bool:
	return bodies.any(func(body: Dictionary) -> bool: return body.solid)


## Collects a node and all under it. It inherits the `groups` of the nodes above.
func _visit(node: Node, groups: Array, is_disabled: bool) -> void:
	groups = groups + _groups_of(node)
	if node.process_mode != Node.PROCESS_MODE_INHERIT:
		is_disabled = node.process_mode == Node.PROCESS_MODE_DISABLED
	if node is StaticBody3D or node is StaticBody2D or node is Area3D or node is Area2D:
		if not (is_disabled and node.disable_mode == CollisionObject3D.DISABLE_MODE_REMOVE):
			_add_object(node, groups)
	elif node is CSGShape3D and node.is_root_shape() and node.use_collision:
		var shape := _shapes.of(node.bake_collision_shape())
		_add(_facts(node, groups, node.collision_layer), shape, node.global_transform)
	elif node is GridMap and node.mesh_library:
		_add_grid(node, groups)
	elif node is TileMapLayer and node.enabled and node.tile_set:
		_add_tiles(node, groups)
	# An old TileMap keeps its layers as internal children.
	for child in node.get_children(true):
		_visit(child, groups, is_disabled)


func _add_object(object: Node, groups: Array) -> void:
	for id: int in object.get_shape_owners():
		if object.is_shape_owner_disabled(id):
			continue
		var holder: Object = object.shape_owner_get_owner(id)
		var names := groups
		if holder is Node:
			names = groups + _groups_of(holder) + [str(holder.name)]
		var facts := _facts(object, names, object.collision_layer)
		facts.solid = facts.solid and not (object is Area3D or object is Area2D)
		var place: Variant = object.global_transform * object.shape_owner_get_transform(id)
		for index: int in object.shape_owner_get_shape_count(id):
			_add(facts, _shapes.of(object.shape_owner_get_shape(id, index)), place)


func _add_grid(grid: GridMap, groups: Array) -> void:
	var library := grid.mesh_library
	for item in library.get_item_list():
		var facts := _facts(grid, groups + [library.get_item_name(item)], grid.collision_layer)
		var cells := grid.get_used_cells_by_item(item)
		cells.sort()
		# Shapes and their transforms take turns in this list.
		var parts := library.get_item_shapes(item)
		for index in range(0, parts.size(), 2):
			for cell in cells:
				var place: Transform3D = place_of_cell(grid, cell) * parts[index + 1]
				_add(facts, _shapes.of(parts[index]), place)


## Where a cell of a GridMap is in the world.
static func place_of_cell(grid: GridMap, cell: Vector3i) -> Transform3D:
	var basis := grid.get_cell_item_basis(cell).scaled(Vector3.ONE * grid.cell_scale)
	return grid.global_transform * Transform3D(basis, grid.map_to_local(cell))


func _add_tiles(tiles: TileMapLayer, groups: Array) -> void:
	var tile_set := tiles.tile_set
	var ground := _facts(tiles, groups, 0)
	var outline := _shapes.add("polygon", _cell_outline(tile_set))
	var cells := tiles.get_used_cells()
	cells.sort()
	for cell in cells:
		var place := tiles.global_transform.translated_local(tiles.map_to_local(cell))
		_add(ground, outline, place)
		var data := tiles.get_cell_tile_data(cell)
		for layer in tile_set.get_physics_layers_count() if data and tiles.collision_enabled else 0:
			var facts := _facts(tiles, groups, tile_set.get_physics_layer_collision_layer(layer))
			for index in data.get_collision_polygons_count(layer):
				var points := data.get_collision_polygon_points(layer, index)
				_add(facts, _shapes.add("polygon", points), place * _flips(tiles, cell))


## A tile is transposed first, and then flipped.
static func _flips(tiles: TileMapLayer, cell: Vector2i) -> Transform2D:
	var turn := Transform2D.IDENTITY
	if tiles.is_cell_transposed(cell):
		turn = Transform2D(Vector2.DOWN, Vector2.RIGHT, Vector2.ZERO)
	var across := -1 if tiles.is_cell_flipped_h(cell) else 1
	return turn.scaled(Vector2(across, -1 if tiles.is_cell_flipped_v(cell) else 1))


static func _cell_outline(tile_set: TileSet) -> Array:
	var size := Vector2(tile_set.tile_size)
	if tile_set.tile_shape in [TileSet.TILE_SHAPE_SQUARE, TileSet.TILE_SHAPE_HALF_OFFSET_SQUARE]:
		return Shapes.rectangle(size)
	# A diamond is a hexagon whose two upright sides have no length.
	var side := 0.25 if tile_set.tile_shape == TileSet.TILE_SHAPE_HEXAGON else 0.0
	var is_upright := tile_set.tile_offset_axis == TileSet.TILE_OFFSET_AXIS_HORIZONTAL
	var corners := []
	for half: int in [1, -1]:
		for corner: Vector2 in [Vector2(0, -0.5), Vector2(0.5, -side), Vector2(0.5, side)]:
			corners.append((corner if is_upright else Vector2(corner.y, corner.x)) * half * size)
	return corners


## What the export says of a body. One that is on no layer is not solid: nothing collides with it.
func _facts(node: Node, names: Array, layers: int) -> Dictionary:
	return {
		"path": path_of(node, _root),
		"names": [node.get_class()] + names,
		"dimensions": 3 if node is Node3D else 2,
		"layers": layers,
		"solid": layers != 0,
	}


func _add(facts: Dictionary, shape: int, place: Variant) -> void:
	if shape >= 0:
		_places.get_or_add(facts.merged({"shape": shape}), []).append(place)


## A node's path from the root. The names that the engine makes up differ from run to run, so
## their counters are left out.
static func path_of(node: Node, root: Node) -> String:
	if node == root:
		return root.name
	var names := Array(str(root.get_path_to(node)).split("/"))
	var plain := func(name: String) -> String:
		return name.get_slice("@", 1) if name.begins_with("@") else name
	return "/".join(names.map(plain))


## A node's groups, but for the engine's own, which start with an underscore.
static func _groups_of(node: Node) -> Array:
	var names := Array(node.get_groups()).map(func(group: StringName) -> String: return group)
	names.sort()
	return names.filter(func(group: String) -> bool: return not group.begins_with("_"))
