// Ties the verdict, the choices and the map together.

// The layers come from gamespace/report/layers. Those that cover the floor are shown one at a time.
const SHADINGS = DATA.layers.filter((layer) => layer.covers_floor);
const OVERLAYS = DATA.layers.filter((layer) => !layer.covers_floor);

/** The first of some cases that has most in common with another. */
function mostLike(cases, other) {
  const likeness = (one) => Object.keys(one).filter((part) => same(one[part], other?.[part])).length;
  return cases.reduce((best, one) => (likeness(one) > likeness(best) ? one : best));
}

/**
 * Shows what a `source` gives it. The report's source is data in the page, and the editor's is its server.
 *
 *   verdict(), scene(case), layer(case, name), cause(case, check)   promises of what is to be shown
 *   drawScene(scene, board)       puts a scene's floor and nodes on the board
 *   failed(error)                 is called if one of those promises is rejected
 *   actions({cause} or {check})   optional: the controls for that card
 *   invitation(choose)            optional: those for the largest cause, while nothing is chosen
 */
class Viewer {
  constructor(source) {
    this.source = source;
    this.board = new Board();
    this.board.map.on("storey", () => this.drawKey());
    Object.assign(this, { cases: [], case: null, verdict: null, from: null, period: 0, fetched: [] });
    // The check whose drawing is shown, and the cause that it is shown for, if any.
    // `followed` is that cause too, but outlasts an edit that mends it.
    Object.assign(this, { check: null, cause: null, followed: null });
    this.shown = new Set(DATA.layers.filter((layer) => layer.starts_on).map(({ name }) => name));
    this.list = new VerdictList(this);
    this.turn = 0; // counts the refreshes, so that an overtaken one can stop
    this.drawLayerChoice();
  }

  /** If the case that is `wanted` is not among them, the most like it is shown. */
  setCases(cases, wanted = this.case) {
    this.cases = cases;
    this.case = mostLike(cases, wanted);
    this.drawCases();
  }

  choose(change, options) {
    Object.assign(this, change);
    this.followed = this.cause;
    this.drawLayerChoice();
    this.drawVerdict();
    return this.refresh(options);
  }

  async chooseCase(which, change = { cause: null }) {
    const isOther = !same(which, this.case);
    if (isOther) this.setCases(this.cases, which);
    const drawn = this.choose(change, { floorFirst: isOther || !this.board.scene });
    if (isOther) this.board.map.fire("case");
    await drawn;
  }

  async chooseCause(cause) {
    await this.chooseCase(cause?.case ?? this.case, { cause, check: cause?.check ?? null });
    if (cause && cause === this.cause) this.board.showFault();
  }

  async chooseCheck(check, which = this.case) {
    await this.chooseCase(which, { check, cause: null });
    if (check && check === this.check) this.board.showFault();
  }

  /** Fetches what is shown, most wanted first. A later call ends an earlier one. */
  async refresh({ floorFirst = !this.board.scene } = {}) {
    const turn = ++this.turn;
    const { source, board } = this;
    const unlessOvertaken = async (promise) => {
      const answer = await promise;
      if (turn !== this.turn) throw new DOMException("overtaken", "AbortError");
      return answer;
    };
    const drawFloor = async () => source.drawScene(await unlessOvertaken(source.scene(this.case)), board);
    document.body.dataset.state = "checking";
    try {
      if (floorFirst) await drawFloor();
      this.setVerdict(await unlessOvertaken(source.verdict()));
      document.body.dataset.state = "drawing";
      if (!floorFirst) await drawFloor();
      this.drawVerdict();
      const layers = [];
      for (const fetchLayer of this.layerFetchers()) layers.push(await unlessOvertaken(fetchLayer()));
      this.fetched = layers;
      this.paintLayers();
      if (this.hasRecordings !== Boolean(board.scene.has_recordings)) this.drawLayerChoice();
      this.drawKey();
      document.body.dataset.state = "ready";
    } catch (error) {
      if (error.name !== "AbortError" && turn === this.turn) source.failed(error);
    }
  }

  /** Period 0 is the whole time, and the others are those of a layer that has any. */
  paintLayers() {
    this.board.setLayers(this.fetched.map((layer) => ({ ...layer, ...layer.periods?.[this.period - 1] })));
  }

  /** A slider over the periods of the layer that is shown, if it has any. */
  timeSlider() {
    const periods = this.fetched.find((layer) => layer.periods)?.periods;
    if (!periods) return null;
    const when = () => periods[this.period - 1]?.when ?? "all the time";
    const words = h("output", {}, when());
    const oninput = ({ target }) => {
      this.period = target.valueAsNumber;
      words.textContent = when();
      target.setAttribute("aria-valuetext", when());
      this.paintLayers();
      this.drawKey({ keepsSlider: true });
    };
    const range = { type: "range", min: 0, max: periods.length, value: this.period, "aria-valuetext": when() };
    return [h("span", {}, "Time"), h("input", { ...range, "aria-label": "Time", oninput }), words];
  }

  /** A function that fetches each layer to show, or else one for the chosen check's drawing. */
  layerFetchers() {
    const { source, check, cause, from } = this;
    const { stressed, named, place, missing } = cause ?? {};
    const own = cause && { stressed, named, place, missing };
    if (check) return [async () => ({ ...(await source.cause(this.case, check)), ...own })];
    return [...SHADINGS, ...OVERLAYS]
      .filter(({ name }) => this.shown.has(name))
      .map(({ name, button, by_team }) => async () => {
        const whole = by_team && this.teamsInPlay().includes(from) ? `${name}:${from}` : name;
        return { ...(await source.layer(this.case, whole)), name: button };
      });
  }

  teamsInPlay() {
    const bases = this.board.nodes.filter((node) => kindOf(node) === "base");
    return this.case?.matchup ?? [...new Set(bases.map(({ team }) => team))];
  }

  /** The checks of the case that is shown. */
  checks() {
    return this.verdict?.cases.find((one) => same(one.case, this.case))?.checks ?? [];
  }

  /** Keeps the reader's cause chosen in a new verdict, even if an edit mends it and an undo brings it back. */
  setVerdict(verdict) {
    if (!same(verdict, this.verdict)) {
      const alike = verdict.causes.filter(({ check }) => check === this.followed?.check);
      this.cause = alike.find(({ named }) => named[0] === this.followed.named[0]) ?? alike[0] ?? null;
      this.verdict = verdict;
    }
    if (this.check && !this.checks().some(({ id, status }) => id === this.check && status !== "skipped")) {
      Object.assign(this, { check: null, cause: null, followed: null });
      this.drawLayerChoice();
    }
    drawSummary(verdict);
    this.drawVerdict();
  }

  /** For a source that has put something else in the verdict's place. */
  forgetVerdict() {
    Object.assign(this, { verdict: null, listedState: null });
  }

  drawVerdict() {
    const state = [this.verdict, this.case, this.check, this.cause, this.board.scene?.notes];
    if (!this.verdict || same(state, this.listedState)) return;
    this.listedState = state;
    this.list.draw();
  }

  /** Those of profile, variant and matchup in which the cases differ. */
  caseParts() {
    const differs = (part) => this.cases.some((one) => !same(one[part], this.cases[0][part]));
    return ["movement", "variant", "matchup"].filter(differs);
  }

  nameOf(which) {
    return this.caseParts().map((part) => caseWords(which[part])).join(", ");
  }

  drawCases() {
    const list = (part) => {
      const values = new Map(this.cases.map((one) => [JSON.stringify(one[part]), one[part]]));
      const options = [...values.values()].map((value) => [value, caseWords(value)]);
      const casesWith = (value) => this.cases.filter((one) => same(one[part], value));
      const onChoose = (value) => this.chooseCase(mostLike(casesWith(value), this.case));
      return chooser(sentence(part), options, this.case[part], onChoose);
    };
    refill(byId("cases"), this.caseParts().map(list));
  }

  /** One shading at a time, and any overlays. A check's cause takes the place of them all. */
  drawLayerChoice() {
    this.hasRecordings = Boolean(this.board.scene?.has_recordings);
    const isOffered = (layer) => !layer.is_recorded || this.hasRecordings || this.shown.has(layer.name);
    const button = (layer) => {
      const isOn = !this.check && this.shown.has(layer.name);
      const onclick = () => {
        const shown = new Set(this.shown);
        for (const rival of layer.covers_floor ? SHADINGS : [layer]) shown.delete(rival.name);
        this.choose({ shown: isOn ? shown : shown.add(layer.name), check: null, cause: null });
      };
      return toggle(layer.button, isOn, onclick, { title: layer.about });
    };
    refill(
      byId("layers"),
      h("div", { class: "segments" }, SHADINGS.filter(isOffered).map(button)),
      h("div", { class: "chips" }, OVERLAYS.filter(isOffered).map(button)),
    );
  }

  /** A slider that is being dragged must stay the same element. */
  drawKey({ keepsSlider = false } = {}) {
    if (!keepsSlider) fill(byId("time"), this.timeSlider());
    const teams = this.teamsInPlay();
    const isRecorded = SHADINGS.some(({ name, is_recorded }) => is_recorded && this.shown.has(name));
    const options = [[null, isRecorded ? "all" : "any base"], ...teams.map((team) => [team, team])];
    const isByTeam = DATA.layers.some(({ name, by_team }) => by_team && this.shown.has(name));
    const hasChoice = !this.check && isByTeam && teams.length > 1;
    new Key(this.board).draw(
      this.check && h("b", {}, titleOf(this.check)),
      hasChoice && chooser(isRecorded ? "Team" : "From", options, this.from, (from) => this.choose({ from })),
    );
  }
}
