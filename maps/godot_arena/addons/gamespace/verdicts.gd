@tool
extends HSplitContainer
## The causes, then the single checks, folded. Beside them is the selected row's explanation.
## Text is never markup.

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
var _causes := []
var _is_unfolded := false  # the user has opened the row that holds the checks


func _init() -> void:
	list.columns = 2
	list.hide_root = true
	list.select_mode = Tree.SELECT_ROW
	list.allow_reselect = true
	list.scroll_horizontal_enabled = false
	list.auto_translate_mode = Node.AUTO_TRANSLATE_MODE_DISABLED
	list.set_column_expand(0, false)
	list.set_column_clip_content(1, true)
	list.item_selected.connect(_on_item_selected)
	list.item_collapsed.connect(func(item: TreeItem) -> void: _is_unfolded = not item.collapsed)
	list.item_collapsed.connect(_fit_titles.unbind(1))
	explanation.selection_enabled = true
	explanation.context_menu_enabled = true
	for side: Control in [list, explanation]:
		side.size_flags_horizontal = Control.SIZE_EXPAND_FILL
		add_child(side)


## The selected cause or check, or an empty dictionary.
func current() -> Dictionary:
	return list.get_selected().get_metadata(0) if list.get_selected() else {}


## Lists an analysis. The same row stays selected, so that it is seen to change.
func display(analysis: Dictionary) -> void:
	var kept := _identity(current())
	_notes = analysis.notes
	_causes = analysis.causes
	say("")
	list.show()
	list.set_block_signals(true)
	var root := list.create_item()
	var rows: Array[TreeItem] = []
	for cause: Dictionary in _causes:
		rows.append(_add(root, cause))
	var fold := _add_fold(root, analysis.tally)
	for status: String in LOOKS:
		for check: Dictionary in analysis.checks:
			if check.status == status:
				rows.append(_add(fold, check))
	for row in rows:
		if _identity(row.get_metadata(0)) == kept:
			row.select(0)
			row.uncollapse_tree()
			list.ensure_cursor_is_visible.call_deferred()
			break
	list.set_block_signals(false)
	_fit_titles()
	_explain(current())


## Shows a message in place of the verdicts.
func say(text: String) -> void:
	list.clear()
	list.hide()
	explanation.clear()
	explanation.add_text(text)


## What identifies a row from one analysis to the next. Only a cause's row has "fails".
func _identity(row: Dictionary) -> Array:
	return [row.id, row.nodes.slice(0, 1)] if "fails" in row else [row.get("title")]


func _add_fold(root: TreeItem, tally: String) -> TreeItem:
	var fold := list.create_item(root)
	fold.set_text(0, "Checks")
	fold.set_text(1, tally)
	fold.set_selectable(0, false)
	fold.set_selectable(1, false)
	fold.collapsed = not (_is_unfolded or _causes.is_empty())
	return fold


## Makes the first column as wide as the titles that show.
func _fit_titles() -> void:
	var font := list.get_theme_font("font")
	var font_size := list.get_theme_font_size("font_size")
	var widest := 0.0
	var row := list.get_root().get_first_child()
	while row:
		widest = maxf(widest, font.get_string_size(row.get_text(0), 0, -1, font_size).x)
		row = row.get_next_visible()
	var icon_and_indent := 80 * EditorInterface.get_editor_scale()
	list.set_column_custom_minimum_width(0, roundi(widest + icon_and_indent))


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
		explanation.add_text("Select a row to see it in the scene, with the nodes responsible.\n")
		if _causes:
			_describe(_causes[0])
	else:
		_describe(check)
	explanation.push_color(_colour("accepted"))
	for note: String in _notes:
		explanation.add_text("\nNote: " + note)
	explanation.pop_all()


func _describe(row: Dictionary) -> void:
	var is_cause := "fails" in row
	explanation.push_bold()
	explanation.add_text(row.message + "\n")
	explanation.pop()
	explanation.push_color(_colour(row.status))
	explanation.add_text(row.fails if is_cause else "%s %s" % [row.status.to_upper(), row.title])
	explanation.pop()
	explanation.add_text("\n%s\n" % row.advice if row.advice else "\n")
	_tabulate(row.table)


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
