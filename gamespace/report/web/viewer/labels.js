// Places labels so that none covers another or a node. Zooming in makes room for more.

const LABEL_HEIGHT = 17;
const MOST_LABELS = 250;
const CLEAR_RATIO = 1.7; // a label should be this many times as far from other marks as from its own
const LONGEST_LEADER = 160; // pixels from its mark to a label that a line leads to
const INERT = { interactive: false, keyboard: false };

/** The labels on the map, which are arranged again whenever the view moves. */
class Labels {
  constructor(map) {
    this.map = map;
    this.group = L.layerGroup().addTo(map);
    this.ruler = document.createElement("canvas").getContext("2d");
    this.ruler.font = `600 11px ${getComputedStyle(document.body).fontFamily}`;
    this.covered = { left: 0, right: 0 }; // pixels at each side that controls may hide
    this.set([], []);
    map.on("moveend", () => this.arrange());
  }

  /**
   * Labels are {spots, text, rank, reach, colour, isRequired}, and marks to keep clear of are
   * {at, reach}. A label with no room is left out or, if it is required, set further off.
   */
  set(labels, marks) {
    this.labels = [...labels].sort((a, b) => a.rank - b.rank);
    this.marks = marks;
    this.arrange();
  }

  /** Gives each label in view, in order of rank, the first free box beside one of its spots. */
  arrange() {
    this.group.clearLayers();
    const view = L.bounds([this.covered.left, 0], this.map.getSize().subtract([this.covered.right, 0]));
    const onScreen = (at) => this.map.latLngToContainerPoint(at);
    const marks = this.marks.map(({ at, reach }) => [onScreen(at), [reach, reach]]).filter(([at]) => view.contains(at));
    const taken = marks.map(([point, half]) => L.bounds(point.subtract(half), point.add(half)));
    const inView = this.labels.filter(({ spots }) => spots.some((at) => view.contains(onScreen(at))));
    for (const { spots, text, reach, colour, isRequired } of inView.slice(0, MOST_LABELS)) {
      const size = L.point(Math.min(this.ruler.measureText(text).width + 11, 260), LABEL_HEIGHT);
      const boxAt = (corner) => L.bounds(corner, corner.add(size));
      const choices = (offsets) =>
        spots
          .flatMap((at) => offsets.map((offset) => ({ at, offset, box: boxAt(onScreen(at).add(offset)) })))
          .filter(({ box }) => view.contains(box));
      const isFree = ({ box }) => !taken.some((other) => other.overlaps(box));
      const isOwn = ({ at, box }) => spots.length > 1 || isClear(box, onScreen(at), marks.map(([point]) => point));
      const free = choices(offsetsBeside(size, reach)).filter(isFree);
      let choice = free.find(isOwn) ?? (isRequired ? null : free[0]);
      if (!choice && isRequired) {
        const further = choices(offsetsFurtherOff(size, reach));
        choice = further.find(isFree) ?? further[0];
        if (choice) this.drawLeader(choice);
      }
      if (!choice) continue;
      taken.push(choice.box);
      const html = h("span", { style: colour && `background:${colour};color:white` }, text);
      const label = L.divIcon({ className: "label", html, iconSize: size, iconAnchor: choice.offset.multiplyBy(-1) });
      this.group.addLayer(L.marker(choice.at, { icon: label, pane: "labels", ...INERT }));
    }
  }

  /** Draws a line from a mark to the nearest point of its label. */
  drawLeader({ at, box: { min, max } }) {
    const { x, y } = this.map.latLngToContainerPoint(at);
    const end = [Math.min(Math.max(x, min.x), max.x), Math.min(Math.max(y, min.y), max.y)];
    const style = { pane: "lines", color: "var(--faint)", weight: 1.2, className: "leader", ...INERT };
    this.group.addLayer(L.polyline([at, this.map.containerPointToLatLng(end)], style));
  }
}

/** Whether a box is clearly nearer its own mark than any other. */
function isClear({ min, max }, own, marks) {
  const away = ({ x, y }) => Math.hypot(Math.max(min.x - x, 0, x - max.x), Math.max(min.y - y, 0, y - max.y));
  return marks.every((mark) => mark.distanceTo(own) <= 1 || away(mark) >= CLEAR_RATIO * away(own));
}

/** Where a label's top left corner may be from its spot: on it, or else clear of a mark. */
function offsetsBeside({ x, y }, reach) {
  const gap = (reach || 5) + 3;
  const beside = [[gap, -y / 2], [-gap - x, -y / 2], [-x / 2, -gap - y], [-x / 2, gap]];
  return (reach ? beside : [[-x / 2, -y / 2], ...beside]).map((offset) => L.point(offset));
}

/** Where the corner of a label with a leader may be from its spot, the nearest first. */
function offsetsFurtherOff({ x, y }, reach) {
  const found = [];
  for (let far = reach + 10; far <= LONGEST_LEADER; far += LABEL_HEIGHT / 2) {
    for (let step = 0; step < 16; step++) {
      const [across, down] = [Math.cos, Math.sin].map((part) => part((step * Math.PI) / 8));
      found.push(L.point((far + x / 2) * across - x / 2, (far + y / 2) * down - y / 2));
    }
  }
  return found;
}
