// Places labels so that none covers another or a node. Zooming in makes room for more.

const LABEL_HEIGHT = 17;
const MOST_LABELS = 250;

class Labels {
  constructor(map) {
    this.map = map;
    this.group = L.layerGroup().addTo(map);
    this.ruler = document.createElement("canvas").getContext("2d");
    this.ruler.font = `600 11px ${getComputedStyle(document.body).fontFamily}`;
    this.covered = 0; // pixels at the right, which a panel may hide
    this.set([], []);
    map.on("moveend", () => this.place());
  }

  /** Labels are {spots, text, rank, reach, colour}, and marks to keep clear of are {at, reach}. */
  set(labels, marks) {
    this.labels = [...labels].sort((a, b) => a.rank - b.rank);
    this.marks = marks;
    this.place();
  }

  place() {
    this.group.clearLayers();
    const view = L.bounds([0, 0], this.map.getSize().subtract([this.covered, 0]));
    const onScreen = (at) => this.map.latLngToContainerPoint(at);
    const taken = this.marks
      .map(({ at, reach }) => [onScreen(at), [reach, reach]])
      .filter(([point]) => view.contains(point))
      .map(([point, half]) => L.bounds(point.subtract(half), point.add(half)));
    const inView = this.labels.filter(({ spots }) => spots.some((at) => view.contains(onScreen(at))));
    for (const { spots, text, reach, colour } of inView.slice(0, MOST_LABELS)) {
      const size = L.point(Math.min(this.ruler.measureText(text).width + 11, 220), LABEL_HEIGHT);
      const options = spots.flatMap((at) => corners(size, reach).map((offset) => [at, offset]));
      for (const [at, offset] of options) {
        const corner = onScreen(at).add(offset);
        const box = L.bounds(corner, corner.add(size));
        if (!view.contains(box) || taken.some((other) => other.overlaps(box))) continue;
        taken.push(box);
        const html = h("span", { style: colour && `background:${colour};color:white` }, text);
        const iconAnchor = offset.multiplyBy(-1);
        const label = L.divIcon({ className: "label", html, iconSize: size, iconAnchor });
        const inert = { interactive: false, keyboard: false };
        this.group.addLayer(L.marker(at, { icon: label, pane: "labels", ...inert }));
        break;
      }
    }
  }
}

/** Where a label's top left corner may be from its spot: on it, or else clear of a mark. */
function corners({ x, y }, reach) {
  const gap = (reach || 5) + 3;
  const beside = [[gap, -y / 2], [-gap - x, -y / 2], [-x / 2, -gap - y], [-x / 2, gap]];
  return (reach ? beside : [[-x / 2, -y / 2], ...beside]).map((offset) => L.point(offset));
}
