@tool
extends RefCounted
## The files that a scene's geometry is made from, and their digests.

## Pictures, sounds, fonts and shaders shape no floor.
const MEDIA := [
	"png",
	"jpg",
	"jpeg",
	"webp",
	"tga",
	"bmp",
	"dds",
	"ktx",
	"ktx2",
	"exr",
	"hdr",
	"svg",
	"wav",
	"ogg",
	"mp3",
	"ogv",
	"ttf",
	"otf",
	"woff",
	"woff2",
	"lmbake",
	"gdshader",
	"gdshaderinc"
]
const SCRIPTS := ["gd", "cs"]
## Git takes a file for text, and may change its line endings, if this much of it has no null.
const TEXT_TEST := 8000
const CR := 13
const LF := 10


## A [path, SHA-256] for some scenes and all that they lead to, in order. A file that is not there
## has the digest "". The files are read under the folder `origin`.
static func digests(scenes: Array, origin: String, with_scripts: bool) -> Array:
	return of(scenes, with_scripts).map(
		func(path: String) -> Array:
			return [path, _digest(origin.path_join(path.trim_prefix("res://")))]
	)


## The sorted paths of some scenes and of all the files that they lead to.
static func of(scenes: Array, with_scripts: bool) -> Array:
	var found := {}
	var waiting := scenes.duplicate()
	while waiting:
		var path: String = waiting.pop_back()
		var kind := path.get_extension().to_lower()
		if path in found or kind in MEDIA or "/addons/gamespace/" in path:
			continue
		if kind in SCRIPTS and not with_scripts:
			continue
		found[path] = true
		if FileAccess.file_exists(path + ".import"):
			for input in _import_inputs(path):
				found[input] = true
		elif FileAccess.file_exists(path) and kind not in SCRIPTS:
			waiting.append_array(_named_by(path))
	var paths := found.keys()
	paths.sort()
	return paths


## The files that a resource names. The engine gives a path or "uid::type::path"; a known uid wins.
static func _named_by(path: String) -> Array:
	var paths := []
	for entry in ResourceLoader.get_dependencies(path):
		var parts := entry.split("::")
		var named := _resolved(parts[0])
		paths.append(named if named else parts[-1])
	return paths


## What the importer reads besides a model: its settings, its script and a glTF file's buffers.
static func _import_inputs(model: String) -> Array[String]:
	var inputs: Array[String] = [model + ".import"]
	var settings := ConfigFile.new()
	settings.load(model + ".import")
	var script := _resolved(settings.get_value("params", "import_script/path", ""))
	if script:
		inputs.append(script)
	if model.get_extension().to_lower() == "gltf":
		var document: Variant = JSON.parse_string(FileAccess.get_file_as_string(model))
		for buffer: Dictionary in document.get("buffers", []) if document is Dictionary else []:
			var uri: String = buffer.get("uri", "data:")
			if not uri.begins_with("data:"):
				inputs.append(model.get_base_dir().path_join(uri.uri_decode()).simplify_path())
	return inputs


## The path that a uid stands for, or "" if it is not known. A path stands for itself.
static func _resolved(name: String) -> String:
	if not name.begins_with("uid://"):
		return name
	var id := ResourceUID.text_to_id(name)
	return ResourceUID.get_id_path(id) if ResourceUID.has_id(id) else ""


## In a text file CRLF is read as LF, so that a checkout on any system has the same digest.
static func _digest(path: String) -> String:
	if not FileAccess.file_exists(path):
		return ""
	var bytes := FileAccess.get_file_as_bytes(path)
	var hashing := HashingContext.new()
	hashing.start(HashingContext.HASH_SHA256)
	var from := 0
	var at := -1 if bytes.slice(0, TEXT_TEST).has(0) else bytes.find(CR)
	while at >= 0 and at + 1 < bytes.size():
		if bytes[at + 1] == LF:
			if at > from:
				hashing.update(bytes.slice(from, at))
			from = at + 1
		at = bytes.find(CR, at + 1)
	if from < bytes.size():
		hashing.update(bytes.slice(from))
	return hashing.finish().hex_encode()
