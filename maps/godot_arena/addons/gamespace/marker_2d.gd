@tool
class_name GamespaceMarker2D
extends Marker2D
## A named place in the level: a base, spawn, objective, resource, front, defense or landmark.

const Look := preload("look.gd")

## Who owns it. Empty is neutral. A team that is named after a colour is drawn in it.
@export var team := "":
	set(to):
		team = to
		_refresh()
## "base", "spawn", "objective", "front" and "defense" have meaning. Other tags are yours.
@export var tags: PackedStringArray = []:
	set(to):
		tags = to
		_refresh()
## What it is worth. Above 0, it is a resource.
@export_range(0, 10, 0.01, "or_greater") var value := 0.0:
	set(to):
		value = to
		_refresh()
## How much its routes count in traffic. Negative is not set, which counts as 1.
@export var importance := -1.0
## How far a defense or resource reaches, in pixels. Negative is not set.
@export var radius := -1.0:
	set(to):
		radius = to
		_refresh()
## Seconds until a resource is back. Negative is not set.
@export var respawn := -1.0
## Seconds that it takes to claim a resource.
@export_range(0, 60, 0.01, "or_greater", "suffix:s") var claim_time := 0.0


func _get_configuration_warnings() -> PackedStringArray:
	return Look.warnings(self)


func _refresh() -> void:
	queue_redraw()
	update_configuration_warnings()
