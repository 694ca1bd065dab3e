// The tools. Each says what a click on the map does, and what its panel holds.
// A click is {x, y, storey}, with the name of a `node` if it was on one.
// A tool that `closes` draws a polygon, and `follow` is called whenever the map or the case has changed.

const CORNER_REACH = 5; // pixels: a click so near a polygon's first or last corner finishes it

const spotOf = ({ x, y, storey }) => ({ x, y, storey });
const endOf = (click) => click.node ?? spotOf(click);

function makeTools(editor) {
  const { board } = editor;

  const select = {
    title: "Select",
    key: "v",
    path: "M5 3l11 7-5 1.5L8.5 17z",
    dragsNodes: true,
    click: ({ node }) => editor.select(node === undefined ? null : { node }),
    panel() {
      const { selection } = editor;
      const chosen = editor.selected();
      if (!chosen) return null;
      return selection.entry ? entryForm(editor, chosen) : nodeForm(editor, chosen);
    },
  };

  const addNode = {
    title: "Add nodes",
    key: "n",
    path: "M10 17.5s5.5-4.8 5.5-9a5.5 5.5 0 0 0-11 0c0 4.2 5.5 9 5.5 9zM10 6.3v4.4M7.8 8.5h4.4",
    dragsNodes: true,
    kind: "base",
    value: 1,
    team: null,
    owner: () => addNode.team ?? (addNode.kind === "objective" ? null : teamFor(addNode.kind, editor.state)),
    click(click) {
      if (click.node !== undefined) return editor.select({ node: click.node });
      const { kind, value, team: typed } = addNode;
      if (kind === "base") addNode.team = null;
      const entry = () => {
        const team = typed ?? teamFor(kind, editor.server.state);
        const owned = { team, tags: [kind] };
        const tagged = { tags: [kind] };
        const objective = typed ? owned : tagged;
        const keys = { base: owned, defense: owned, objective, spawn: tagged, front: tagged, resource: { value } }[kind];
        return { stem: keys === owned ? `${team}_${kind}` : kind, at: spotOf(click), keys: keys ?? {} };
      };
      // Until the analysis has placed it, it is on the storey where it was clicked.
      return editor.do("add_node", entry, { then: ({ node }) => editor.storeys.set(node, click.storey) });
    },
    panel() {
      const choice = (kind) =>
        toggle([board.teams.symbol(kind), sentence(kind)], kind === addNode.kind, () => {
          addNode.kind = kind;
          editor.drawPanel();
        });
      return [
        h("div", { class: "kinds" }, ["base", "spawn", "objective", "resource", "front", "defense", "node"].map(choice)),
        ["base", "objective", "defense"].includes(addNode.kind) &&
          teamField(editor.state.teams, addNode.owner(), (team) => (addNode.team = team)),
        addNode.kind === "resource" && numberField("Value", addNode.value, (n) => (addNode.value = n)),
        hint("Click the floor to place one."),
      ];
    },
  };

  const wall = {
    title: "Draw walls",
    key: "w",
    path: "M3 4.5h14v11H3zM3 8.2h14M3 11.8h14M10 4.5v3.7M6.5 8.2v3.6M13.5 8.2v3.6M10 11.8v3.7",
    surface: "wall",
    closes: true,
    click(click) {
      const { clicks } = editor;
      const latLngOf = ({ x, y }) => board.toLatLng([x, y]);
      const isOn = (other) => other && board.pixelsBetween(latLngOf(other), latLngOf(click)) < CORNER_REACH;
      if (isOn(clicks[0]) || isOn(clicks.at(-1))) wall.finish();
      else editor.setClicks([...clicks, click]);
    },
    finish() {
      if (editor.clicks.length < 3) return;
      editor.do("add_area", { corners: editor.clicks.map(spotOf), surface: wall.surface });
      editor.setClicks([]);
    },
    panel: () => [
      surfaceField("Paint with", editor.state.surfaces, wall.surface, (name) => (wall.surface = name)),
      hint("Click each corner, then the first again or Enter. Paint with floor to open a way."),
    ],
  };

  const link = {
    title: "Draw links",
    key: "l",
    path: "M3 15a2 2 0 1 0 4 0 2 2 0 0 0-4 0zM13 5a2 2 0 1 0 4 0 2 2 0 0 0-4 0zM6.5 13.5l2.3-2.3M11.2 8.8l2.3-2.3",
    keys: {},
    click(click) {
      const [first] = editor.clicks;
      editor.setClicks(first ? [] : [click]);
      if (!first || same(endOf(first), endOf(click))) return;
      editor.do("add_link", { ends: [first, click].map(endOf), keys: { ...link.keys } });
    },
    panel: () => [
      linkFields(link.keys, (keys) => Object.assign(link.keys, keys)),
      hint("A ladder, drop or teleport. Click its start and its end: places or nodes."),
    ],
  };

  const colours = {
    title: "Pick colours",
    key: "c",
    path: "M10.5 5.5l4 4M12 7l-7.5 7.5-1 2.5 2.5-1L13.5 8.5M11.5 6.5l3-3a1.5 1.5 0 0 1 2 2l-3 3",
    surface: "floor",
    showsImage: true,
    click: (click) => editor.do("pick_colour", { at: spotOf(click), surface: colours.surface }),
    panel() {
      const row = ([colour, surface]) => {
        const swatch = h("i");
        swatch.style.backgroundColor = `#${colour.replace("#", "")}`;
        const onclick = () => editor.do("drop_colour", { colour });
        const drop = h("button", { type: "button", "aria-label": `Remove ${colour}`, onclick }, "×");
        return h("li", {}, swatch, h("span", {}, surface), h("code", {}, colour), drop);
      };
      const choose = (name) => (colours.surface = name);
      return [
        surfaceField("The colour is", editor.state.surfaces, colours.surface, choose),
        hint("Click the image where it is wrong. Walls are dimmed, and each pixel follows the nearest colour."),
        editor.state.colours.length > 0 && h("ul", { class: "colours" }, editor.state.colours.map(row)),
      ];
    },
  };

  const measure = {
    title: "Measure a walk",
    key: "m",
    path: "M2.5 13.5l11-11 4 4-11 11zM5.5 10.5l2 2M8 8l1.5 1.5M10.5 5.5l2 2",
    team: null,
    walk: null,
    click(click) {
      editor.setClicks(editor.clicks.length === 1 ? [...editor.clicks, click] : [click]);
      measure.follow();
    },
    async follow() {
      const { clicks, state, viewer } = editor;
      const asked = (measure.asked = { ends: clicks.map(endOf), team: measure.team });
      const failed = ({ stale, message }) => (stale ? null : { words: "No walk", detail: message });
      measure.walk = null;
      editor.drawPanel();
      const walk = clicks.length === 2 && (await editor.server.ask("walk", viewer.case, asked).catch(failed));
      if (asked !== measure.asked || clicks !== editor.clicks || state.revision !== editor.state.revision) return;
      measure.walk = walk;
      editor.drawSketch();
      editor.drawPanel();
    },
    panel() {
      const teams = [[null, "a base at an end"], ...editor.state.teams.map(({ name }) => [name, name])];
      const choose = (team) => {
        measure.team = team;
        measure.follow();
      };
      const walk = editor.clicks.length === 2 && measure.walk;
      return [
        walk && h("output", {}, h("b", {}, walk.words), " ", walk.detail),
        teams.length > 1 && chooser("With the gates and links of", teams, measure.team, choose),
        hint(editor.clicks.length === 2 && !walk ? "Measuring…" : "Click two places or nodes."),
      ];
    },
  };

  return [select, addNode, wall, link, editor.state.is_image && colours, measure, scaleTool(editor)].filter(Boolean);
}
