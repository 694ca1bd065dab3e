// Paints the floor and the layers over it, for one storey.

const CELL_TINTS = [0.1, 0.22, 0.16, 0.28, 0.05, 0.34];
const AREA_OPACITY = 0.55;
const THINNEST_WITH_HALO = 2; // pixels; thinner lines come in crowds, which halos would blur
const ELSEWHERE = { weight: 1.2, opacity: 0.45 }; // a line on another storey; links are the dotted ones

const ringsOf = ({ rings = [], missing = [], place }) => [...rings, ...missing, ...(place ? [place] : [])];

/** Clears one group of Leaflet's layers and draws into it. It collects the `labels` of what it draws. */
class Painter {
  constructor(board, group) {
    this.board = board;
    this.teams = board.teams;
    this.group = group.clearLayers();
    this.labels = [];
  }

  add(shape, pane, paths, style) {
    const points = paths.map((path) => path.map((xy) => this.board.toLatLng(xy)));
    const options = { pane, interactive: false, smoothFactor: 0.3, ...style };
    return points.length ? shape(points, options).addTo(this.group) : null;
  }

  area(pane, loops, fillColor, fillOpacity = 1, style = {}) {
    return this.add(L.polygon, pane, loops, { stroke: false, fillColor, fillOpacity, ...style });
  }

  stroke(pane, paths, color, weight, style = {}) {
    return this.add(L.polyline, pane, paths, { color, weight, ...style });
  }

  /** The walls are a mask over the shading, which therefore needs no clipping of its own. */
  scene({ box: [left, low, right, high], storeys, links, areas }) {
    const { floor, others, relief, surfaces } = storeys[this.board.storey];
    const far = right - left + high - low;
    const frame = [[left, low], [right, low], [right, high], [left, high]];
    const beyond = frame.map(([x, y]) => [x + (x > left ? far : -far), y + (y > low ? far : -far)]);
    this.area("floor", floor, "var(--floor)", 1, { className: "floor" });
    for (const { depth, loops } of relief) this.area("floor", loops, "var(--low_floor)", depth);
    this.area("walls", [beyond, ...floor], "var(--wall)", 1, { className: "walls" });
    this.area("walls", others, "var(--other_storey)", 1, { className: "others" });
    for (const { loops, colour, team, walkable } of surfaces) {
      const pane = walkable ? "floor" : "walls";
      this.area(pane, loops, colour ?? this.teams.colour(team), walkable ? 0.8 : 1, { className: "surface" });
    }
    for (const { loops, colour } of this.board.here(areas)) {
      this.area("walls", loops, colour, AREA_OPACITY, { stroke: true, color: colour, weight: 1.5, className: "area" });
    }
    this.board.here(links).forEach((bundle) => this.links(bundle));
  }

  links({ lines, arrows, dotted, team, colour: plain }) {
    const colour = this.teams.colour(team, plain);
    this.stroke("lines", lines, colour, dotted ? 2.5 : 1.6, { dashArray: dotted ? "1 6" : null, className: "link" });
    for (const [from, to] of arrows) {
      const [a, b] = [from, to].map((xy) => this.board.toLatLng(xy));
      const turn = `transform: rotate(${Math.atan2(a.lat - b.lat, b.lng - a.lng)}rad)`;
      const head = svg("path", { d: "M0 0-10-5-8 0-10 5Z", fill: colour });
      const html = svg("svg", { viewBox: "-12 -12 24 24", style: turn }, head);
      const arrow = L.divIcon({ className: "", html, iconSize: [24, 24] });
      L.marker(b, { icon: arrow, pane: "lines", ...INERT }).addTo(this.group);
    }
  }

  layer(layer) {
    const { board, teams } = this;
    for (const { loops, team, tint } of board.here(layer.cells)) {
      const opacity = CELL_TINTS[tint % CELL_TINTS.length];
      this.area("shading", loops, teams.colour(team, "var(--neutral_cell)"), opacity, { className: "cell" });
    }
    for (const { paths } of board.here(layer.borders)) {
      this.stroke("shading", paths, "var(--faint)", 0.7);
    }
    for (const { loops, step } of board.here(layer.bands)) {
      const colour = heat(step, layer.scale.steps.length - 1);
      const edge = { stroke: true, color: colour, weight: 0.7, className: "band" };
      this.area("shading", loops, colour, 1, edge);
    }
    for (const { loops, team } of board.here(layer.owners)) {
      this.area("shading", loops, teams.hatch(team), 1, { className: "owned" });
    }
    for (const { loops, team } of board.here(layer.territories)) {
      this.stroke("shading", loops, teams.colour(team), 2, { dashArray: teams.dash(team) });
    }
    board.here(ringsOf(layer)).forEach((ring) => this.ring(ring));
    board.here(layer.links).forEach((bundle) => this.links(bundle));
    this.lines(layer.lines ?? [], layer.style);
  }

  /** Solid lines go first, so that where two teams share a way, both show. */
  lines(lines, { colour: plain, width, most_labels } = {}) {
    const { teams } = this;
    const order = (line) => (line.fault ? teams.list.length : teams.indexOf(line.team));
    const weight = (line) => (line.fault ? 4 : width);
    const paths = (runs) => runs.map(({ points }) => points);
    for (const line of width < THINNEST_WITH_HALO ? [] : lines) {
      this.stroke("lines", paths(this.board.here(line.runs)), "var(--floor)", weight(line) + 2.5);
    }
    for (const line of [...lines].sort((a, b) => order(a) - order(b))) {
      const colour = teams.stroke(line, plain);
      const here = this.board.here(line.runs);
      const elsewhere = line.runs.filter((run) => !here.includes(run));
      this.stroke("lines", paths(elsewhere), colour, ELSEWHERE.weight, { ...ELSEWHERE, className: "far" });
      const style = { dashArray: line.fault ? null : teams.dash(line.team), className: "line" };
      this.stroke("lines", paths(here), colour, weight(line), style);
      if (line.label && here.length) {
        const spots = labelSpots(paths(here)).map((xy) => this.board.toLatLng(xy));
        const reach = most_labels ? 7 : 0; // such a layer's lines are short, so labels go beside them
        const isMinor = lines.indexOf(line) >= (most_labels ?? Infinity);
        this.labels.push({ spots, text: line.label, colour, rank: 0, reach, isMinor });
      }
    }
  }

  ring({ xy, radius, team, label, fault }) {
    const color = this.teams.stroke({ team, fault });
    const at = this.board.toLatLng(xy);
    const weight = fault || label || !radius ? 2.2 : 1;
    const style = { pane: "lines", interactive: false, color, weight, fillOpacity: 0.08 };
    const size = radius * this.board.scale;
    const shape = radius ? L.circle : L.circleMarker;
    shape(at, { ...style, radius: size || 11, className: "ring" }).addTo(this.group);
    const spots = [size, -size].map((rise) => L.latLng(at.lat + rise, at.lng));
    if (label) this.labels.push({ spots, text: label, colour: color, rank: -2, reach: size ? 0 : 11 });
  }
}

/** Some points along the longest of some paths, its middle first. */
function labelSpots(paths) {
  const measured = paths.map((path) => {
    const steps = path.slice(1).map(([x, y], at) => Math.hypot(x - path[at][0], y - path[at][1]));
    return { path, steps, length: steps.reduce((a, b) => a + b, 0) };
  });
  const { path, steps, length } = measured.reduce((a, b) => (b.length > a.length ? b : a));
  return [0.5, 0.35, 0.65, 0.2, 0.8].map((share) => {
    let [left, at] = [share * length, 0];
    while (at < steps.length - 1 && left > steps[at]) left -= steps[at++];
    const part = steps[at] ? left / steps[at] : 0;
    return path[at].map((start, axis) => start + part * (path[at + 1][axis] - start));
  });
}
