@tool
class_name GamespaceNavigation
extends RefCounted
## Exports a level that the game bakes or builds. Start the game from the editor, and call this
## once the level is ready:
## [codeblock]
## var problem := GamespaceNavigation.export_scene(get_tree().current_scene)
## [/codeblock]

const Export := preload("export.gd")


## Writes the navigation and collision under [param root], as they are now, to a file beside the
## scene's own. Returns what went wrong, or "".
static func export_scene(root: Node) -> String:
	if root == null or not root.is_inside_tree() or root.scene_file_path.is_empty():
		return "Save the scene first: it is exported beside its file."
	var export := Export.new(root)
	if export.problem:
		return export.problem
	export.is_from_game = true
	return export.write(root.scene_file_path + Export.SUFFIX)
