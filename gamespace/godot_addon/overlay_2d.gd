@tool
extends RefCounted
## Paints drawings on the 2D editor's viewport. No node is involved, so nothing can be saved.

const Drawing := preload("drawing.gd")
const Gizmo2D := preload("gizmo_2d.gd")


## `drawings` gives each drawing's opacity, from the bottom up.
static func draw(canvas: Control, view: Transform2D, drawings: Dictionary) -> void:
	var scale := EditorInterface.get_editor_scale()
	for drawing: Drawing in drawings:
		if drawing.fill:
			canvas.draw_mesh(drawing.fill, null, view, Color(Color.WHITE, drawings[drawing]))
	for drawing: Drawing in drawings:
		var fade := Color(Color.WHITE, drawings[drawing])
		for stroke in drawing.strokes:
			var ends := view * Drawing.flattened(stroke.ends)
			canvas.draw_multiline(ends, stroke.colour * fade, stroke.width * scale)
		for label in drawing.labels:
			var at := view * Vector2(label.at.x, label.at.y) + Vector2.UP * 6 * scale
			Gizmo2D.write(canvas, at, label.text, label.colour.lightened(0.6) * fade)
