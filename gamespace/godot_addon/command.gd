@tool
extends RefCounted
## Finds the gamespace command, and keeps the settings that say how to run it.

## An editor setting, since the path differs from one machine to the next.
const SETTING := "gamespace/command/path"
## A project setting: modules or .py files with a studio's own checks.
const PLUGINS := "gamespace/checks/plugins"
## Where `gamespace godot install` notes its own path. Projects keep .godot out of version control.
const NOTE := "res://.godot/gamespace_command"
const HOW_TO_INSTALL := """The gamespace command was not found.

It is a Python program (3.11 or later), and is not on PyPI. In a terminal, install it from a \
checkout of its repository, or from that repository's URL:

    pipx install /path/to/gamespace
    pipx install git+URL

Then press Check again. If it is installed already, give its full path in \
Editor > Editor Settings > Gamespace > Command."""
const NO_SUCH_FILE := """Editor > Editor Settings > Gamespace > Command is %s, but there is no \
such file. Correct it, or clear it to have the command looked for."""


static func register_settings() -> void:
	var settings := EditorInterface.get_editor_settings()
	if not settings.has_setting(SETTING):
		settings.set_setting(SETTING, "")
	settings.set_initial_value(SETTING, "", false)
	settings.add_property_info(
		{"name": SETTING, "type": TYPE_STRING, "hint": PROPERTY_HINT_GLOBAL_FILE}
	)
	if not ProjectSettings.has_setting(PLUGINS):
		ProjectSettings.set_setting(PLUGINS, PackedStringArray())
	ProjectSettings.set_initial_value(PLUGINS, PackedStringArray())
	ProjectSettings.set_as_basic(PLUGINS, true)


## The command's path, or "" if there is none.
static func find() -> String:
	for path: String in [_chosen()] if _chosen() else _usual_places():
		if FileAccess.file_exists(path):
			return path
	return ""


static func why_missing() -> String:
	if _chosen().is_empty():
		return HOW_TO_INSTALL
	return NO_SUCH_FILE % _chosen()


static func arguments(scene: String, output: String) -> PackedStringArray:
	var words := PackedStringArray(["godot", "analyse", ProjectSettings.globalize_path(scene)])
	words.append_array(["--output", output, "--engine", _engine()])
	for plugin: String in ProjectSettings.get_setting(PLUGINS, []):
		words.append_array(["--plugin", ProjectSettings.globalize_path(plugin)])
	return words


## The Godot that exports a scene: this one, unless the environment names another.
static func _engine() -> String:
	var named := OS.get_environment("GODOT")
	return named if named else OS.get_executable_path()


static func _chosen() -> String:
	return str(EditorInterface.get_editor_settings().get_setting(SETTING)).strip_edges()


static func _usual_places() -> Array[String]:
	var is_windows := OS.get_name() == "Windows"
	var folders := OS.get_environment("PATH").split(";" if is_windows else ":", false)
	# An editor that is started from the desktop often lacks the terminal's PATH.
	var home := OS.get_environment("USERPROFILE" if is_windows else "HOME")
	folders.append(home.path_join(".local/bin"))
	var places: Array[String] = []
	if FileAccess.file_exists(NOTE):
		places.append(FileAccess.get_file_as_string(NOTE))
	for folder in folders:
		if folder.is_absolute_path():
			places.append(folder.path_join("gamespace.exe" if is_windows else "gamespace"))
	return places
