extends SceneTree
## Saves a compressed scene that has a built-in script.

const Errand := preload("errand.gd")


func _initialize() -> void:
	var code := GDScript.new()
	code.source_code = Errand.question().code
	code.reload()
	var level := CSGBox3D.new()
	level.use_collision = true
	level.set_script(code)
	var scene := PackedScene.new()
	scene.pack(level)
	Errand.answer(ResourceSaver.save(scene, "res://level.scn", ResourceSaver.FLAG_COMPRESS))
	level.free()
	quit()
