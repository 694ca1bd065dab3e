@tool
extends RefCounted
## Draws the 2D markers over the viewport, at one size whatever the zoom.

const Look := preload("look.gd")
## A marker's radius, in pixels of the screen.
const SIZE := 9.0
# For each kind that is a regular polygon: its corners, the turn of the first, and its size.
const SHAPES := {
	Look.Kind.BASE: [4, PI / 4, 1.4],
	Look.Kind.RESOURCE: [4, 0.0, 1.1],
	Look.Kind.FRONT: [16, 0.0, 0.9],
	Look.Kind.DEFENSE: [3, -PI / 2, 1.2],
	Look.Kind.LANDMARK: [12, 0.0, 0.5],
}


static func draw(canvas: Control, view: Transform2D, root: Node) -> void:
	var size := SIZE * EditorInterface.get_editor_scale()
	var markers := Look.markers(root)
	for marker in markers:
		if not (marker is Node2D and marker.is_visible_in_tree()):
			continue
		var at: Vector2 = view * marker.global_position
		var colour := Look.colour(marker, markers)
		var radius: float = Look.field(marker, "radius")
		if radius > 0:
			canvas.draw_circle(at, radius * view.get_scale().x, colour, false, 1, true)
		var corners := Transform2D(0, Vector2.ONE * size, 0, at) * _outline(Look.kind(marker))
		canvas.draw_colored_polygon(corners, colour)
		corners.append(corners[0])
		canvas.draw_polyline(corners, Look.INK, 1, true)
		write(canvas, at + Vector2.DOWN * size * 2.6, marker.name, Color.WHITE)


static func _outline(kind: Look.Kind) -> PackedVector2Array:
	if kind in Look.OUTLINES:
		return Transform2D().scaled(Vector2.ONE * 1.3) * PackedVector2Array(Look.OUTLINES[kind])
	var shape: Array = SHAPES[kind]
	var corners := PackedVector2Array()
	for corner: int in shape[0]:
		corners.append(Vector2.from_angle(shape[1] + TAU * corner / shape[0]) * shape[2])
	return corners


## Outlined text, centred on a point.
static func write(canvas: Control, at: Vector2, text: String, colour: Color) -> void:
	var font := canvas.get_theme_font("bold", "EditorFonts")
	var size := roundi(12 * EditorInterface.get_editor_scale())
	var left := HORIZONTAL_ALIGNMENT_LEFT
	at.x -= font.get_string_size(text, left, -1, size).x / 2
	canvas.draw_string_outline(font, at, text, left, -1, size, 5, Color(Look.INK, colour.a))
	canvas.draw_string(font, at, text, left, -1, size, colour)
