class_name GamespaceRecorder
extends Node
## Records a playtest for `gamespace playtest`: where a group's members are, and what happens.
##
## Add it to the running game, on the server if there is one. Each run writes one new CSV file.
## A member's team is its property or metadata "team", and its name is its path in the tree.

const HEADER: PackedStringArray = [
	"match", "round", "time", "player", "team", "x", "y", "z", "event", "winner"
]

## The group whose Node2D and Node3D members are the players.
@export var group: StringName = &"players"
## Where the files go. An exported game can write only under user://.
@export var folder := "user://playtests"
## The seconds between two positions of a player.
@export_range(0.05, 3.0, 0.05, "suffix:s") var interval := 0.25
## Whether the first round starts with the scene. If not, call [method start_round].
@export var autostart := true

## The file of this match, once a round has started.
var path := ""

var _file: FileAccess
var _round := 0
var _is_playing := false
var _time := 0.0
var _next_sample := 0.0


func _init() -> void:
	# After the players have moved.
	process_physics_priority = 1000


func _ready() -> void:
	if autostart:
		start_round()


func _physics_process(delta: float) -> void:
	if not _is_playing:
		return
	if _time >= _next_sample - delta / 2:
		_next_sample = _time + interval
		for player in get_tree().get_nodes_in_group(group):
			if player is Node2D or player is Node3D:
				_write(player, "", "")
		# A game that crashes keeps its recording.
		_file.flush()
	_time += delta


## Starts the next round, with its clock at 0. Call it when the players may move.
func start_round() -> void:
	if _file == null and not _open():
		return
	_round += 1
	_time = 0.0
	_next_sample = 0.0
	_is_playing = true


## Ends the round, and records the team that won it, if any.
func end_round(winner := "") -> void:
	if _is_playing and winner:
		_write(null, "", winner)
		_file.flush()
	_is_playing = false


## Records an event at a player's place: "death", "spawn", "teleport", "take" or a resource's name.
func report(event: String, player: Node) -> void:
	if _is_playing:
		_write(player, event, "")


func _open() -> bool:
	var moment := Time.get_datetime_string_from_system().replace(":", "-")
	var unique := Crypto.new().generate_random_bytes(4).hex_encode()
	path = folder.path_join("%s_%s.csv" % [moment, unique])
	DirAccess.make_dir_recursive_absolute(folder)
	_file = FileAccess.open(path, FileAccess.WRITE)
	if _file == null:
		var why := error_string(FileAccess.get_open_error())
		push_error("Gamespace cannot record to %s: %s" % [path, why])
		return false
	_file.store_csv_line(HEADER)
	return true


func _write(player: Node, event: String, winner: String) -> void:
	var row: PackedStringArray = [path.get_file().get_basename(), str(_round), "%.3f" % _time]
	row.append(str(player.get_path()) if player else "")
	row.append(_team_of(player) if player else "")
	row.append_array(_place_of(player))
	row.append_array([event, winner])
	_file.store_csv_line(row)


func _team_of(player: Node) -> String:
	var team: Variant = player.get("team")
	return str(player.get_meta("team", "") if team == null else team)


func _place_of(player: Node) -> PackedStringArray:
	if player is Node3D:
		var at: Vector3 = player.global_position
		return ["%.3f" % at.x, "%.3f" % at.y, "%.3f" % at.z]
	if player is Node2D:
		var at: Vector2 = player.global_position
		return ["%.3f" % at.x, "%.3f" % at.y, ""]
	return ["", "", ""]
