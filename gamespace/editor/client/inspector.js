// The forms for what is selected: a node, a link or an area.

const MEANINGFUL_TAGS = ["base", "spawn", "objective", "front", "defense"];

function nodeForm(editor, node) {
  // The form outlasts its edits, and a rename may still be on its way.
  let { name, tags, team } = node;
  const edit = (what, parts) => editor.do(what, () => ({ name, ...parts }), { fromForm: true });
  const set = (keys) => edit("set_node", { keys });
  const rename = async (to) => {
    if (to === name) return;
    const given = () => ({ name, to });
    const renamed = (state) => (editor.selection = { node: (name = state.node) });
    await editor.do("rename_node", given, { fromForm: true, then: renamed });
  };
  const retag = (others) => set({ tags: (tags = others).length ? tags : null });
  const tick = (tag) =>
    tickBox(sentence(tag), tags.includes(tag), (isOn) => {
      const others = tags.filter((other) => other !== tag);
      if (!(isOn && tag === "base" && !team)) return retag(isOn ? [...others, tag] : others);
      // A base needs a team.
      const keys = { tags: [...others, tag], team: teamFor("base", editor.state) };
      return editor.do("set_node", () => ({ name, keys }));
    });
  const isOwn = (tag) => !MEANINGFUL_TAGS.includes(tag);
  const retype = (text) => {
    const own = text.split(",").map((tag) => tag.trim());
    retag([...tags.filter((tag) => !isOwn(tag)), ...own.filter(Boolean)]);
  };
  const figure = (key, placeholder) =>
    numberField(titleOf(key), node[key], (value) => set({ [key]: value }), placeholder);
  return [
    h("h3", {}, "Node", h("span", {}, `[${node.at.join(", ")}]`)),
    textField("Name", name, rename, { readonly: node.imported }),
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
    action("Delete", () => editor.deleteSelected(), "danger"),
  ];
}

function entryForm(editor, of, entry) {
  const set = (keys) => editor.do("set_entry", { of, index: entry.index, keys }, { fromForm: true });
  const fields = {
    links: () => [
      tickBox("One way", entry.one_way, (isOn) => set({ one_way: isOn || null })),
      numberField("Length", entry.length, (length) => set({ length }), "the straight line"),
    ],
    areas: () =>
      surfaceField("Surface", editor.state.surfaces, entry.surface, (surface) => set({ surface })),
  };
  return [
    h("h3", {}, of === "links" ? "Link" : "Area", h("span", {}, `${of}[${entry.index}]`)),
    fields[of](),
    action("Delete", () => editor.deleteSelected(), "danger"),
  ];
}

const USUAL_TEAMS = ["blue", "red", "green", "purple", "orange", "cyan", "yellow", "black"];

/** A further base is most often a further team's. Anything else goes to a team in play. */
function teamFor(kind, { nodes, teams }) {
  const playing = nodes.filter((node) => kindOf(node) === "base").map(({ team }) => team);
  const known = teams.map(({ name }) => name);
  // Where a team has several bases already, they are its spawn points.
  const isTeamWanted = playing.length < 2 || (kind === "base" && new Set(playing).size === playing.length);
  const names = isTeamWanted ? [...known, ...USUAL_TEAMS] : known;
  return names.find((name) => !playing.includes(name)) ?? playing[playing.length - 1];
}
