// The map itself: pan and zoom, the storey that is shown, and the nodes on it.

const PANES = ["image", "floor", "shading", "walls", "lines", "handles", "labels"];
const MOST_NAMES = 15; // the lesser nodes are named once zoomed in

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
    this.ground = L.layerGroup().addTo(this.map);
    this.over = L.layerGroup().addTo(this.map);
    this.markers = new Map();
    Object.assign(this, { scene: null, storey: 0, nodes: [], layers: [], selected: null });
    this.margins = { paddingTopLeft: [16, 16], paddingBottomRight: [16, 16] };
    this.map.on("zoomend", () => this.scene && this.drawLabels());
    this.map.on("dragstart", () => (this.fitted = null));
    new ResizeObserver(() => {
      const wasWhole = this.fitted === this.map.getZoom();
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

  bounds([left, low, right, high]) {
    return L.latLngBounds(this.toLatLng([left, low]), this.toLatLng([right, high]));
  }

  fit() {
    if (!this.scene) return;
    this.map.fitBounds(this.bounds(this.scene.box), { ...this.margins, animate: false });
    this.fitted = this.wholeZoom = this.map.getZoom();
  }

  setScene(scene) {
    const before = this.scene;
    this.scene = scene;
    if (!before) {
      const [left, low, right, high] = scene.box;
      this.centre = [(left + right) / 2, (low + high) / 2];
      this.scale = 512 / Math.max(right - left, high - low);
      this.signs = scene.signs;
      this.fit();
    }
    if (!["storeys", "links", "teams"].every((part) => same(before?.[part], scene[part]))) {
      this.setStorey(Math.min(this.storey, scene.storeys.length - 1));
    }
  }

  setStorey(storey) {
    this.storey = storey;
    const { storeys } = this.scene;
    const button = ({ name }, at) => toggle(sentence(name), at === storey, () => this.setStorey(at));
    refill(byId("storeys"), storeys.map(button).reverse());
    byId("storeys").hidden = storeys.length < 2;
    const painter = new Painter(this, this.ground);
    painter.scene(this.scene);
    this.setLayers(this.layers);
    this.map.fire("storey");
  }

  setLayers(layers) {
    this.layers = layers;
    if (!this.scene) return;
    this.painter = new Painter(this, this.over);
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
      const look = [kindOf(node), node.team, this.teams.colour(node.team), this.teams.place(node.team)];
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
    this.drawLabels();
  }

  addMarker({ name, xy }) {
    const mark = L.divIcon({ className: "mark", iconSize: [24, 24] });
    const marker = L.marker(this.toLatLng(xy), { icon: mark, riseOnHover: true, riseOffset: 1 }).addTo(this.map);
    marker.bindTooltip(() => about(marker.node), { direction: "top", offset: [0, -10], opacity: 1 });
    marker.getElement().setAttribute("aria-label", name);
    this.markers.set(name, marker);
    this.map.fire("marker", { marker });
    return marker;
  }

  isHere({ storey }) {
    return (storey ?? this.storey) === this.storey;
  }

  stressed() {
    return this.layers.flatMap((layer) => layer.stressed ?? []);
  }

  drawLabels() {
    const stressed = this.stressed();
    const isCause = this.layers.some((layer) => layer.stressed);
    const isClose = this.map.getZoom() > this.wholeZoom + 0.9;
    const labels = (this.painter?.labels ?? []).filter(({ isMinor }) => isClose || !isMinor);
    const here = this.nodes.filter((node) => this.isHere(node));
    // Equals are named all or none, so as to favour no team.
    const tooMinor = here.map(rankOf).sort((a, b) => a - b)[isCause ? 5 : MOST_NAMES] ?? Infinity;
    const marks = here.map((node) => {
      const [at, { reach }] = [this.toLatLng(node.xy), SHAPES[kindOf(node)]];
      const label = { spots: [at], text: node.name, rank: rankOf(node), reach };
      if (stressed.includes(node.name) || node.name === this.selected) {
        labels.push({ ...label, rank: -1, reach: 13 });
      } else if (isClose || label.rank < tooMinor) labels.push(label);
      return { at, reach };
    });
    this.labels.set(labels, marks);
  }
}

/** How soon a node is named: by its kind, and then by its value. */
function rankOf(node) {
  return Object.keys(SHAPES).indexOf(kindOf(node)) + 1 / (2 + Math.max(node.value ?? 0, 0));
}

function about({ name, team, tags = [], value }) {
  const facts = [team, ...tags, value && `value ${value}`].filter(Boolean).join(" · ");
  return h("div", {}, h("b", {}, name), facts && h("div", {}, facts));
}
