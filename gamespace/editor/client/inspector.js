// The forms for what is selected: a node, a link or an area.

const MEANINGFUL_TAGS = ["base", "spawn", "objective", "front", "defense"];

const deleteButton = (editor) => action("Delete", () => editor.deleteSelected(), "danger");

function nodeForm(editor, node) {
  // The form outlasts its edits, and a rename may still be on its way when another node is selected.
  const { selection } = editor;
  let { tags, team } = node;
  const edit = (what, parts, then) =>
    editor.do(what, () => ({ name: selection.node, ...parts }), { fromForm: selection, then });
  const set = (keys) => edit("set_node", { keys });
  const renamed = (state) => {
    if (editor.selection?.node === selection.node) editor.selection.node = state.node;
    selection.node = state.node;
  };
  const rename = (to) => to !== selection.node && edit("rename_node", { to }, renamed);
  const retag = (others) => set({ tags: (tags = others) });
  const tick = (tag) =>
    tickBox(sentence(tag), tags.includes(tag), (isOn) => {
      const others = tags.filter((other) => other !== tag);
      if (!(isOn && tag === "base" && !team)) return retag(isOn ? [...others, tag] : others);
      // A base needs a team.
      const keys = { tags: [...others, tag], team: teamFor("base", editor.state) };
      return editor.do("set_node", () => ({ name: selection.node, keys }));
    });
  const isOwn = (tag) => !MEANINGFUL_TAGS.includes(tag);
  const retype = (text) => {
    const typed = namesIn(text);
    retag([...new Set([...tags.filter((tag) => !isOwn(tag) || typed.includes(tag)), ...typed])]);
  };
  const figure = (key, placeholder) =>
    numberField(titleOf(key), node[key], (value) => set({ [key]: value }), placeholder);
  return [
    h("h3", {}, "Node", h("span", {}, `[${node.at.join(", ")}]`)),
    variantHint(editor.viewer.case?.variant, node.varied),
    textField("Name", node.name, rename, { readonly: node.imported }),
    h(
      "div",
      { class: "pair" },
      teamField(editor.state.teams, team, (other) => set({ team: (team = other) })),
      figure("value", "none"),
    ),
    h("div", { class: "ticks" }, MEANINGFUL_TAGS.map(tick)),
    textField("Other tags", tags.filter(isOwn).join(", "), retype),
    h("div", { class: "pair" }, figure("radius"), figure("importance", "1")),
    h("div", { class: "pair" }, figure("respawn"), figure("claim_time", "0")),
    deleteButton(editor),
  ];
}

/** While a variant is shown, says where a node's changes go. */
function variantHint(variant, varied) {
  if (!variant) return null;
  if (!varied.length) return hint(`Changes go to the map itself, not only to ${variant}.`);
  const keys = varied.map((key) => (key === "at" ? "place" : key)).join(", ");
  return hint(`${variant} sets its ${keys}, so changes to that go there.`);
}

/** A link's fields. `onChange` gets the keys that change, in which null takes a key away. */
function linkFields({ one_way, length, teams }, onChange) {
  const setLength = (other) => {
    teleport.querySelector("input").checked = other === 0;
    field.querySelector("input").value = other ?? "";
    onChange({ length: other });
  };
  const teleport = tickBox("Teleport", length === 0, (isOn) => setLength(isOn ? 0 : null));
  const field = numberField("Length", length, setLength, "the straight line");
  const setTeams = (text) => onChange({ teams: namesIn(text).length ? namesIn(text) : null });
  return [
    h("div", { class: "ticks" }, tickBox("One way", one_way, (isOn) => onChange({ one_way: isOn || null })), teleport),
    field,
    textField("Teams", teams?.join(", "), setTeams, { placeholder: "all" }),
  ];
}

function entryForm(editor, entry) {
  const { of, index, variant } = entry.key;
  const { selection, state } = editor;
  const set = (keys) => editor.do("set_entry", { entry: entry.key, keys }, { fromForm: selection });
  const form = (title, fields, advice) => [
    h("h3", {}, title, h("span", {}, `${of}[${index}]${variant ? ` of ${variant}` : ""}`)),
    fields,
    hint(advice),
    deleteButton(editor),
  ];
  if (of === "links") return form("Link", linkFields(entry, set), "Drag an end to another place or node.");
  const field = surfaceField("Surface", state.surfaces, entry.surface, (surface) => set({ surface }));
  return form("Area", field, "Drag a corner, a side or the middle. Double-click a corner to remove it.");
}

const USUAL_TEAMS = ["blue", "red", "green", "purple", "orange", "cyan", "yellow", "black"];

/** The team for a new node: for a base usually one that has none yet, and else one that is in play. */
function teamFor(kind, { nodes, teams }) {
  const playing = nodes.filter((node) => kindOf(node) === "base").map(({ team }) => team);
  const known = teams.map(({ name }) => name);
  // Where a team has several bases already, they are its spawn points.
  const isTeamWanted = playing.length < 2 || (kind === "base" && new Set(playing).size === playing.length);
  const names = isTeamWanted ? [...known, ...USUAL_TEAMS] : known;
  return names.find((name) => !playing.includes(name)) ?? playing.at(-1);
}
