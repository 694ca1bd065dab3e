@tool
extends RefCounted
## How a test and its script talk.


static func question() -> Dictionary:
	return JSON.parse_string(FileAccess.get_file_as_string("res://.question.json"))


static func answer(facts: Variant) -> void:
	var file := FileAccess.open("res://answer.json", FileAccess.WRITE)
	file.store_string(JSON.stringify(facts, "", false, true))


static func add(parent: Node, node: Node, name: String, properties := {}) -> Node:
	node.name = name
	for key: String in properties:
		node.set(key, properties[key])
	parent.add_child(node)
	node.owner = parent.owner if parent.owner else parent
	return node


static func save(root: Node, path: String) -> void:
	var scene := PackedScene.new()
	scene.pack(root)
	ResourceSaver.save(scene, path)
	root.scene_file_path = path
