@tool
extends RefCounted
## What only the engine can read of a scene: its collision, and its navigation as it stands.
## The format is described in docs/architecture.md.

const Bodies := preload("bodies.gd")
const Dependencies := preload("dependencies.gd")
const Regions := preload("regions.gd")
const Shapes := preload("shapes.gd")

const FORMAT := 2
const SUFFIX := ".gamespace.json"

## Why there is nothing to write, or "".
var problem := ""
## Whether the game's scripts have had their turn at the level.
var is_from_game := false
## The folder that holds the files to be hashed, if the engine works on copies of them.
var origin := "res://"
## The scene's file, and those of any placeholders that were filled.
var scenes := []
## The classes and files that the engine could not load.
var unread: Array[String] = []

var _shapes := Shapes.new()
var _bodies: Bodies
var _regions: Regions


func _init(root: Node) -> void:
	scenes = [root.scene_file_path]
	_bodies = Bodies.new(root, _shapes)
	_regions = Regions.new(root, _shapes)
	problem = _regions.problem
	if not problem and _regions.regions.is_empty() and not _bodies.has_solids():
		problem = (
			"The scene has no navigation and no collision. Give it static bodies, turn on Use "
			+ "Collision for its CSG, or bake a navigation region."
		)


## Writes the file whole or not at all. Returns what went wrong, or "".
func write(path: String) -> String:
	var draft := path + ".tmp"
	var file := FileAccess.open(draft, FileAccess.WRITE)
	var error := FileAccess.get_open_error()
	if file:
		error = OK if file.store_string(_text()) else ERR_FILE_CANT_WRITE
		file.close()
		if error == OK:
			error = DirAccess.rename_absolute(draft, path)
		if error != OK:
			DirAccess.remove_absolute(draft)
	return "" if error == OK else "%s cannot be written: %s" % [path, error_string(error)]


## JSON with a line for each entry, so that a diff shows which have changed.
func _text() -> String:
	var lists := {
		"files": Dependencies.digests(scenes, origin, is_from_game),
		"unread": unread,
		"bodies": _bodies.bodies,
		"regions": _regions.regions,
		"links": _regions.links,
		"shapes": _shapes.shapes,
	}
	var members := ['"format":%d' % FORMAT, '"from_game":%s' % is_from_game]
	for key: String in lists:
		var lines: PackedStringArray = []
		for entry: Variant in lists[key]:
			lines.append("\n" + JSON.stringify(entry, "", false, true))
		members.append('"%s":[%s]' % [key, ",".join(lines)])
	return "{%s}\n" % ",\n".join(members)
