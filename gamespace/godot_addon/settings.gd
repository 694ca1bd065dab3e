@tool
class_name GamespaceSettings
extends Node
## How this scene is checked. A scene has at most one of these.

## A player's speed in units a second, so that walks are told in seconds. 0 is not set.
@export_range(0, 1000, 0.01, "or_greater", "hide_slider") var speed := 0.0
## A player's radius. 0 is not set, which is 0.4 on 3D collision.
@export_range(0, 100, 0.01, "or_greater", "hide_slider") var agent_radius := 0.0
## A player's height. 0 is not set, which is 1.8 on 3D collision.
@export_range(0, 100, 0.01, "or_greater", "hide_slider") var agent_height := 0.0
## Any tables of a map file except its source: checks, movement profiles, timings, variants.
@export_multiline var toml := ""
