// The replay: plays stored matches on the map. All that is shown follows from the time alone.

const KIND_COLOURS = ["#c96a00", "#b3243f", "#3d8b37", "#7a4fb5", "#00808c", "#8a6d1f"];
const SECONDS_TO_WATCH = [6, 30]; // a match outside this range is slowed down or sped up to fit
const SPEEDS = [0.25, 0.5, 1, 2, 4];

const kinds = [...new Set([...DATA.need, ...DATA.ingredients.map(({ kind }) => kind)])];
const kindOfIngredient = new Map(DATA.ingredients.map(({ name, kind }) => [name, kind]));

/** A kind's disc bears its initial, or two letters if another kind has the same. Decoys are grey. */
function disc(kind, { isMissing = false, title = kind } = {}) {
  const letters = (name, count) => sentence([...name].slice(0, count).join(""));
  const isShared = kinds.some((other) => other !== kind && letters(other, 1) === letters(kind, 1));
  const colour = KIND_COLOURS[DATA.need.indexOf(kind) % KIND_COLOURS.length] ?? "var(--faint)";
  const look = { class: `ingredient ${isMissing ? "missing" : ""}`, style: `background:${colour}` };
  return h("span", { ...look, title }, letters(kind, isShared ? 2 : 1));
}

const discs = (names) => names.map((name) => disc(kindOfIngredient.get(name), { title: name }));

/** Who has what, and what lies where, after some events. */
function stateAfter(events, teams) {
  const lying = new Map(DATA.ingredients.map(({ name }) => [name, name]));
  const actors = new Map(teams.map((team) => [team, { held: [], delivered: [] }]));
  for (const { team, deed, ingredients, place } of events) {
    const { held, delivered } = actors.get(team);
    if (deed === "picks up") {
      lying.delete(ingredients[0]);
      held.push(ingredients[0]);
    } else if (deed === "puts down") lying.set(held.pop(), place);
    else if (deed === "delivers") delivered.push(...held.splice(0));
  }
  return { lying, actors };
}

/** The corners that an actor has passed by some time, and last where it then is. */
function wayUntil(track, time) {
  const passed = track.filter((corner) => corner.time <= time);
  const [last, next] = [passed.at(-1), track[passed.length]];
  if (!next) return passed;
  const share = (time - last.time) / (next.time - last.time);
  const xy = last.xy.map((start, axis) => start + share * (next.xy[axis] - start));
  return [...passed, { xy, storey: (share < 0.5 ? last : next).storey }];
}

/** Space plays, unless a control that needs the key has the focus. Enter goes to an event. */
const playsOrPauses = ({ key, target }) => key === " " && !target.matches("button:not(.event), select, a");

class GardenBoard extends Board {
  drawLabels() {
    const here = DATA.places.filter((place) => this.isHere(place));
    const marks = here.map(({ name, xy }) => ({ at: this.toLatLng(xy), reach: 11, text: name }));
    this.labels.set(marks.map((mark) => ({ ...mark, spots: [mark.at], rank: 0 })), marks);
  }

  /** An element that stands on the map. */
  pin(xy, className, zIndexOffset) {
    const mark = L.divIcon({ className, iconSize: [20, 20] });
    return L.marker(this.toLatLng(xy), { icon: mark, zIndexOffset, ...INERT }).addTo(this.map);
  }
}

class Replay {
  constructor() {
    const board = (this.board = new GardenBoard());
    board.teams.set(DATA.scene.teams);
    board.setScene(DATA.scene);
    board.setNodes(DATA.places.filter(({ team }) => team).map((one) => ({ ...one, tags: ["base"] })));
    this.beds = DATA.places.filter(({ team }) => !team).map((place) => [place, board.pin(place.xy, "bed")]);
    this.actors = DATA.matches[0].actors.map(({ team }) => this.addActor(team));
    Object.assign(this, { time: 0, speed: 1, frame: null });
    this.drawSide();
    this.drawControls();
    board.map.on("storey", () => this.show(this.time));
    this.setMatch(DATA.matches[0]);
    document.body.dataset.state = "ready";
  }

  addActor(team) {
    const { board } = this;
    const colour = board.teams.colour(team);
    const style = { pane: "lines", color: colour, weight: 3, dashArray: board.teams.dash(team) };
    const marker = board.pin([0, 0], "actor", 10000);
    const paws = h("span", { class: "paws" });
    fill(marker.getElement(), h("span", { class: "body", style: `background:${colour}` }), paws);
    marker.getElement().setAttribute("aria-label", team);
    return { team, marker, paws, trail: L.polyline([], { ...style, ...INERT }).addTo(board.map) };
  }

  drawSide() {
    byId("name").after(h("p", { id: "terms" }, sentence(DATA.terms)));
    fill(byId("summary"), badge(DATA.status), h("b", {}, DATA.verdict));
    const options = DATA.matches.map((match, at) => [at, `${match.number}: ${match.outcome}`]);
    fill(
      byId("verdicts"),
      figures(DATA.table),
      DATA.facts.map((fact) => h("p", { class: "note" }, fact)),
      chooser("Match", options, 0, (at) => this.setMatch(DATA.matches[at])),
      h("div", { id: "events" }),
    );
  }

  drawControls() {
    const oninput = () => this.seek((byId("slider").value / 1000) * this.match.duration);
    fill(
      byId("bar"),
      h("button", { id: "play", type: "button", onclick: () => this.toggle() }),
      h("input", { id: "slider", type: "range", max: 1000, "aria-label": "Time", oninput }),
      h("span", { id: "clock" }),
      chooser("Speed", SPEEDS.map((one) => [one, `${one}×`]), 1, (speed) => (this.speed = speed)),
    );
    byId("stage").append(h("p", { id: "result", role: "status", hidden: true }));
    document.addEventListener("keydown", (event) => {
      if (!playsOrPauses(event)) return;
      event.preventDefault();
      if (!event.repeat) this.toggle();
    });
    // Firefox presses a button when Space is let go, whatever became of the key's going down.
    document.addEventListener("keyup", (event) => playsOrPauses(event) && event.preventDefault());
  }

  setMatch(match) {
    this.match = match;
    const row = ({ time, team, words }, kind = "") =>
      h(
        "button",
        { type: "button", class: `event ${kind}`, onclick: () => this.seek(time) },
        h("time", {}, `${this.figure(time)}${DATA.unit}`),
        h("span", { style: `border-color:${this.board.teams.colour(team)}` }, words),
      );
    const ending = row({ time: match.duration, words: match.ending }, "ending");
    byId("events").style.setProperty("--times", `${ending.firstChild.textContent.length}ch`);
    fill(byId("events"), match.events.map((event) => row(event)), ending);
    fill(byId("result"), `Match ${match.number}: ${match.ending}, after ${ending.firstChild.textContent}`);
    this.eventsShown = null;
    this.seek(0);
  }

  figure(time) {
    return time.toFixed(this.match.duration < 1 ? 2 : this.match.duration < 1000 ? 1 : 0);
  }

  seek(time) {
    this.pause();
    this.show(time);
  }

  toggle() {
    if (this.frame === null) this.play();
    else this.pause();
  }

  play() {
    const { duration } = this.match;
    const [least, most] = SECONDS_TO_WATCH;
    const perSecond = duration / Math.min(Math.max(duration, least), most);
    let before = null;
    const step = (now) => {
      const passed = ((now - (before ?? now)) / 1000) * perSecond * this.speed;
      before = now;
      this.show(Math.min(this.time + passed, duration));
      if (this.time < duration) this.frame = requestAnimationFrame(step);
      else this.pause();
    };
    if (this.time >= duration) this.show(0);
    this.frame = requestAnimationFrame(step);
    fill(byId("play"), icon("M7 5v10M13 5v10"), "Pause");
  }

  pause() {
    cancelAnimationFrame(this.frame);
    this.frame = null;
    fill(byId("play"), icon("M7 5v10l8-5Z"), "Play");
  }

  show(time) {
    const { board, match } = this;
    this.time = time;
    const clock = `${this.figure(time)} of ${this.figure(match.duration)}${DATA.unit}`;
    byId("slider").value = (1000 * time) / (match.duration || 1);
    byId("slider").ariaValueText = byId("clock").textContent = clock;
    this.actors.forEach(({ marker, trail }, at) => {
      const way = wayUntil(match.actors[at].track, time);
      trail.setLatLngs(way.map(({ xy }) => board.toLatLng(xy)));
      marker.setLatLng(board.toLatLng(way.at(-1).xy));
      marker.getElement().classList.toggle("elsewhere", !board.isHere(way.at(-1)));
    });
    const past = match.events.filter((event) => event.time <= time);
    const shown = [past.length, time >= match.duration, board.storey];
    if (!same(shown, this.eventsShown)) this.showState(past, time >= match.duration);
    this.eventsShown = shown;
  }

  /** Marks the latest of the events that have happened, and scrolls their list to it. */
  followEvents(count) {
    const list = byId("events");
    [...list.children].forEach((row, at) => {
      row.classList.toggle("ahead", at >= count);
      row.setAttribute("aria-current", at === count - 1);
    });
    // Only the list scrolls. On a phone, scrollIntoView would drag the whole page along.
    const { offsetTop, offsetHeight } = list.children[Math.max(count - 1, 0)];
    const isInView = offsetTop >= list.scrollTop && offsetTop + offsetHeight <= list.scrollTop + list.clientHeight;
    if (!isInView) list.scrollTop = offsetTop - (list.clientHeight - offsetHeight) / 2;
  }

  showState(past, isOver) {
    const { board } = this;
    const { lying, actors } = stateAfter(past, this.actors.map(({ team }) => team));
    for (const [place, marker] of this.beds) {
      const here = [...lying].filter(([, at]) => at === place.name).map(([name]) => name);
      fill(marker.getElement(), discs(here)).classList.toggle("elsewhere", !board.isHere(place));
    }
    this.actors.forEach(({ team, paws }) => fill(paws, discs(actors.get(team).held)));
    this.followEvents(past.length + isOver);
    byId("result").hidden = !isOver;
    const basket = ([team, { delivered }]) => {
      const has = delivered.map((name) => kindOfIngredient.get(name));
      const missing = DATA.need.filter((kind) => !has.includes(kind));
      return h(
        "span",
        { class: "entry basket" },
        board.teams.symbol("base", team),
        h("b", {}, team),
        discs(delivered),
        missing.map((kind) => disc(kind, { isMissing: true })),
      );
    };
    const entry = (kind) => h("span", { class: "entry" }, disc(kind), kind);
    fill(byId("key"), h("div", {}, [...actors].map(basket)), h("div", { class: "quiet" }, kinds.map(entry)));
  }
}

new Replay();
