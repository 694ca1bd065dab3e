// The outlines by which areas and links are selected, and the grips that move and reshape them.

const NODE_REACH = 12; // pixels: a link's end that is dropped so near a node is tied to it

/** Draws the handles, and sends each finished drag as an edit. While a grip `isHeld`, none is redrawn. */
class Handles {
  constructor(editor) {
    this.editor = editor;
    this.board = editor.board;
    this.group = L.layerGroup().addTo(this.board.map);
  }

  draw() {
    const { editor, board } = this;
    if (this.isHeld) return;
    this.group.clearLayers();
    if (!board.scene || editor.tool.showsImage) return;
    const { areas, links } = editor.shown();
    for (const entry of [...areas, ...links]) {
      const { key } = entry;
      const isChosen = same(editor.selection?.entry, key);
      const points = entry.points.map((xy) => board.toLatLng(xy));
      const shape = (key.of === "areas" ? L.polygon : L.polyline)(points, {
        pane: "handles",
        className: `handle ${key.of}${isChosen ? " selected" : ""}`,
        interactive: editor.tool === editor.selectTool,
        bubblingMouseEvents: false,
      });
      shape.on("click", () => editor.select({ entry: key })).addTo(this.group);
      if (isChosen && key.of === "areas") this.gripArea(key, shape, points);
      else if (isChosen) this.gripLink(entry, shape, points);
    }
  }

  gripArea(entry, shape, points) {
    const kept = points.map((_, like) => ({ like }));
    const spot = (like, latLng) => ({ like, xy: this.board.toPoint(latLng) });
    const send = (corners) => this.editor.do("reshape_area", { entry, corners });
    points.forEach((point, at) => {
      const middle = L.latLngBounds(point, points[(at + 1) % points.length]).getCenter();
      this.grip("add", "Drag to add a corner", middle, {
        drag: (to) => shape.setLatLngs(points.toSpliced(at + 1, 0, to)),
        drop: (to) => send(kept.toSpliced(at + 1, 0, spot(at, to))),
      });
      this.grip("end", "Drag to move this corner. Double-click to remove it", point, {
        drag: (to) => shape.setLatLngs(points.with(at, to)),
        drop: (to) => send(kept.with(at, spot(at, to))),
      }).on("dblclick", () => (points.length > 3 ? send(kept.toSpliced(at, 1)) : say("An area needs three corners.")));
    });
    this.gripWhole(shape, points, (moved) => send(moved.map((to, at) => spot(at, to))));
  }

  gripLink({ key: entry, joins_a_node }, shape, points) {
    const { editor } = this;
    const endAt = (latLng) => endOf(editor.clickAt(latLng, this.nodeAt(latLng)));
    const send = (ends) => editor.do("reshape_link", { entry, ends });
    ["from", "to"].forEach((end, at) =>
      this.grip("end", "Drag to move this end", points[at], {
        drag: (to) => shape.setLatLngs(points.with(at, to)),
        drop: (to) => send({ [end]: endAt(to) }),
      }),
    );
    if (!joins_a_node) this.gripWhole(shape, points, ([from, to]) => send({ from: endAt(from), to: endAt(to) }));
  }

  /** A grip in the middle, which moves all the points. */
  gripWhole(shape, points, onDrop) {
    const middle = L.latLngBounds(points).getCenter();
    const moved = (to) => points.map(({ lat, lng }) => L.latLng(lat + to.lat - middle.lat, lng + to.lng - middle.lng));
    const grip = this.grip("whole", "Drag to move it", middle, {
      drag: (to) => shape.setLatLngs(moved(to)),
      drop: (to) => onDrop(moved(to)),
    });
    grip.getElement().append(icon("M10 3v14M3 10h14M8 5l2-2 2 2M8 15l2 2 2-2M5 8l-2 2 2 2M15 8l2 2-2 2"));
  }

  grip(kind, title, at, { drag, drop }) {
    const size = { add: 9, end: 12, whole: 20 }[kind];
    const look = L.divIcon({ className: `grip ${kind}`, iconSize: [size, size] });
    const grip = L.marker(at, { icon: look, title, draggable: true, keyboard: false, zIndexOffset: 1000 + 50 * size });
    grip.on("dragstart", () => (this.isHeld = true));
    grip.on("drag", () => drag(grip.getLatLng()));
    grip.on("dragend", async () => {
      // The grips are those of the old shape, so none is used until the new one is drawn.
      this.group.eachLayer((layer) => layer.getElement().classList.add("waiting"));
      await drop(grip.getLatLng());
      this.isHeld = false;
      this.draw();
    });
    // A marker that listens for clicks keeps them from the map, which would drop the selection.
    return grip.on("click", () => {}).addTo(this.group);
  }

  nodeAt(latLng) {
    const isNear = (marker) => this.board.pixelsBetween(marker.getLatLng(), latLng) < NODE_REACH;
    return this.board.markersHere().find(isNear)?.node;
  }
}
