extends SceneTree
## What `gamespace godot export` has the engine run, in a copy of the project that has no scripts.
## It reads its orders from res://gamespace_orders.json, and writes either of the files they name.

const Dependencies := preload("dependencies.gd")
const Export := preload("export.gd")

var _orders: Dictionary = JSON.parse_string(
	FileAccess.get_file_as_string("res://gamespace_orders.json")
)


## Stands in for every picture. A tile set drops the tiles that its picture has no room for.
class Pictures:
	extends ResourceFormatLoader

	func _get_recognized_extensions() -> PackedStringArray:
		return ["png", "jpg", "jpeg", "webp", "tga", "bmp", "dds", "ktx", "exr", "hdr", "svg"]

	func _handles_type(type: StringName) -> bool:
		return ClassDB.is_parent_class(type, "Texture2D") or type in ["Texture", "Resource"]

	func _load(_path: String, _original: String, _threads: bool, _cache_mode: int) -> Variant:
		var picture := PlaceholderTexture2D.new()
		picture.size = Vector2(16384, 16384)
		return picture


func _initialize() -> void:
	var pictures := Pictures.new()
	ResourceLoader.add_resource_format_loader(pictures, true)
	ResourceLoader.set_abort_on_missing_resources(false)
	for uid: Array in _orders.uids:
		var id := int(uid[0])
		(ResourceUID.set_id if ResourceUID.has_id(id) else ResourceUID.add_id).call(id, uid[1])
	var problem := await _export(_orders.scene)
	if problem:
		FileAccess.open(_orders.problem, FileAccess.WRITE).store_string(problem)
	ResourceLoader.remove_resource_format_loader(pictures)
	quit()


func _export(path: String) -> String:
	var scene := load(path) as PackedScene
	var level := scene.instantiate() if scene else null
	if level == null:
		var files := _unread([path]).filter(func(name: String) -> bool: return name != path)
		var what := ", ".join(files) if files else "it"
		return "The engine cannot load %s. Open the project in Godot to see why." % what
	var scenes := [path] + _fill_placeholders(level)
	# Nothing falls, and no animation plays.
	paused = true
	for mixer in level.find_children("*", "AnimationMixer", true, false):
		mixer.active = false
	await process_frame
	root.add_child(level)
	# CSG and tiles build themselves at the end of a frame, and a tile may be a scene of either.
	for frame in 3:
		await process_frame
	var export := Export.new(level)
	export.origin = _orders.origin
	export.scenes = scenes
	export.unread = _unread(scenes)
	return export.problem if export.problem else export.write(_orders.export)


## Puts in the scenes that the game would load later, as the editor does. Returns their paths.
func _fill_placeholders(under: Node) -> Array:
	var paths := []
	for placeholder in under.find_children("*", "InstancePlaceholder", true, false):
		var instance: Node = load(placeholder.get_instance_path()).instantiate()
		var values: Dictionary = placeholder.get_stored_values()
		for key: String in values:
			instance.set(key, values[key])
		instance.name = placeholder.name
		paths += [placeholder.get_instance_path()] + _fill_placeholders(instance)
		placeholder.replace_by(instance, true)
		placeholder.free()
	return paths


## The files that do not load, and the classes of node that only an extension has.
func _unread(scenes: Array) -> Array[String]:
	var names := {}
	for path: String in Dependencies.of(scenes, false):
		if path.get_extension() in Dependencies.SCRIPTS + ["import", "bin"]:
			continue
		var resource := load(path)
		if resource == null:
			names[path] = true
		elif resource is PackedScene:
			var state: SceneState = resource.get_state()
			for index in state.get_node_count():
				var type := str(state.get_node_type(index))
				if type and not ClassDB.class_exists(type):
					names[type] = true
	return Array(names.keys(), TYPE_STRING, &"", null)
