extends SceneTree
## Says where the markers of some scenes are, and what edge connection margin the project has.

const Errand := preload("errand.gd")


func _initialize() -> void:
	_work.call_deferred(Errand.question())


func _work(question: Dictionary) -> void:
	# The engine warns when it recovers a renamed node.
	Engine.print_error_messages = false
	var places := {}
	for file: String in question.files:
		var scene: PackedScene = load(file)
		ResourceSaver.save(scene, file.get_basename() + ".scn")
		var level := scene.instantiate()
		root.add_child(level)
		for marker in level.find_children("*", "Marker2D", true, false):
			places[marker.name] = [marker.global_position.x, marker.global_position.y]
		for marker in level.find_children("*", "Marker3D", true, false):
			var point: Vector3 = marker.global_position
			# It puts the path of a parent that is gone before the name.
			places[marker.name.split("#")[-1]] = [point.x, point.y, point.z]
	# A map takes its settings a frame after it is made.
	var map := root.world_3d.navigation_map
	await physics_frame
	await physics_frame
	var margin := NavigationServer3D.map_get_edge_connection_margin(map)
	Errand.answer({"places": places, "margin": margin})
	quit()
