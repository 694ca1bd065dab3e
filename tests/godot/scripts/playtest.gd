extends SceneTree
## Two bodies run for the goal, round after round. A wall is in their way, but it has a hole.

const Errand := preload("errand.gd")
const Recorder := preload("res://addons/gamespace/recorder.gd")
const SPEED := 100.0


func _initialize() -> void:
	_play.call_deferred(Errand.question())


func _play(question: Dictionary) -> void:
	for box: Array in question.walls:
		var wall := _add(StaticBody2D.new(), Vector2(box[2], box[3]))
		wall.position = Vector2(box[0], box[1])
	var recorder := Recorder.new()
	recorder.autostart = false
	recorder.interval = 0.1
	root.add_child(recorder)
	var ways := {}
	for corners: Array in question.ways:
		var body := _add(CharacterBody2D.new(), Vector2.ONE)
		body.collision_layer = 2
		body.motion_mode = CharacterBody2D.MOTION_MODE_FLOATING
		body.set_meta("team", "blue")
		body.add_to_group("players")
		ways[body] = corners.map(func(at: Array) -> Vector2: return Vector2(at[0], at[1]))
	for _round in 3:
		await _run(recorder, ways.duplicate(true))
	Errand.answer({"path": ProjectSettings.globalize_path(recorder.path)})
	quit()


func _run(recorder: Recorder, ways: Dictionary) -> void:
	for body: CharacterBody2D in ways:
		body.position = ways[body].pop_front()
	recorder.start_round()
	while not ways.is_empty():
		await physics_frame
		for body: CharacterBody2D in ways.keys():
			body.velocity = SPEED * body.position.direction_to(ways[body][0])
			body.move_and_slide()
			if body.position.distance_to(ways[body][0]) < 1:
				ways[body].pop_front()
			if ways[body].is_empty():
				recorder.report("gold", body)
				ways.erase(body)
	recorder.end_round("blue")


func _add(body: PhysicsBody2D, size: Vector2) -> PhysicsBody2D:
	var collider := CollisionShape2D.new()
	collider.shape = RectangleShape2D.new()
	collider.shape.size = size
	body.add_child(collider)
	root.add_child(body)
	return body
