// Places labels so that none covers another or a node. Zooming in makes room for more.

const LABEL_HEIGHT = 17;
const MOST_LABELS = 250;
const CLEARLY = 1.7; // times as far from any other mark as from its own
const INERT = { interactive: false, keyboard: false };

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
    const marks = this.marks.map(({ at, reach }) => [onScreen(at), [reach, reach]]).filter(([at]) => view.contains(at));
    const taken = marks.map(([point, half]) => L.bounds(point.subtract(half), point.add(half)));
    const inView = this.labels.filter(({ spots }) => spots.some((at) => view.contains(onScreen(at))));
    for (const { spots, text, reach, colour } of inView.slice(0, MOST_LABELS)) {
      const size = L.point(Math.min(this.ruler.measureText(text).width + 11, 220), LABEL_HEIGHT);
      const boxAt = (corner) => L.bounds(corner, corner.add(size));
      const free = spots
        .flatMap((at) => corners(size, reach).map((offset) => ({ at, offset, box: boxAt(onScreen(at).add(offset)) })))
        .filter(({ box }) => view.contains(box) && !taken.some((other) => other.overlaps(box)));
      if (!free.length) continue;
      const isOwn = ({ at, box }) => spots.length > 1 || isClear(box, onScreen(at), marks.map(([point]) => point));
      const { at, offset, box } = free.find(isOwn) ?? free[0];
      taken.push(box);
      const html = h("span", { style: colour && `background:${colour};color:white` }, text);
      const label = L.divIcon({ className: "label", html, iconSize: size, iconAnchor: offset.multiplyBy(-1) });
      this.group.addLayer(L.marker(at, { icon: label, pane: "labels", ...INERT }));
    }
  }
}

/** Whether a box is clearly nearer its own mark than any other. */
function isClear({ min, max }, own, marks) {
  const away = ({ x, y }) => Math.hypot(Math.max(min.x - x, 0, x - max.x), Math.max(min.y - y, 0, y - max.y));
  return marks.every((mark) => mark.distanceTo(own) <= 1 || away(mark) >= CLEARLY * away(own));
}

/** Where a label's top left corner may be from its spot: on it, or else clear of a mark. */
function corners({ x, y }, reach) {
  const gap = (reach || 5) + 3;
  const beside = [[gap, -y / 2], [-gap - x, -y / 2], [-x / 2, -gap - y], [-x / 2, gap]];
  return (reach ? beside : [[-x / 2, -y / 2], ...beside]).map((offset) => L.point(offset));
}
