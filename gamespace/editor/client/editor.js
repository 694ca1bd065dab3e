// The editor: a viewer of the server's draft, with tools that change it.

const NARROW = matchMedia("(max-width: 1000px)"); // as in editor.css
const TOOLS_ROOM = 56; // pixels
const PANEL_ROOM = 236; // pixels

/** Holds the draft's `state`, the tool in use, its `clicks` so far, and the `selection`. */
class Editor {
  constructor() {
    this.server = new Server(DATA.state);
    Object.assign(this, { state: DATA.state, selection: null, clicks: [], storeys: new Map() });
    this.viewer = new Viewer({
      scene: (which) => this.server.ask("scene", which),
      verdict: () => this.verdict(),
      layer: (which, name) => this.server.ask("layer", which, { name }),
      cause: async (which, check) => this.remedies.preview(check) ?? this.server.ask("cause", which, { check }),
      drawScene: (scene) => this.drawScene(scene),
      failed: (error) => this.showInvalid(error),
      actions: (failure) => this.remedies.draw(failure),
      invitation: (choose) => h("div", { class: "remedies" }, h("div", {}, action("Repair or accept…", choose))),
    });
    this.board = this.viewer.board;
    this.leaveRoom();
    NARROW.addEventListener("change", () => this.leaveRoom());
    this.handles = new Handles(this);
    this.image = new SourceImage(this);
    this.remedies = new Remedies(this);
    this.sketch = L.layerGroup().addTo(this.board.map);
    this.tools = makeTools(this);
    [this.selectTool] = this.tools;
    buildChrome(this);
    listen(this);
    this.use(this.selectTool);
    this.show({ floorFirst: true });
    offerLeftWork(this);
  }

  /** Keeps the whole map's view clear of the tools, and of the panel if the window is wide enough. */
  leaveRoom() {
    const right = NARROW.matches ? 0 : PANEL_ROOM;
    this.board.margins = { paddingTopLeft: [TOOLS_ROOM, 16], paddingBottomRight: [Math.max(right, 16), 16] };
    this.board.labels.covered = { left: TOOLS_ROOM, right };
  }

  /**
   * Sends an edit. The page is drawn again once no other is waiting.
   * `fromForm` is the selection whose form made the edit. That form is left as it is being typed in.
   */
  async do(name, given, { fromForm, then } = {}) {
    const isQuiet = name === "follow";
    if (!isQuiet) say(null);
    document.body.classList.add("sending");
    let isRefused = false;
    try {
      const { revision } = this.server.state;
      const state = await this.server.do(name, given, this.viewer.case ?? {});
      // After a change outside, the same index may be another entry's.
      if (isQuiet && state.revision !== revision && this.selection?.entry) this.selection = null;
      then?.(state);
      if (state.said) say(state.said);
    } catch (error) {
      isRefused = true;
      const overtaken = "The map was changed in another window. This is its latest state.";
      if (!isQuiet) say(error.stale ? overtaken : error.message);
    }
    this.floorChanged ||= !name.endsWith("_node");
    if (this.server.waiting) return;
    if (this.server.state.revision !== this.state.revision) {
      this.show({ floorFirst: this.floorChanged, keepForm: fromForm === this.selection && !isRefused });
    } else {
      this.state = this.server.state;
      drawHistory(this);
      if (isRefused && !isQuiet) this.drawEditable();
    }
    this.floorChanged = false;
    document.body.classList.remove("sending");
  }

  /** `name` is "undo" or "redo". While a shape is being drawn, an undo takes back its last click. */
  undoOrRedo(name) {
    if (!this.isSketching()) this.do(name);
    else if (name === "undo") this.setClicks(this.clicks.slice(0, -1));
  }

  /** Whether a wall, link or measurement has been begun and not finished. */
  isSketching() {
    return this.clicks.length === 1 || (this.clicks.length > 1 && Boolean(this.tool.closes));
  }

  /** Draws the server's latest state, and asks for its analysis. */
  show({ floorFirst, keepForm }) {
    this.state = this.server.state;
    fill(byId("name"), this.state.name);
    drawHistory(this);
    this.viewer.setCases(this.state.cases);
    this.drawEditable(keepForm);
    this.remedies.forget();
    this.viewer.refresh({ floorFirst });
    this.tool.follow?.();
  }

  /** The whole map's verdict. After an edit, the case on screen is answered for first. */
  async verdict() {
    const { cases, revision } = this.state;
    if (cases.length > 1 && this.judgedRevision !== revision) {
      drawSummary(await this.server.ask("glance", this.viewer.case));
    }
    const verdict = await this.server.ask("verdicts", cases[0]);
    this.judgedRevision = revision;
    return verdict;
  }

  /** Draws a scene's floor, with the draft's own nodes and handles on it. */
  drawScene(scene) {
    scene.nodes.forEach(({ name, storey }) => this.storeys.set(name, storey));
    this.board.setScene(scene);
    this.drawNodes();
    this.handles.draw();
    this.image.draw();
  }

  /** The draft is no valid map. Its floor and nodes stay, so that it can be mended or undone. */
  async showInvalid(error) {
    if (error.stale) return this.server.waiting || this.do("follow");
    const { viewer } = this;
    const { turn } = viewer;
    const scene = await this.server.ask("scene", viewer.case).catch(() => null);
    if (turn !== viewer.turn) return null;
    if (scene) this.drawScene(scene);
    viewer.forgetVerdict();
    this.board.setLayers([]);
    viewer.drawKey();
    fill(byId("summary"), badge("fail"), h("b", {}, "The map cannot be checked"));
    const problems = (error.problems ?? [error.message]).map((problem) => h("p", {}, problem));
    const canUndo = this.state.can_undo && !this.state.is_unreadable;
    const undo = canUndo && action("Undo the last change", () => this.do("undo"));
    fill(byId("verdicts"), h("div", { id: "problems", role: "alert" }, problems, undo));
    document.body.dataset.state = "invalid";
    return null;
  }

  use(tool) {
    this.tool = tool;
    this.select(null);
    this.setClicks([]);
    drawTools(this);
    this.image.draw();
    for (const marker of this.board.markers.values()) this.setDragging(marker);
  }

  setDragging(marker) {
    marker.dragging[this.tool.dragsNodes ? "enable" : "disable"]();
  }

  /** `selection` is {node}, or {entry} with the key of a link or an area. */
  select(selection) {
    if (selection && this.tool !== this.selectTool) this.use(this.selectTool);
    this.selection = selection;
    this.drawEditable();
  }

  /** The draft's nodes, links and areas, in the variant that is shown. */
  shown() {
    return this.state.variants.find(({ name }) => name === this.viewer.case?.variant) ?? this.state;
  }

  selected() {
    const { node, entry } = this.selection ?? {};
    if (entry) return this.shown()[entry.of].find(({ key }) => same(key, entry));
    return this.shown().nodes.find(({ name }) => name === node);
  }

  deleteSelected() {
    const { selection } = this;
    if (!selection) return;
    this.select(null);
    if (selection.entry) this.do("delete_entry", selection);
    else this.do("delete_node", () => ({ name: selection.node }));
  }

  /** A click as the tools take it. One on a node is exactly at that node. */
  clickAt(latLng, node) {
    const [x, y] = node?.xy ?? this.board.toPoint(latLng);
    return { x, y, storey: this.board.storey, node: node?.name };
  }

  setClicks(clicks) {
    this.clicks = clicks;
    this.tool.walk = null;
    this.drawSketch();
    drawHistory(this);
  }

  /** Draws what can be edited: the nodes, the handles of areas and links, and the panel's form. */
  drawEditable(keepForm = false) {
    if (!same(this.board.teams.list, this.state.teams)) this.board.teams.set(this.state.teams);
    this.drawNodes();
    this.handles.draw();
    if (!keepForm) this.drawPanel();
  }

  /** The draft's nodes, which need not wait for the analysis. */
  drawNodes() {
    const { nodes } = this.shown();
    this.board.selected = this.selection?.node;
    this.board.setNodes(nodes.map((node) => ({ ...node, storey: this.storeys.get(node.name) })));
  }

  drawPanel() {
    const parts = this.tool.panel();
    refill(byId("panel"), this.tool !== this.selectTool && h("h3", {}, this.tool.title), parts);
    byId("panel").hidden = !parts;
  }

  /** The clicks so far, joined up to the pointer, or the walk between them. */
  drawSketch(pointer) {
    const { board, tool, clicks } = this;
    const painter = new Painter(board, this.sketch);
    const points = clicks.map(({ x, y }) => board.toLatLng([x, y]));
    const style = { pane: "handles", interactive: false };
    if (tool.walk) painter.lines(tool.walk.lines ?? [], tool.walk.style);
    else if (points.length) {
      const path = pointer && (tool.closes || points.length < 2) ? [...points, pointer] : points;
      (tool.closes ? L.polygon : L.polyline)(path, { ...style, className: "sketch" }).addTo(this.sketch);
    }
    for (const at of points) {
      L.circleMarker(at, { ...style, radius: 4, className: "corner" }).addTo(this.sketch);
    }
  }
}

new Editor();
