// The key under the map. It names all that is drawn on the storey that is shown, and nothing else.

const MOST_TEAMS_KEYED = 4; // beyond this, one entry stands for every team's

const keyEntry = (sample, words) => h("span", { class: "entry" }, sample, words);
const keySample = (tag, attributes) =>
  svg("svg", { class: "sample", viewBox: "0 0 30 12", "aria-hidden": true }, svg(tag, attributes));
const patchSample = (fill, opacity) => keySample("rect", { x: 12, width: 18, height: 12, rx: 3, fill, opacity });
const lineSample = (stroke, dash, { weight = 2.5, opacity, d = "M1 6H29" } = {}) =>
  keySample("path", { d, stroke, opacity, "stroke-width": weight, "stroke-dasharray": dash });
const ringSample = (stroke) => keySample("circle", { cx: 24, cy: 6, r: 5, stroke, fill: "none", "stroke-width": 1.6 });

/** Writes the key for what a board shows now. */
class Key {
  constructor(board) {
    Object.assign(this, { board, teams: board.teams });
  }

  draw(...controls) {
    const { layers, scene } = this.board;
    refill(
      byId("key"),
      h("div", {}, controls, layers.map((layer) => this.ofLayer(layer))),
      h("div", { class: "quiet" }, this.ofNodes(), scene && [this.ofFloor(scene), this.ofLinks(scene.links)]),
    );
  }

  /** One entry for each kind of thing and each team, such as "blue's exit". */
  byTeam(items, kindOfItem, sample, joint = "'s") {
    const teams = new Set(items.map(({ team }) => team).filter(Boolean));
    const words = (item) => {
      const { team, fault } = item;
      const kind = kindOfItem(item);
      if (fault) return `${kind} (the fault)`;
      if (!team) return kind;
      return teams.size > MOST_TEAMS_KEYED ? `${kind}, in its team's colour` : `${team}${joint} ${kind}`;
    };
    const inOrder = [...items].sort((a, b) => this.teams.indexOf(a.team) - this.teams.indexOf(b.team));
    return [...new Map(inOrder.map((item) => [words(item), item]))].map(([text, item]) => keyEntry(sample(item), text));
  }

  ofLayer(layer) {
    const { board, teams } = this;
    const { style, lines = [] } = layer;
    const lineOf = (line) => lineSample(teams.stroke(line, style.colour), line.fault ? null : teams.dash(line.team));
    const kindOfLine = ({ key }) => key || style.key;
    const linesHere = lines.filter(({ runs }) => board.here(runs).length);
    const elsewhere = lines.find(({ runs }) => board.here(runs).length < runs.length);
    const farEntry = (line) =>
      keyEntry(lineSample(teams.stroke(line, style.colour), null, ELSEWHERE), `${kindOfLine(line)} on another storey`);
    const cell = "cell: the floor nearest to a node, tinted by its team";
    return [
      layer.note && h("span", { class: "note" }, `${layer.name}: ${layer.note}`),
      layer.scale && scaleKey(layer.scale),
      board.here(layer.cells).length > 0 && keyEntry(patchSample("var(--neutral_cell)", 0.35), cell),
      this.byTeam(board.here(layer.owners), () => layer.title, ({ team }) => patchSample(teams.hatch(team)), ":"),
      this.byTeam(board.here(layer.territories), () => "territory", lineOf),
      this.byTeam(linesHere, kindOfLine, lineOf),
      elsewhere && farEntry(elsewhere),
      this.byTeam(board.here(ringsOf(layer)), ({ key }) => key, (ring) => ringSample(teams.stroke(ring))),
      this.ofLinks(layer.links),
      layer.stressed?.length > 0 && keyEntry(h("i", { class: "halo" }), "most responsible"),
    ];
  }

  /** Links that were placed are dotted. Those that were found hatch the wall or gap that they cross. */
  ofLinks(bundles) {
    const hatch = { weight: 1.6, d: "M12 1V11M17 1V11M22 1V11M27 1V11" };
    const sample = ({ team, colour: plain, dotted }) => {
      const colour = this.teams.colour(team, plain);
      return dotted ? lineSample(colour, "2 4") : lineSample(colour, null, hatch);
    };
    return this.byTeam(this.board.here(bundles), ({ key }) => key, sample);
  }

  ofNodes() {
    const { teams } = this;
    const { nodes } = this.board;
    const entry = (kind) => {
      const own = nodes.filter((node) => kindOf(node) === kind);
      const owners = teams.list.map(({ name }) => name).filter((name) => own.some(({ team }) => team === name));
      const few = owners.slice(0, MOST_TEAMS_KEYED);
      const shown = own.some(({ team }) => !team) ? [null, ...few] : few;
      const symbols = shown.map((team) => teams.symbol(kind, team));
      const whose = few.length < owners.length ? "a team" : few.join(", ");
      return own.length > 0 && keyEntry(symbols, kind === "base" && whose ? `base of ${whose}` : kind);
    };
    const far = nodes.find((node) => !this.board.isHere(node));
    const faint = far && h("span", { class: "faint" }, teams.symbol(kindOf(far), far.team));
    return [Object.keys(SHAPES).map(entry), faint && keyEntry(faint, "node on another storey")];
  }

  ofFloor({ storeys, areas }) {
    const { surfaces, others, relief } = storeys[this.board.storey];
    return [
      this.byTeam(this.board.here(areas), ({ key }) => key, ({ colour }) => patchSample(colour, AREA_OPACITY)),
      keyEntry(patchSample("var(--wall)"), "wall"),
      others.length > 0 && keyEntry(patchSample("var(--other_storey)"), "another storey"),
      relief.length > 0 && keyEntry(patchSample("var(--low_floor)"), "lower ground"),
      surfaces.map(({ name, colour, team }) => keyEntry(patchSample(colour ?? this.teams.colour(team)), name)),
    ];
  }
}

function scaleKey({ title, steps }) {
  const count = steps.length - 1;
  const swatch = (words, at) =>
    h("span", { style: at < count && `border-color:${heat(at, count)}` }, h("small", {}, words));
  return h("span", { class: "entry" }, h("span", { class: "scale" }, steps.map(swatch)), title);
}
