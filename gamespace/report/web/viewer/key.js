// The key under the map. It explains only what is shown.

function drawKey(board, ...controls) {
  const { teams, layers, nodes, scene } = board;
  const entry = (sample, words) => h("span", { class: "entry" }, sample, words);
  const sample = (tag, attributes) =>
    svg("svg", { class: "sample", viewBox: "0 0 24 12" }, svg(tag, attributes));
  const patch = (colour) => sample("rect", { x: 6, width: 18, height: 12, rx: 3, fill: colour });
  const line = (stroke, dash) =>
    sample("path", { d: "M1 6H23", stroke, "stroke-width": 2.5, "stroke-dasharray": dash });
  const inPlay = (items) => teams.list.filter(({ name }) => items?.some((i) => i.team === name));

  const ofLinks = (bundles = []) => {
    const named = bundles.map((one) => [one.team ? `${one.team}'s ${one.key}` : one.key, one]);
    return [...new Map(named)].map(([words, { team, colour, dotted }]) =>
      entry(line(teams.colour(team, colour), dotted && "2 4"), words),
    );
  };
  const ofLayer = (layer) => [
    layer.note && h("span", { class: "note" }, `${layer.name}: ${layer.note}`),
    layer.scale && scaleKey(layer.scale),
    inPlay(layer.owners).map(({ name }) => entry(patch(teams.hatch(name)), `${name}: ${layer.title}`)),
    inPlay(layer.territories).map(({ name, colour }) =>
      entry(line(colour, teams.dash(name)), `${name}'s territory`),
    ),
    inPlay(layer.lines).map(({ name, colour }) =>
      entry(line(colour, teams.dash(name)), `${name}'s ${layer.style.key}`),
    ),
    !layer.stressed && layer.lines?.some(({ team }) => !team) && entry(line(layer.style.colour), layer.style.key),
    ofLinks(layer.links),
    [...(layer.lines ?? []), ...(layer.rings ?? [])].some(({ fault }) => fault) &&
      entry(line("var(--fault)"), "the fault"),
    layer.stressed?.length > 0 && entry(h("i", { class: "halo" }), "most responsible"),
  ];
  const kinds = Object.keys(SHAPES).filter((kind) => nodes.some((node) => kindOf(node) === kind));
  const mark = (kind) => {
    const owners = inPlay(nodes.filter((node) => kindOf(node) === kind)).map(({ name }) => name);
    const each = ["base", "objective", "defense"].includes(kind) && owners.length ? owners : [null];
    const words = kind === "base" ? `base of ${owners.join(", ")}` : kind;
    return entry(each.map((team) => teams.symbol(kind, team)), words);
  };
  const marks = kinds.map(mark);
  const surfaces = (scene?.storeys[board.storey].surfaces ?? []).map(({ name, colour, team }) =>
    entry(patch(colour ?? teams.colour(team)), name),
  );
  refill(
    byId("key"),
    h("div", {}, controls, layers.map(ofLayer)),
    h("div", { class: "quiet" }, marks, surfaces, ofLinks(scene?.links)),
  );
}

function scaleKey({ title, steps }) {
  const count = steps.length - 1;
  const swatch = (words, at) =>
    h("span", { style: at < count && `border-color:${heat(at, count)}` }, h("small", {}, words));
  return h("span", { class: "entry" }, h("span", { class: "scale" }, steps.map(swatch)), title);
}
