// Ties the verdicts, the choices and the map together. The report and the editor each give it a
// source: scene(case), verdicts(case), layer(case, name) and cause(case, id), all as promises.

// The layers come from gamespace/report/layers. Those that cover the floor are shown one at a time.
const SHADINGS = DATA.layers.filter((layer) => layer.covers_floor);
const OVERLAYS = DATA.layers.filter((layer) => !layer.covers_floor);

class Viewer {
  constructor(source) {
    this.source = source;
    this.board = new Board();
    this.board.map.on("storey", () => this.drawKey());
    Object.assign(this, { cases: [], case: null, verdicts: null, check: null, from: null });
    this.shown = new Set(DATA.layers.filter((layer) => layer.starts_on).map(({ name }) => name));
    this.failures = new Map();
    this.turn = 0;
    this.drawLayerChoice();
  }

  setCases(cases, wanted = this.case) {
    this.cases = cases;
    this.case = cases.find((one) => same(one, wanted)) ?? cases[0];
    this.drawCases();
  }

  choose(change) {
    Object.assign(this, change);
    this.drawLayerChoice();
    this.drawVerdicts();
    return this.refresh();
  }

  /** Fetches what is shown, most wanted first. A later call ends an earlier one. */
  async refresh({ floorFirst = !this.board.scene } = {}) {
    const turn = ++this.turn;
    const { source, board } = this;
    const fresh = async (promise) => {
      const answer = await promise;
      if (turn !== this.turn) throw new DOMException("overtaken", "AbortError");
      return answer;
    };
    const floor = async () => source.place(await fresh(source.scene(this.case)), board);
    document.body.dataset.state = "checking";
    try {
      if (floorFirst) await floor();
      this.setVerdicts(await fresh(source.verdicts(this.case)));
      document.body.dataset.state = "drawing";
      if (!floorFirst) await floor();
      this.drawVerdicts();
      const layers = [];
      for (const fetchLayer of this.wanted()) layers.push(await fresh(fetchLayer()));
      board.setLayers(layers);
      this.drawKey();
      document.body.dataset.state = "ready";
      for (const other of this.cases.filter((one) => !same(one, this.case))) {
        this.count(other, await fresh(source.verdicts(other)));
      }
    } catch (error) {
      if (error.name !== "AbortError" && turn === this.turn) source.failed(error);
    }
  }

  wanted() {
    const { source, check, from } = this;
    if (check) return [() => source.cause(this.case, check)];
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

  setVerdicts(verdicts) {
    this.verdicts = verdicts;
    if (!verdicts.some(({ id, status }) => id === this.check && status !== "skipped")) {
      this.check = null;
      this.drawLayerChoice();
    }
    drawSummary(verdicts);
    this.count(this.case, verdicts);
    this.drawVerdicts();
  }

  count(which, verdicts) {
    const [key, failed] = [JSON.stringify(which), withStatus(verdicts, "fail").length];
    if (this.failures.get(key) === failed) return;
    this.failures.set(key, failed);
    this.drawCases();
  }

  drawVerdicts() {
    const notes = this.board.scene?.notes ?? [];
    const state = [this.verdicts, this.check, notes];
    if (!this.verdicts || same(state, this.listed)) return;
    this.listed = state;
    const onChoose = (check) => this.choose({ check }).then(() => this.showStoreyOfCause());
    drawVerdicts(this.verdicts, { chosen: this.check, notes, onChoose });
  }

  showStoreyOfCause() {
    const { board } = this;
    const blamed = board.nodes.find(({ name }) => name === board.stressed()[0]);
    if (blamed && !board.isHere(blamed)) board.setStorey(blamed.storey);
  }

  /** A list for each of profile, variant and matchup, and a way to failures in other cases. */
  drawCases() {
    const words = (value) => (Array.isArray(value) ? value.join(" v ") : (value ?? "as it is"));
    const go = (wanted) => {
      this.setCases(this.cases, wanted);
      this.refresh({ floorFirst: true });
      this.board.map.fire("case");
    };
    const valuesOf = (part) => [...new Map(this.cases.map((one) => [words(one[part]), one[part]]))];
    const parts = ["movement", "variant", "matchup"].filter((part) => valuesOf(part).length > 1);
    const list = (part) => {
      const options = valuesOf(part).map(([text, value]) => [value, text]);
      const onChoose = (value) => go({ ...this.case, [part]: value });
      return chooser(sentence(part), options, this.case[part], onChoose);
    };
    const elsewhere = this.cases.map((one) => {
      const failed = one !== this.case && this.failures.get(JSON.stringify(one));
      const text = `${failed} failed in ${parts.map((part) => words(one[part])).join(", ")}`;
      return failed && h("button", { type: "button", onclick: () => go(one) }, badge("fail"), text);
    });
    refill(byId("cases"), parts.map(list), elsewhere.some(Boolean) && h("p", {}, elsewhere));
  }

  /** One shading at a time, and any overlays. A check's cause takes the place of them all. */
  drawLayerChoice() {
    const button = (layer) => {
      const isOn = !this.check && this.shown.has(layer.name);
      const onclick = () => {
        const shown = new Set(this.shown);
        for (const rival of layer.covers_floor ? SHADINGS : [layer]) shown.delete(rival.name);
        this.choose({ shown: isOn ? shown : shown.add(layer.name), check: null });
      };
      return toggle(layer.button, isOn, onclick, { title: layer.about });
    };
    refill(
      byId("layers"),
      h("div", { class: "segments" }, SHADINGS.map(button)),
      h("div", { class: "chips" }, OVERLAYS.map(button)),
    );
  }

  drawKey() {
    const teams = this.teamsInPlay();
    const options = [[null, "any base"], ...teams.map((team) => [team, team])];
    const isByTeam = DATA.layers.some(({ name, by_team }) => by_team && this.shown.has(name));
    const hasChoice = !this.check && isByTeam && teams.length > 1;
    drawKey(
      this.board,
      this.check && h("b", {}, titleOf(this.check)),
      hasChoice && chooser("From", options, this.from, (from) => this.choose({ from })),
    );
  }
}
