@tool
extends HSplitContainer
## The list of verdicts, and beside it the selected one's explanation. Text is never markup.

signal selected(check: Dictionary)

# For each status, in the list's order: the editor's icon and colour.
const LOOKS := {
	"fail": ["StatusError", "error_color"],
	"accepted": ["StatusWarning", "warning_color"],
	"pass": ["StatusSuccess", "success_color"],
	"skipped": ["GuiRadioUnchecked", "font_disabled_color"],
}

var list := Tree.new()
var explanation := RichTextLabel.new()

var _notes := []


func _init() -> void:
	list.columns = 2
	list.hide_root = true
	list.hide_folding = true
	list.select_mode = Tree.SELECT_ROW
	list.allow_reselect = true
	list.scroll_horizontal_enabled = false
	list.auto_translate_mode = Node.AUTO_TRANSLATE_MODE_DISABLED
	list.set_column_expand(0, false)
	list.set_column_clip_content(1, true)
	list.item_selected.connect(_on_item_selected)
	explanation.selection_enabled = true
	explanation.context_menu_enabled = true
	for side: Control in [list, explanation]:
		side.size_flags_horizontal = Control.SIZE_EXPAND_FILL
		add_child(side)


## The selected check, or an empty dictionary.
func current() -> Dictionary:
	return list.get_selected().get_metadata(0) if list.get_selected() else {}


## Lists the checks, failures first. The same check stays selected, so that it is seen to turn.
func display(checks: Array, notes: Array) -> void:
	var kept: String = current().get("title", "")
	_notes = notes
	say("")
	list.show()
	var root := list.create_item()
	var widest := 0.0
	for status: String in LOOKS:
		for check: Dictionary in checks:
			if check.status != status:
				continue
			var item := _add(root, check)
			var font_size := list.get_theme_font_size("font_size")
			var room := list.get_theme_font("font").get_string_size(check.title, 0, -1, font_size)
			widest = maxf(widest, room.x)
			if check.title == kept:
				list.set_block_signals(true)
				item.select(0)
				list.set_block_signals(false)
				list.ensure_cursor_is_visible.call_deferred()
	list.set_column_custom_minimum_width(
		0, roundi(widest + 48 * EditorInterface.get_editor_scale())
	)
	_explain(current())


## Shows a message in place of the verdicts.
func say(text: String) -> void:
	list.clear()
	list.hide()
	explanation.clear()
	explanation.add_text(text)


func _add(root: TreeItem, check: Dictionary) -> TreeItem:
	var item := list.create_item(root)
	item.set_metadata(0, check)
	item.set_icon(0, get_theme_icon(LOOKS[check.status][0], "EditorIcons"))
	item.set_text(0, check.title)
	item.set_custom_color(0, _colour(check.status))
	item.set_text(1, check.message)
	if check.status == "skipped":
		item.set_custom_color(1, _colour(check.status))
	return item


func _on_item_selected() -> void:
	_explain(current())
	selected.emit(current())


func _explain(check: Dictionary) -> void:
	explanation.clear()
	if check.is_empty():
		explanation.add_text("Select a verdict to see its cause and the nodes responsible.\n")
	else:
		explanation.push_color(_colour(check.status))
		explanation.push_bold()
		explanation.add_text("%s %s" % [check.status.to_upper(), check.title])
		explanation.pop_all()
		explanation.add_text(": %s\n" % check.message)
		if check.advice:
			explanation.add_text(check.advice + "\n")
		_tabulate(check.table)
	explanation.push_color(_colour("accepted"))
	for note: String in _notes:
		explanation.add_text("\nNote: " + note)
	explanation.pop_all()


func _tabulate(rows: Array) -> void:
	if rows.is_empty():
		return
	explanation.push_table(rows[0].size())
	for at in rows.size():
		for text: String in rows[at]:
			explanation.push_cell()
			explanation.set_cell_padding(Rect2(0, 0, 14 * EditorInterface.get_editor_scale(), 0))
			if at == 0:
				explanation.push_bold()
			else:
				explanation.push_normal()
			explanation.add_text(text)
			explanation.pop()
			explanation.pop()
	explanation.pop()


func _colour(status: String) -> Color:
	return get_theme_color(LOOKS[status][1], "Editor")
