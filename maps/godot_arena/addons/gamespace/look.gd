@tool
extends RefCounted
## What a marker looks like, in 2D and 3D. The colours are those of the tool's pictures.

enum Kind { BASE, OBJECTIVE, SPAWN, RESOURCE, FRONT, DEFENSE, LANDMARK }

## Where a node that is not one of the addon's markers has a marker's fields.
const METADATA := &"gamespace"
const DEFAULTS := {"team": "", "tags": [], "value": 0.0, "radius": -1.0}
const INK := Color("#1b1e25")
const FAINT := Color("#8b909b")
const RESOURCE := Color("#f2b134")
const TEAMS := {
	"blue": Color("#0072b2"),
	"red": Color("#d6452b"),
	"green": Color("#009e73"),
	"purple": Color("#b5619a"),
	"orange": Color("#e69f00"),
	"cyan": Color("#3fa5dd"),
	"yellow": Color("#b5a800"),
	"black": Color("#444444"),
}
# A flag and a pawn, each 2 high and centred on the origin, with y down.
const OUTLINES := {
	Kind.OBJECTIVE:
	[
		Vector2(-0.7, 1),
		Vector2(-0.7, -1),
		Vector2(-0.45, -1),
		Vector2(1, -0.4),
		Vector2(-0.45, 0.2),
		Vector2(-0.45, 1),
	],
	Kind.SPAWN:
	[
		Vector2(-0.7, 1),
		Vector2(-0.24, -0.1),
		Vector2(-0.48, -0.4),
		Vector2(-0.44, -0.76),
		Vector2(-0.17, -1),
		Vector2(0.17, -1),
		Vector2(0.44, -0.76),
		Vector2(0.48, -0.4),
		Vector2(0.24, -0.1),
		Vector2(0.7, 1),
	],
}


static func is_own_marker(node: Node) -> bool:
	return node is GamespaceMarker2D or node is GamespaceMarker3D


static func is_marker(node: Node) -> bool:
	return is_own_marker(node) or node.get_meta(METADATA, false) is Dictionary


## One of the DEFAULTS' keys, from a marker's properties or else its metadata.
static func field(marker: Node, key: String) -> Variant:
	if is_own_marker(marker):
		return marker.get(key)
	return marker.get_meta(METADATA).get(key, DEFAULTS[key])


static func markers(root: Node) -> Array[Node]:
	var found: Array[Node] = []
	for node in root.find_children("*", "", true, false):
		if is_marker(node):
			found.append(node)
	return found


static func kind(marker: Node) -> Kind:
	var tags := Array(field(marker, "tags")).map(_plain)
	if "base" in tags:
		return Kind.BASE
	if "objective" in tags:
		return Kind.OBJECTIVE
	if "spawn" in tags:
		return Kind.SPAWN if _team(marker).is_empty() else Kind.BASE
	if field(marker, "value") > 0:
		return Kind.RESOURCE
	if "front" in tags:
		return Kind.FRONT
	return Kind.DEFENSE if "defense" in tags or "defence" in tags else Kind.LANDMARK


## A team that is not named after a colour takes a spare one, in the order of the scene's bases.
static func colour(marker: Node, all_markers: Array[Node]) -> Color:
	var team := _team(marker)
	if team.is_empty():
		return {Kind.RESOURCE: RESOURCE, Kind.FRONT: Color.WHITE}.get(kind(marker), FAINT)
	if team in TEAMS:
		return TEAMS[team]
	var bases := all_markers.filter(func(one: Node) -> bool: return kind(one) == Kind.BASE)
	var spare := TEAMS.duplicate()
	var others: Array[String] = []
	for one: Node in bases + all_markers + [marker]:
		var other := _team(one)
		spare.erase(other)
		if not (other.is_empty() or other in TEAMS or other in others):
			others.append(other)
	return FAINT if spare.is_empty() else spare.values()[others.find(team) % spare.size()]


static func warnings(marker: Node) -> PackedStringArray:
	if kind(marker) == Kind.BASE and _team(marker).is_empty():
		return ["A base needs a team, such as blue."]
	return []


static func _team(marker: Node) -> String:
	var team := _plain(field(marker, "team"))
	return "" if team == "neutral" else team


static func _plain(word: String) -> String:
	return word.strip_edges().to_lower()
