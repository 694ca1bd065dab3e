@tool
# Each kind of shape has its own return.
# gdlint: disable=max-returns
extends RefCounted
## The table of an export's shapes. Each is listed once, however often it is placed.

## A round shape has this many sides, which lie within 1% of its radius.
const SIDES := 24

var shapes: Array[Dictionary] = []

var _by_content := {}
var _by_resource := {}


## Numbers, vectors or transforms as text: 32-bit floats, deflated, in base 64.
static func pack(values: Variant) -> String:
	var bytes := PackedByteArray()
	if values is PackedFloat32Array:
		bytes = values.to_byte_array()
	else:
		var numbers := PackedFloat32Array()
		for value: Variant in values:
			numbers.append_array(numbers_of(value))
		bytes = numbers.to_byte_array()
	return Marshalls.raw_to_base64(bytes.compress(FileAccess.COMPRESSION_DEFLATE))


## A vector's numbers. A transform's are those of each axis, and then its origin's.
static func numbers_of(value: Variant) -> Array:
	if value is Transform3D:
		var basis: Basis = value.basis
		var axes := numbers_of(basis.x) + numbers_of(basis.y) + numbers_of(basis.z)
		return axes + numbers_of(value.origin)
	if value is Transform2D:
		return numbers_of(value.x) + numbers_of(value.y) + numbers_of(value.origin)
	return [value.x, value.y, value.z] if value is Vector3 else [value.x, value.y]


## The index of a collision shape or navigation mesh, or -1 if it has no extent.
func of(resource: Resource) -> int:
	if resource not in _by_resource:
		_by_resource[resource] = _add_resource(resource) if resource else -1
	return _by_resource[resource]


## The index of a shape that is given by its points or numbers, or -1 if it has none.
func add(kind: String, values: Variant, details := {}) -> int:
	if values.is_empty():
		return -1
	var shape := {"kind": kind}.merged(details).merged({"numbers": pack(values)})
	if shape not in _by_content:
		_by_content[shape] = shapes.size()
		shapes.append(shape)
	return _by_content[shape]


func _add_resource(it: Resource) -> int:
	if it is Shape3D:
		return _add_3d(it)
	if it is Shape2D:
		return _add_2d(it)
	var polygons := range(it.get_polygon_count()).map(it.get_polygon)
	return add("navigation", it.get_vertices(), {"polygons": polygons}) if polygons else -1


func _add_3d(it: Shape3D) -> int:
	if it is ConcavePolygonShape3D:
		return add("triangles", it.get_faces())
	if it is ConvexPolygonShape3D:
		return add("hull", it.points)
	if it is BoxShape3D:
		return add("hull", range(8).map(AABB(-it.size / 2, it.size).get_endpoint))
	if it is HeightMapShape3D:
		return add("heights", PackedFloat32Array(it.map_data), {"width": it.map_width})
	if it is WorldBoundaryShape3D:
		return add("boundary", [it.plane.get_center(), it.plane.normal])
	var mesh: PrimitiveMesh
	if it is SphereShape3D:
		mesh = SphereMesh.new()
		mesh.radius = it.radius
		mesh.height = 2 * it.radius
		mesh.rings = 11
	elif it is CapsuleShape3D:
		mesh = CapsuleMesh.new()
		mesh.radius = it.radius
		mesh.height = it.height
		mesh.rings = 5
	elif it is CylinderShape3D:
		mesh = CylinderMesh.new()
		mesh.top_radius = it.radius
		mesh.bottom_radius = it.radius
		mesh.height = it.height
		mesh.rings = 0
	else:
		return -1
	mesh.radial_segments = SIDES
	return add("hull", mesh.get_mesh_arrays()[Mesh.ARRAY_VERTEX])


func _add_2d(it: Shape2D) -> int:
	if it is ConvexPolygonShape2D:
		return add("polygon", it.points)
	if it is RectangleShape2D:
		return add("polygon", rectangle(it.size))
	if it is ConcavePolygonShape2D:
		return add("segments", it.segments)
	if it is SegmentShape2D:
		return add("segments", [it.a, it.b])
	if it is WorldBoundaryShape2D:
		return add("boundary", [it.normal * it.distance, it.normal])
	if it is CircleShape2D or it is CapsuleShape2D:
		var end := Vector2(0, it.height / 2 - it.radius if it is CapsuleShape2D else 0.0)
		return add("segments", [-end, end], {"radius": it.radius})
	return -1


## The corners of a rectangle round the origin.
static func rectangle(size: Vector2) -> Array:
	var half := size / 2
	return [-half, Vector2(half.x, -half.y), half, Vector2(-half.x, half.y)]
