@tool
extends Node3D
## Shows drawings in the 3D editor. It hangs under the plugin, outside the edited scene, so
## nothing of it can be saved.

const Drawing := preload("drawing.gd")
const Look := preload("look.gd")
# As shares of the level's diagonal: one pixel of a line's width, and the height above the floor.
const PIXEL := 0.0015
const LIFT := 0.001


## `drawings` gives each drawing's opacity, from the bottom up.
func display(drawings: Dictionary, diagonal: float) -> void:
	for child in get_children():
		child.free()
	position = Vector3.UP * LIFT * diagonal
	var order := 0
	for drawing: Drawing in drawings:
		var fade := Color(Color.WHITE, drawings[drawing])
		order += 1
		if drawing.fill:
			_add_mesh(drawing.fill, fade, order)
		for stroke in drawing.strokes:
			var ribbon := _ribbon(stroke.ends, stroke.width * PIXEL * diagonal)
			_add_mesh(ribbon, stroke.colour * fade, order + drawings.size())
		for label in drawing.labels:
			_add_label(label.at, label.text, label.colour.lightened(0.6) * fade)


func _add_mesh(mesh: Mesh, colour: Color, order: int) -> void:
	var material := StandardMaterial3D.new()
	material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	material.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	material.cull_mode = BaseMaterial3D.CULL_DISABLED
	material.vertex_color_use_as_albedo = true
	material.vertex_color_is_srgb = true
	material.disable_fog = true
	material.albedo_color = colour
	material.render_priority = order
	var instance := MeshInstance3D.new()
	instance.mesh = mesh
	instance.material_override = material
	instance.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	add_child(instance)


func _add_label(at: Vector3, text: String, colour: Color) -> void:
	var label := Label3D.new()
	label.text = text
	label.position = at
	label.modulate = colour
	label.outline_modulate = Color(Look.INK, colour.a)
	label.font = EditorInterface.get_editor_theme().get_font("bold", "EditorFonts")
	label.billboard = BaseMaterial3D.BILLBOARD_ENABLED
	label.no_depth_test = true
	label.fixed_size = true
	label.pixel_size = 0.0014
	label.offset.y = -24
	label.render_priority = 100
	label.outline_render_priority = 99
	add_child(label)


## The engine draws lines one pixel wide, so each segment is a flat strip.
func _ribbon(ends: PackedVector3Array, width: float) -> Mesh:
	var corners := PackedVector3Array()
	for at in range(0, ends.size(), 2):
		var a := ends[at]
		var b := ends[at + 1]
		var side := (b - a).cross(Vector3.UP).normalized() * width / 2
		if side.is_zero_approx():
			side = Vector3.RIGHT * width / 2
		corners.append_array([a - side, a + side, b + side, a - side, b + side, b - side])
	var arrays := []
	arrays.resize(Mesh.ARRAY_MAX)
	arrays[Mesh.ARRAY_VERTEX] = corners
	var mesh := ArrayMesh.new()
	mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays)
	return mesh
