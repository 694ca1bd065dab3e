// The map itself: pan and zoom, the storey that is shown, and the nodes on it.

const PANES = ["image", "floor", "shading", "walls", "lines", "handles", "labels"];
const MOST_NAMES = 15; // the lesser nodes are named once zoomed in
const MOST_NAMES_WITH_CAUSE = 5; // while a cause is shown, besides the nodes that it names
// Zoom levels beyond that of the whole map.
const CLOSE_ZOOM = 0.9; // at which everything is labelled
const FAULT_ZOOM = [0.5, 1.2]; // for a fault: the least that is worth zooming to, and the most
const FAULT_PADDING = 56; // pixels, which leave room for labels
const ARROW_STEPS = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };

/** The Leaflet map. It fires "storey", "reframe" and "marker" when one changes or is added. */
class Board {
  constructor() {
    this.map = L.map("map", {
      crs: L.CRS.Simple,
      attributionControl: false,
      zoomControl: false,
      zoomSnap: 0,
      zoomDelta: 0.6,
      wheelPxPerZoomLevel: 90,
      minZoom: -2,
      maxZoom: 7,
    }).setView([0, 0], 0);
    PANES.forEach((name, at) => (this.map.createPane(name).style.zIndex = 410 + 10 * at));
    L.control.zoom({ position: "bottomright" }).addTo(this.map);
    const fit = h("a", { href: "#", role: "button", title: "Show the whole map" });
    L.DomEvent.on(fit, "click", L.DomEvent.stop).on(fit, "click", () => this.fit());
    fit.append(icon("M4 8V4h4M12 4h4v4M16 12v4h-4M8 16H4v-4"));
    document.querySelector(".leaflet-control-zoom").append(fit);

    this.teams = new Teams();
    this.labels = new Labels(this.map);
    this.floorGroup = L.layerGroup().addTo(this.map);
    this.layerGroup = L.layerGroup().addTo(this.map);
    this.markers = new Map();
    Object.assign(this, { scene: null, storey: 0, nodes: [], layers: [], selected: null });
    this.margins = { paddingTopLeft: [16, 16], paddingBottomRight: [16, 16] };
    this.map.on("zoomend", () => this.scene && this.drawLabels());
    this.map.on("dragstart", () => (this.fittedZoom = null));
    new ResizeObserver(() => {
      const wasWhole = this.fittedZoom === this.map.getZoom();
      this.map.invalidateSize();
      if (wasWhole) this.fit();
    }).observe(byId("map"));
  }

  toLatLng([x, y]) {
    const [across, up] = this.signs.map((sign) => sign * this.scale);
    return L.latLng((y - this.centre[1]) * up, (x - this.centre[0]) * across);
  }

  toPoint({ lat, lng }) {
    return [lng, lat].map((far, axis) => this.centre[axis] + (far * this.signs[axis]) / this.scale);
  }

  /** The distance between two of Leaflet's points on the screen, in pixels. */
  pixelsBetween(a, b) {
    return this.map.latLngToContainerPoint(a).distanceTo(this.map.latLngToContainerPoint(b));
  }

  bounds([left, low, right, high]) {
    return L.latLngBounds(this.toLatLng([left, low]), this.toLatLng([right, high]));
  }

  fit() {
    if (!this.scene) return;
    this.map.fitBounds(this.bounds(this.scene.box), { ...this.margins, animate: false });
    this.fittedZoom = this.wholeZoom = this.map.getZoom();
  }

  /** Brings what a check or a cause draws into view, on the storey of what is most responsible. */
  showFault() {
    const layer = this.layers.find(({ stressed }) => stressed);
    if (!layer) return;
    const nodes = layer.named.flatMap((name) => this.markers.get(name)?.node ?? []);
    const all = [...layer.rings, ...(layer.missing ?? []), ...layer.lines];
    const faults = all.filter(({ fault }) => fault);
    const shapes = layer.place ? [layer.place] : [...faults, ...all];
    const spots = [...nodes, ...shapes.flatMap(spotsOf)];
    const storey = (layer.place ?? spots[0])?.storey ?? this.storey;
    if (storey !== this.storey) this.setStorey(storey);
    this.fit();
    const isShaded = layer.owners || layer.bands;
    if (!spots.length || (isShaded && !layer.place && !faults.length)) return;
    const bounds = L.latLngBounds(spots.map(({ xy }) => this.toLatLng(xy)));
    const padded = (margin) => L.point(margin).add([FAULT_PADDING, FAULT_PADDING]);
    const [before, after] = [this.margins.paddingTopLeft, this.margins.paddingBottomRight].map(padded);
    const [least, most] = FAULT_ZOOM.map((more) => this.wholeZoom + more);
    if (this.map.getBoundsZoom(bounds, false, before.add(after)) < least) return;
    this.map.fitBounds(bounds, { paddingTopLeft: before, paddingBottomRight: after, maxZoom: most, animate: false });
  }

  setScene(scene) {
    const before = this.scene;
    this.scene = scene;
    const isReframed = !before || !same(scene.signs, this.signs) || !isNear(scene.box, this.frame);
    if (isReframed) {
      const [left, low, right, high] = (this.frame = scene.box);
      this.centre = [(left + right) / 2, (low + high) / 2];
      this.scale = 512 / Math.max(right - left, high - low);
      this.signs = scene.signs;
      this.fit();
    }
    if (isReframed || !["storeys", "links", "teams", "areas"].every((part) => same(before[part], scene[part]))) {
      this.setStorey(Math.min(this.storey, scene.storeys.length - 1));
    }
    if (before && isReframed) this.map.fire("reframe");
  }

  setStorey(storey) {
    this.storey = storey;
    const { storeys } = this.scene;
    const button = ({ name }, at) => toggle(sentence(name), at === storey, () => this.setStorey(at));
    refill(byId("storeys"), storeys.map(button).reverse());
    byId("storeys").hidden = storeys.length < 2;
    new Painter(this, this.floorGroup).scene(this.scene);
    this.setLayers(this.layers);
    this.map.fire("storey");
  }

  setLayers(layers) {
    this.layers = layers;
    if (!this.scene) return;
    this.painter = new Painter(this, this.layerGroup);
    layers.forEach((layer) => this.painter.layer(layer));
    this.setNodes(this.nodes);
  }

  /** Markers last from one drawing to the next, so that a drag is never cut short. */
  setNodes(nodes) {
    this.nodes = nodes;
    if (!this.scene) return;
    const stressed = this.stressed();
    const gone = new Map(this.markers);
    const spots = new Map();
    for (const { xy } of nodes) spots.set(`${xy}`, (spots.get(`${xy}`) ?? 0) + 1);
    for (const node of nodes) {
      const marker = this.markers.get(node.name) ?? this.addMarker(node);
      gone.delete(node.name);
      marker.node = node;
      if (!marker.isHeld) marker.setLatLng(this.toLatLng(node.xy));
      const element = marker.getElement();
      const look = [kindOf(node), node.team, this.teams.colour(node.team), this.teams.indexOf(node.team)];
      if (!same(look, marker.look)) fill(element, this.teams.symbol(...(marker.look = look)));
      // Where nodes share a spot the smaller mark is on top, and leaves the larger's rim to click.
      marker.setZIndexOffset(kindOf(node) === "objective" ? 0 : -SHAPES[kindOf(node)].reach);
      element.classList.toggle("shared", spots.get(`${node.xy}`) > 1);
      element.classList.toggle("elsewhere", !this.isHere(node));
      element.classList.toggle("stressed", stressed.includes(node.name));
      element.classList.toggle("selected", node.name === this.selected);
    }
    for (const [name, marker] of gone) {
      marker.remove();
      this.markers.delete(name);
    }
    this.setTabStop();
    this.drawLabels();
  }

  addMarker({ name, xy }) {
    const mark = L.divIcon({ className: "mark", iconSize: [24, 24] });
    const marker = L.marker(this.toLatLng(xy), { icon: mark, riseOnHover: true, riseOffset: 1 }).addTo(this.map);
    marker.bindTooltip(() => tooltipOf(marker.node), { direction: "top", offset: [0, -10], opacity: 1 });
    marker.getElement().setAttribute("aria-label", name);
    marker.getElement().addEventListener("focus", () => this.setTabStop(marker));
    marker.on("keydown", ({ originalEvent }) => this.stepFocus(marker, originalEvent));
    this.markers.set(name, marker);
    this.map.fire("marker", { marker });
    return marker;
  }

  markersHere() {
    return [...this.markers.values()].filter(({ node }) => this.isHere(node));
  }

  /** All the nodes together are one stop for the Tab key. The arrow keys go from one to the next. */
  setTabStop(wanted = this.tabStop) {
    const here = this.markersHere();
    this.tabStop = here.includes(wanted) ? wanted : here[0];
    for (const marker of this.markers.values()) marker.getElement().tabIndex = marker === this.tabStop ? 0 : -1;
  }

  stepFocus(marker, event) {
    if (!(event.key in ARROW_STEPS)) return;
    L.DomEvent.stop(event);
    const here = this.markersHere();
    here.at((here.indexOf(marker) + ARROW_STEPS[event.key]) % here.length).getElement().focus();
  }

  isHere({ storey }) {
    return (storey ?? this.storey) === this.storey;
  }

  /** Those of some things that are on the storey that is shown. */
  here(items) {
    return (items ?? []).filter((item) => this.isHere(item));
  }

  stressed() {
    return this.layers.flatMap((layer) => layer.stressed ?? []);
  }

  drawLabels() {
    const named = new Set([this.selected, ...this.layers.flatMap((layer) => layer.named ?? [])]);
    const isCause = this.layers.some((layer) => layer.stressed);
    const isClose = this.map.getZoom() > this.wholeZoom + CLOSE_ZOOM;
    const labels = (this.painter?.labels ?? []).filter(({ isMinor }) => isClose || !isMinor);
    const shown = this.nodes.filter((node) => this.isHere(node) || named.has(node.name));
    // Nodes of equal rank are all named or none is, so as to favour no team.
    const tooMinor = shown.map(rankOf).sort((a, b) => a - b)[isCause ? MOST_NAMES_WITH_CAUSE : MOST_NAMES] ?? Infinity;
    const marks = shown.map((node) => {
      const [at, { reach }] = [this.toLatLng(node.xy), SHAPES[kindOf(node)]];
      const text = this.isHere(node) ? node.name : `${node.name} (${this.scene.storeys[node.storey]?.name})`;
      const label = { spots: [at], text, rank: rankOf(node), reach };
      if (named.has(node.name)) labels.push({ ...label, rank: -1, reach: 13, isRequired: true });
      else if (isClose || label.rank < tooMinor) labels.push(label);
      return { at, reach };
    });
    this.labels.set(labels, marks);
  }
}

/** The points of a line, or the corners of the box round a ring, each with its storey. */
function spotsOf({ runs, xy, radius, storey }) {
  if (runs) return runs.flatMap((run) => run.points.map((point) => ({ xy: point, storey: run.storey })));
  return [-radius, radius].map((far) => ({ xy: xy.map((middle) => middle + far), storey }));
}

/** Whether two boxes are so alike that one view suits both. */
function isNear(box, [left, low, right, high]) {
  const slack = 0.2 * Math.max(right - left, high - low);
  return [left, low, right, high].every((edge, at) => Math.abs(edge - box[at]) <= slack);
}

/** How soon a node is named: by its kind, and then by its value. */
function rankOf(node) {
  return Object.keys(SHAPES).indexOf(kindOf(node)) + 1 / (2 + Math.max(node.value ?? 0, 0));
}

function tooltipOf({ name, team, tags = [], value }) {
  const facts = [team, ...tags, value && `value ${value}`].filter(Boolean).join(" · ");
  return h("div", {}, h("b", {}, name), facts && h("div", {}, facts));
}
