// How teams and nodes look. Besides a colour, a team has a dash and a hatch of its own.

const DASHES = [null, "7 6", "17 7", "12 6 1 6"];
const HATCHES = [null, 45, -45, 0, 90];
const HEAT = ["#fdf6e0", "#fde3a0", "#f9b65e", "#ee7c47", "#cf4a55", "#96306b"];

// Each kind of node, the most important first. `reach` is its mark's radius, in pixels.
const SHAPES = {
  base: { path: "M-6-9H6q3 0 3 3V6q0 3-3 3H-6q-3 0-3-3V-6q0-3 3-3Z", reach: 10 },
  objective: { path: "M-7 10V-10H-4.5L10-4-4.5 2V10Z", reach: 10 },
  spawn: { path: "M-5.5 8H5.5L1.9-.9A3.8 3.8 0 1 0-1.9-.9Z", reach: 8 },
  front: { path: "M-4-7 0-3 4-7 7-4 3 0 7 4 4 7 0 3-4 7-7 4-3 0-7-4Z", reach: 8 },
  resource: { path: "M0-7 7 0 0 7-7 0Z", reach: 7 },
  defense: { path: "M0-6.5 6.5 5H-6.5Z", reach: 6 },
  node: { path: "M-3 0a3 3 0 1 0 6 0a3 3 0 1 0-6 0", reach: 3 },
};

function kindOf(node) {
  const has = (tag) => (node.tags ?? []).includes(tag);
  if (has("base")) return "base";
  if (has("objective")) return "objective";
  if (has("spawn")) return "spawn";
  if (has("front")) return "front";
  if (node.value > 0) return "resource";
  return has("defense") ? "defense" : "node";
}

/** The letter or digit that tells a team from the others: B for "blue" and "team_b", 2 for "side2". */
const initialOf = (team) => (team.match(/\d$/)?.[0] ?? [...team.replace(/^team[ _-]*(?=.)/i, "")][0]).toUpperCase();

/** A colour of a scale that darkens steadily, so that it reads in grey too. */
function heat(step, count) {
  const at = (step / Math.max(count - 1, 1)) * (HEAT.length - 1);
  const [low, high] = [HEAT[Math.floor(at)], HEAT[Math.ceil(at)]];
  const channel = (colour, start) => parseInt(colour.slice(start, start + 2), 16);
  const mixed = [1, 3, 5].map((i) => channel(low, i) * (1 - (at % 1)) + channel(high, i) * (at % 1));
  return `rgb(${mixed.map(Math.round)})`;
}

/** The map's teams in their order, which decides each one's dash, hatch and pip. */
class Teams {
  constructor() {
    this.list = [];
    this.patterns = svg("defs");
    document.body.append(svg("svg", { class: "patterns", "aria-hidden": true }, this.patterns));
  }

  set(list) {
    this.list = list;
    const pattern = ({ colour }, at) => {
      const angle = HATCHES[at % HATCHES.length];
      const tile = { width: 7, height: 7 };
      const tilt = { patternUnits: "userSpaceOnUse", patternTransform: `rotate(${angle ?? 0})` };
      return svg(
        "pattern",
        { id: `hatch${at}`, ...tile, ...tilt },
        svg("rect", { ...tile, fill: colour, opacity: angle === null ? 0.3 : 0.18 }),
        angle !== null && svg("rect", { ...tile, width: 1.5, fill: colour, opacity: 0.45 }),
      );
    };
    fill(this.patterns, list.map(pattern));
  }

  indexOf(team) {
    return this.list.findIndex(({ name }) => name === team);
  }

  colour(team, otherwise = "var(--ink)") {
    return this.list[this.indexOf(team)]?.colour ?? otherwise;
  }

  /** The colour of a line or a ring, in which a fault stands out from every team. */
  stroke({ team, fault }, otherwise) {
    return fault ? "var(--fault)" : this.colour(team, otherwise);
  }

  dash(team) {
    return DASHES[this.indexOf(team) % DASHES.length] ?? null;
  }

  hatch(team) {
    return `url(#hatch${this.indexOf(team)})`;
  }

  /** A node's mark. A base bears its team's number or initial. Every other team's marks have a pip. */
  symbol(kind, team) {
    const hasPip = this.indexOf(team) % 2 === 1 && !["base", "node"].includes(kind);
    const plain = { resource: "var(--resource)", node: "var(--faint)" }[kind] ?? "white";
    return svg(
      "svg",
      { class: `symbol ${kind}`, viewBox: "-12 -12 24 24", "aria-hidden": true },
      svg("path", { d: SHAPES[kind].path, fill: this.colour(team, plain) }),
      kind === "base" && team && svg("text", { y: 4 }, initialOf(team)),
      hasPip && svg("circle", { r: 1.7, cy: { defense: 1, objective: -4 }[kind] ?? 0, fill: "white" }),
    );
  }
}
