@tool
extends RefCounted
## One layer of the tool's overlay, in world coordinates. In 2D, z is 0.

## The floor's shading, or null.
var fill: ArrayMesh
## Each has "ends" (two points for each segment), "colour", and "width" in pixels.
var strokes: Array[Dictionary] = []
## Each has "at", "text" and "colour".
var labels: Array[Dictionary] = []


func _init(layer: Dictionary, analysis: Dictionary) -> void:
	var dimensions := int(analysis.dimensions)
	if layer.fill:
		fill = _mesh(analysis.meshes[layer.fill.mesh], layer.fill.colours, dimensions)
	for stroke: Dictionary in layer.strokes:
		var ends := _points(stroke.ends, dimensions)
		strokes.append({"ends": ends, "colour": Color(stroke.colour), "width": stroke.width})
	for label: Dictionary in layer.labels:
		var at := _points(label.at, dimensions)[0]
		labels.append({"at": at, "text": label.text, "colour": Color(label.colour)})


func is_empty() -> bool:
	return fill == null and strokes.is_empty() and labels.is_empty()


static func flattened(points: PackedVector3Array) -> PackedVector2Array:
	var flat := PackedVector2Array()
	for point in points:
		flat.append(Vector2(point.x, point.y))
	return flat


static func _points(numbers: Array, dimensions: int) -> PackedVector3Array:
	var points := PackedVector3Array()
	for at in range(0, numbers.size(), dimensions):
		var z: float = numbers[at + 2] if dimensions == 3 else 0.0
		points.append(Vector3(numbers[at], numbers[at + 1], z))
	return points


static func _mesh(shape: Dictionary, packed_colours: Array, dimensions: int) -> ArrayMesh:
	var colours := PackedColorArray()
	for rgba: float in packed_colours:
		colours.append(Color.hex(int(rgba)))
	var points := _points(shape.points, dimensions)
	var arrays := []
	arrays.resize(Mesh.ARRAY_MAX)
	arrays[Mesh.ARRAY_VERTEX] = points
	if dimensions == 2:
		arrays[Mesh.ARRAY_VERTEX] = flattened(points)
	arrays[Mesh.ARRAY_COLOR] = colours
	arrays[Mesh.ARRAY_INDEX] = PackedInt32Array(shape.triangles)
	var mesh := ArrayMesh.new()
	mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays)
	return mesh
