// What the mouse and the keyboard do.

const WATCH_INTERVAL = 1000; // milliseconds between looks at the map's files

function listen(editor) {
  const { board } = editor;
  const { map } = board;
  map.doubleClickZoom.disable();
  map.on("click", ({ latlng }) => board.scene && editor.tool.click(editor.clickAt(latlng)));
  map.on("mousemove", ({ latlng }) => editor.clicks.length && !editor.tool.walk && editor.drawSketch(latlng));
  map.on("storey", () => editor.drawSketch());
  map.on("case", () => {
    editor.drawEditable();
    editor.tool.follow?.();
  });
  // The sketch's clicks were in the old frame's units.
  map.on("reframe", () => {
    editor.setClicks([]);
    editor.tool.follow?.();
  });
  map.on("marker", ({ marker }) => {
    editor.setDragging(marker);
    const click = () => editor.tool.click(editor.clickAt(null, marker.node));
    marker.on("click", click);
    marker.on("keypress", ({ originalEvent }) => originalEvent.key === "Enter" && click());
    marker.on("dragstart", () => {
      const { name } = marker.node;
      marker.closeTooltip().isHeld = true;
      // Or else Delete would take something that was selected earlier.
      if (editor.selection && editor.selection.node !== name) editor.select({ node: name });
    });
    marker.on("dragend", async () => {
      const { name } = marker.node;
      const then = () => (marker.isHeld = false);
      await editor.do("move_node", { name, to: spotOf(editor.clickAt(marker.getLatLng())) }, { then });
      if (!marker.isHeld) return;
      then();
      editor.drawNodes();
    });
  });

  document.addEventListener("keydown", (event) => {
    const run = shortcut(editor, event);
    if (!run) return;
    event.preventDefault();
    run();
  });
  // Not during an edit, which would be taken for a change outside and close the form in use.
  const follow = () => editor.server.waiting || editor.handles.isHeld || editor.do("follow");
  window.addEventListener("focus", follow);
  setInterval(async () => {
    if (!document.hidden && (await call("/behind").catch(() => false))) follow();
  }, WATCH_INTERVAL);
  window.addEventListener("beforeunload", (event) => {
    if (editor.server.state.unsaved || editor.server.waiting) event.preventDefault();
  });
}

/** The function that a key press should run, if any. */
function shortcut(editor, { key = "", target, ctrlKey, metaKey, shiftKey, altKey }) {
  const letter = key.toLowerCase();
  const isTyping = target.matches("input:not([type=checkbox]), select");
  if ((ctrlKey || metaKey) && letter === "s") {
    return () => {
      target.blur(); // what was being typed is an edit too
      editor.do("save");
    };
  }
  if (isTyping || altKey) return null;
  if (ctrlKey || metaKey) {
    const step = { z: shiftKey ? "redo" : "undo", y: "redo" }[letter];
    return step && (() => editor.undoOrRedo(step));
  }
  const { tool, tools, clicks } = editor;
  if (key === "Escape") return () => editor.use(clicks.length ? tool : editor.selectTool);
  if (key === "Enter" && clicks.length) return tool.finish;
  if (key === "Delete" || key === "Backspace") {
    return () => (clicks.length ? editor.setClicks(clicks.slice(0, -1)) : editor.deleteSelected());
  }
  const other = tools.find((one) => one.key === letter);
  return other && (() => editor.use(other));
}
