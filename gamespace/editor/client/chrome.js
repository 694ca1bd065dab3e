// What the editor adds round the viewer: its tools, its history buttons and its messages.

const SLOW = 700; // milliseconds of work, after which the page says what is being done

function buildChrome(editor) {
  const button = (id, title, content, kind) => {
    const onclick = () => (id === "save" ? editor.do(id) : editor.undoOrRedo(id));
    return h("button", { type: "button", id, title, class: kind, onclick }, content);
  };
  byId("bar").append(
    h(
      "div",
      { id: "history" },
      button("undo", "Undo (Ctrl+Z)", icon("M7 4L3 8l4 4M3 8h9a4 4 0 0 1 0 8H9")),
      button("redo", "Redo (Ctrl+Shift+Z)", icon("M13 4l4 4-4 4M17 8H8a4 4 0 0 0 0 8h3")),
      button("save", `Save ${editor.state.file} (Ctrl+S)`, "Save", "action primary"),
    ),
  );
  byId("stage").append(
    h("div", { id: "tools", role: "toolbar", "aria-label": "Tools" }),
    h("section", { id: "panel", hidden: true }),
    h(
      "div",
      { id: "welcome" },
      h("p", {}, "Drag a node to move it. Click a node, link or area to change it."),
      editor.tools.slice(1).map(({ key, title }) => h("p", {}, h("kbd", {}, key.toUpperCase()), title)),
    ),
    h("div", { id: "message", role: "alert", hidden: true }),
  );
  document.querySelector(".brand").append(h("span", { id: "doing" }));
  const isBusy = () => ["checking", "drawing"].includes(document.body.dataset.state);
  let wasBusy = false;
  setInterval(async () => {
    const doing = isBusy() && wasBusy && (await call("/doing").catch(() => ""));
    wasBusy = isBusy();
    fill(byId("doing"), wasBusy && doing && `${doing}…`);
  }, SLOW);
}

function drawTools(editor) {
  const button = (tool) =>
    toggle(icon(tool.path), tool === editor.tool, () => editor.use(tool), {
      "aria-label": tool.title,
      "data-tip": `${tool.title}  ·  ${tool.key.toUpperCase()}`,
    });
  refill(byId("tools"), editor.tools.map(button));
  byId("map").classList.toggle("aiming", editor.tool !== editor.selectTool);
}

function drawHistory(editor) {
  const { state } = editor;
  byId("undo").disabled = !state.can_undo && !editor.isSketching();
  byId("redo").disabled = !state.can_redo;
  fill(byId("save"), state.unsaved ? "Save" : "Saved").classList.toggle("primary", state.unsaved);
  document.title = `${state.unsaved ? "• " : ""}${state.name}`;
}

/** Offers the newest work that an earlier run left unsaved. Unless it is discarded, it stays on the disk. */
function offerLeftWork(editor) {
  const [name] = editor.server.state.left;
  const choose = (what) => () => editor.do(what, {}, { then: ({ said }) => said || offerLeftWork(editor) });
  if (!name) return;
  say(
    `Changes from an earlier run were never saved. They are in ${name}.`,
    action("Restore them", choose("restore"), "primary"),
    action("Discard them", choose("discard"), "danger"),
  );
}

/** Shows a message over the map until the next edit. With null, takes it away. */
function say(words, ...buttons) {
  const close = action("Close", () => say(null));
  fill(byId("message"), words && [h("p", {}, words), h("div", {}, buttons, close)]).hidden = !words;
}
