@tool
extends EditorNode3DGizmoPlugin
## Draws a 3D marker as a pin with a head that tells its kind, and a circle for its radius.

const Look := preload("look.gd")
## The pin's height, in world units.
const HEIGHT := 2.0
const CIRCLE_STEPS := 48


func _get_gizmo_name() -> String:
	return "GamespaceMarker3D"


func _has_gizmo(node: Node3D) -> bool:
	return Look.is_marker(node)


func _redraw(gizmo: EditorNode3DGizmo) -> void:
	gizmo.clear()
	var marker := gizmo.get_node_3d()
	if not Look.is_marker(marker):
		return
	var radius: float = Look.field(marker, "radius")
	var colour := Look.colour(marker, Look.markers(EditorInterface.get_edited_scene_root()))
	var head := _head(Look.kind(marker))
	var solid := StandardMaterial3D.new()
	solid.albedo_color = colour
	solid.cull_mode = BaseMaterial3D.CULL_DISABLED
	solid.emission_enabled = true
	solid.emission = colour.darkened(0.5)
	gizmo.add_mesh(head, solid, Transform3D(Basis(), Vector3.UP * HEIGHT))

	var lines := PackedVector3Array([Vector3.ZERO, Vector3.UP * HEIGHT])
	# The radius is in world units, however the marker is turned or scaled.
	var to_local := marker.global_basis.inverse()
	for step in CIRCLE_STEPS if radius > 0 else 0:
		for end: int in [step, step + 1]:
			var spoke := Vector3.RIGHT.rotated(Vector3.UP, TAU * end / CIRCLE_STEPS)
			lines.append(to_local * (spoke * radius + Vector3.UP * 0.1))
	var flat := StandardMaterial3D.new()
	flat.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	flat.albedo_color = colour
	gizmo.add_lines(lines, flat)

	var clickable := head.get_faces()
	gizmo.add_collision_segments(Transform3D(Basis(), Vector3.UP * HEIGHT) * clickable)
	gizmo.add_collision_segments(lines.slice(0, 2))


func _head(kind: Look.Kind) -> Mesh:
	if kind in Look.OUTLINES:
		return _crossed(PackedVector2Array(Look.OUTLINES[kind]))
	match kind:
		Look.Kind.BASE:
			var cube := BoxMesh.new()
			cube.size = Vector3.ONE * 1.2
			return cube
		Look.Kind.FRONT:
			var ring := TorusMesh.new()
			ring.inner_radius = 0.4
			ring.outer_radius = 0.75
			ring.rings = 16
			ring.ring_segments = 6
			return ring
		Look.Kind.DEFENSE:
			var cone := CylinderMesh.new()
			cone.top_radius = 0
			cone.bottom_radius = 0.65
			cone.height = 1.3
			cone.radial_segments = 12
			return cone
	var ball := SphereMesh.new()
	var is_gem := kind == Look.Kind.RESOURCE
	ball.radius = 0.7 if is_gem else 0.3
	ball.height = 1.6 if is_gem else 0.6
	ball.radial_segments = 4 if is_gem else 12
	ball.rings = 1 if is_gem else 6
	return ball


## An outline on two upright planes at right angles, so that it shows from every side.
func _crossed(outline: PackedVector2Array) -> Mesh:
	var surface := SurfaceTool.new()
	surface.begin(Mesh.PRIMITIVE_TRIANGLES)
	for across: Vector3 in [Vector3.RIGHT, Vector3.BACK]:
		surface.set_normal(Vector3.UP)
		for corner in Geometry2D.triangulate_polygon(outline):
			var point := outline[corner] - Vector2(_axis(outline), 0)
			surface.add_vertex(across * point.x + Vector3.DOWN * point.y)
	return surface.commit()


## Where an outline stands: midway between its first and last corners.
func _axis(outline: PackedVector2Array) -> float:
	return (outline[0].x + outline[-1].x) / 2
