// The editor: a viewer of the server's draft, with tools that change it.

class Editor {
  constructor() {
    this.server = new Server(DATA.state);
    Object.assign(this, { state: DATA.state, selection: null, clicks: [], storeys: new Map() });
    const ask = (question, key) => (which, value) =>
      this.server.ask(question, which, key ? { [key]: value } : {});
    this.viewer = new Viewer({
      scene: ask("scene"),
      verdict: () => this.verdict(),
      layer: ask("layer", "name"),
      cause: ask("cause", "check"),
      place: (scene) => this.place(scene),
      failed: (error) => this.showInvalid(error),
    });
    this.board = this.viewer.board;
    // Room for the tools and the panel, so that neither hides the whole map's view.
    this.board.margins = { paddingTopLeft: [56, 16], paddingBottomRight: [236, 16] };
    this.board.labels.covered = 236;
    this.handles = L.layerGroup().addTo(this.board.map);
    this.sketch = L.layerGroup().addTo(this.board.map);
    this.tools = makeTools(this);
    buildChrome(this);
    listen(this);
    this.use(this.tools[0]);
    this.show({ floorFirst: true });
  }

  /** Sends an edit. The page is drawn again once no other is waiting. */
  async do(name, given, { fromForm = false, then } = {}) {
    const isQuiet = name === "follow";
    if (!isQuiet) say(null);
    document.body.classList.add("sending");
    let isRefused = false;
    try {
      const state = await this.server.do(name, given);
      then?.(state);
      if (state.said) say(state.said);
      if (state.not_saved) this.offerWayOut(state.not_saved);
    } catch (error) {
      isRefused = true;
      const overtaken = "The map was changed in another window. This is its latest state.";
      if (!isQuiet) say(error.stale ? overtaken : error.message);
    }
    this.floorChanged ||= !name.endsWith("_node");
    if (this.server.waiting) return;
    if (this.server.state.revision !== this.state.revision) {
      this.show({ floorFirst: this.floorChanged, keepForm: fromForm && !isRefused });
    } else {
      this.state = this.server.state;
      drawHistory(this);
      if (isRefused && !isQuiet) this.drawEditable();
    }
    this.floorChanged = false;
    document.body.classList.remove("sending");
  }

  offerWayOut(problem) {
    say(
      `${problem} You can keep your version as a copy, or load the file; Undo brings yours back.`,
      action("Save a copy", () => this.do("keep_copy")),
      action("Load the file", () => this.do("reload")),
    );
  }

  show({ floorFirst, keepForm }) {
    this.state = this.server.state;
    fill(byId("name"), this.state.name);
    drawHistory(this);
    this.drawEditable(keepForm);
    this.viewer.setCases(this.state.cases);
    this.viewer.refresh({ floorFirst });
    this.tool.follow?.();
  }

  /** The whole map's verdict. After an edit, the case on screen is answered for first. */
  async verdict() {
    const { cases, revision } = this.state;
    if (cases.length > 1 && this.judged !== revision) drawSummary(await this.server.ask("glance", this.viewer.case));
    const verdict = await this.server.ask("verdicts", cases[0]);
    this.judged = revision;
    return verdict;
  }

  place(scene) {
    scene.nodes.forEach(({ name, storey }) => this.storeys.set(name, storey));
    this.board.setScene(scene);
    this.drawNodes();
    this.drawHandles();
  }

  /** The draft is no valid map. Its floor and nodes stay, so that it can be mended or undone. */
  async showInvalid(error) {
    if (error.stale) return this.server.waiting || this.do("follow");
    const { viewer } = this;
    const { turn } = viewer;
    const scene = await this.server.ask("scene", viewer.case).catch(() => null);
    if (turn !== viewer.turn) return null;
    if (scene) this.place(scene);
    viewer.forgetVerdict();
    this.board.setLayers([]);
    viewer.drawKey();
    fill(byId("summary"), badge("fail"), h("b", {}, "The map cannot be checked"));
    const problems = (error.problems ?? [error.message]).map((problem) => h("p", {}, problem));
    const undo = this.state.can_undo && action("Undo the last change", () => this.do("undo"));
    fill(byId("verdicts"), h("div", { id: "problems", role: "alert" }, problems, undo));
    document.body.dataset.state = "invalid";
    return null;
  }

  use(tool) {
    this.tool = tool;
    this.select(null);
    this.setClicks([]);
    drawTools(this);
    this.showImage(Boolean(tool.showsImage));
    for (const marker of this.board.markers.values()) this.setDragging(marker);
  }

  setDragging(marker) {
    marker.dragging[this.tools.indexOf(this.tool) < 2 ? "enable" : "disable"]();
  }

  showImage(isShown) {
    document.body.classList.toggle("picking", isShown);
    if (!isShown || this.image) return;
    const { left, top, right, bottom } = DATA.image;
    const bounds = this.board.bounds([left, top, right, bottom]);
    this.image = L.imageOverlay(address("/image"), bounds, { pane: "image" });
    this.image.addTo(this.board.map);
  }

  /** `selection` is {node}, or {of, index} for a link or an area. */
  select(selection) {
    if (selection && this.tool !== this.tools[0]) this.use(this.tools[0]);
    this.selection = selection;
    this.drawEditable();
  }

  selected() {
    const { node, of, index } = this.selection ?? {};
    if (of) return this.state[of].find((entry) => entry.index === index);
    return this.state.nodes.find(({ name }) => name === node);
  }

  deleteSelected() {
    const { selection } = this;
    if (!this.selected()) return;
    this.select(null);
    if (selection.of) this.do("delete_entry", selection);
    else this.do("delete_node", { name: selection.node });
  }

  clickAt(latLng, node) {
    const [x, y] = node?.xy ?? this.board.toPoint(latLng);
    return { x, y, storey: this.board.storey, node: node?.name };
  }

  setClicks(clicks) {
    this.clicks = clicks;
    this.tool.walk = null;
    this.drawSketch();
  }

  drawEditable(keepForm = false) {
    if (!same(this.board.teams.list, this.state.teams)) this.board.teams.set(this.state.teams);
    this.drawNodes();
    this.drawHandles();
    if (!keepForm) this.drawPanel();
  }

  /** The draft's nodes, which need not wait for the server, but for those that a variant changes. */
  drawNodes() {
    const varied = new Map(this.state.varied).get(this.viewer.case?.variant) ?? [];
    const nodes = [
      ...this.state.nodes.filter(({ name }) => !varied.includes(name)),
      ...(this.board.scene?.nodes ?? []).filter(({ name }) => varied.includes(name)),
    ];
    this.board.selected = this.selection?.node;
    this.board.setNodes(nodes.map((node) => ({ ...node, storey: this.storeys.get(node.name) })));
  }

  drawPanel() {
    const parts = this.tool.panel();
    refill(byId("panel"), this.tool !== this.tools[0] && h("h3", {}, this.tool.title), parts);
    byId("panel").hidden = !parts;
  }

  /** The outlines by which areas and links are selected. */
  drawHandles() {
    this.handles.clearLayers();
    if (!this.board.scene || this.tool.showsImage) return;
    const interactive = this.tool === this.tools[0];
    const add = (of, shape, points, { index }) => {
      const chosen = same(this.selection, { of, index }) ? " selected" : "";
      const style = { pane: "handles", className: `handle ${of}${chosen}`, interactive };
      shape(points.map((xy) => this.board.toLatLng(xy)), { ...style, bubblingMouseEvents: false })
        .on("click", () => this.select({ of, index }))
        .addTo(this.handles);
    };
    this.state.areas.forEach((area) => add("areas", L.polygon, area.corners, area));
    this.state.links.forEach((link) => add("links", L.polyline, link.ends, link));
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
