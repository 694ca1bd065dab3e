// The verdict beside the map: its causes first, and then the single checks, folded.

const STATUSES = {
  fail: { words: "failed", path: "M7 7l6 6M13 7l-6 6" },
  accepted: { words: "accepted", path: "M6 11q2-4 4-1t4-1" },
  pass: { words: "passed", path: "M6 10.5l3 3 5-6.5" },
};
const FIGURE = /^(-?\d[\d.e+-]*( ?[a-z%/]+)?|-|no way|)$/;
const LONGEST_UNBROKEN = 14; // letters of a name in a table
const MOST_CAUSES = 6; // the smaller ones are folded

const withStatus = (checks, status) => checks.filter((one) => one.status === status);
const badge = (status) => h("span", { class: `badge ${status}` }, icon(STATUSES[status].path));
const caseWords = (value) => (Array.isArray(value) ? value.join(" v ") : (value ?? "as it is"));

function drawSummary({ status, headline, tally }) {
  fill(byId("summary"), status && badge(status), h("b", {}, headline), tally && h("small", {}, tally));
}

/** Lists a viewer's verdict, and passes the reader's choices back to it. */
class VerdictList {
  constructor(viewer) {
    this.viewer = viewer;
    this.folds = new Map(); // those that the reader has opened or closed
  }

  draw() {
    const { verdict, board } = this.viewer;
    const { status, problems, causes, tables, playtest = [] } = verdict;
    const notes = [...new Set([...verdict.notes, ...(board.scene?.notes ?? [])])];
    const cards = causes.map((cause) => this.causeCard(cause));
    const smaller = cards.splice(MOST_CAUSES);
    const start = "Give two teams a base each. Then add resources and fronts for more checks.";
    refill(
      byId("verdicts"),
      playtest.length > 0 && [h("h2", {}, "Playtest"), findings(playtest), h("h2", {}, "From the map alone")],
      !status && h("p", { class: "empty" }, start),
      status && problems.map((problem) => h("p", { class: "problem", role: "alert" }, problem)),
      cards,
      smaller.length > 0 && this.fold("causes", "Smaller causes", `${smaller.length}`, false, smaller),
      notes.map((note) => h("p", { class: "note" }, `Note: ${note}`)),
      tables.map(({ title, rows, is_open }) => this.fold(title, title, "", is_open, figures(rows))),
      this.failingCases(),
      this.checks(),
    );
  }

  fold(name, title, count, startsOpen, ...children) {
    const onclick = () => this.folds.set(name, !fold.open);
    const head = h("summary", { onclick }, h("b", {}, title), h("span", {}, count));
    const fold = h("details", { "data-fold": name, open: this.folds.get(name) ?? startsOpen }, head, children);
    return fold;
  }

  causeCard(cause) {
    const { viewer } = this;
    const isChosen = cause === viewer.cause;
    const onclick = () => viewer.chooseCause(isChosen ? null : cause);
    const head = h(
      "button",
      { type: "button", "aria-pressed": isChosen, onclick },
      badge(cause.status ?? "fail"),
      h("b", {}, cause.message),
      h("span", { class: "size" }, cause.size),
      h("span", { class: "message" }, cause.fails),
    );
    const table = isChosen && viewer.checks().find(({ id }) => id === cause.check)?.table;
    return h(
      "article",
      { class: isChosen ? "cause chosen" : "cause" },
      head,
      cause.advice && h("p", { class: "advice" }, cause.advice),
      isChosen && viewer.source.actions?.({ cause }),
      !viewer.check && cause === viewer.verdict.causes[0] && viewer.source.invitation?.(onclick),
      table?.length > 1 && figures(table),
    );
  }

  /** A way to each case in which a check fails. */
  failingCases() {
    const { viewer } = this;
    const all = viewer.verdict.cases.filter((one) => one.case.version === viewer.case.version);
    const rows = all.flatMap(({ case: which, checks }) => {
      const failed = withStatus(checks, "fail").length;
      const words = [h("span", {}, viewer.nameOf(which)), h("span", { class: "gap" }, `${failed} failed`)];
      return failed ? [toggle(words, same(which, viewer.case), () => viewer.chooseCase(which))] : [];
    });
    const list = h("div", { class: "case-list" }, rows);
    const count = `${rows.length} of ${all.length}`;
    return all.length > 1 && rows.length > 0 && this.fold("cases", "Cases that fail", count, false, list);
  }

  /** The checks of the case that is shown. They start folded, unless there is no cause to read. */
  checks() {
    const { viewer } = this;
    const checks = viewer.checks();
    const skipped = withStatus(checks, "skipped");
    const groups = Object.entries(STATUSES)
      .map(([status, { words }]) => ({ words, some: withStatus(checks, status) }))
      .filter(({ some }) => some.length);
    const title = viewer.cases.length > 1 ? "Checks of this case" : "Checks";
    const tally = groups.map(({ words, some }) => `${some.length} ${words}`).join(", ");
    const { causes, tables, playtest = [] } = viewer.verdict;
    const isAllThereIs = causes.length + tables.length + playtest.length === 0;
    const startsOpen = isAllThereIs || Boolean(viewer.check && !viewer.cause);
    const cards = groups.map(({ some }) => some.map((check) => this.checkCard(check)));
    const reasons = skipped.map(({ id, message }) => h("p", {}, h("b", {}, titleOf(id)), " ", message));
    return [
      cards.length > 0 && this.fold("checks", title, tally, startsOpen, cards),
      reasons.length > 0 && this.fold("skipped", "Checks that do not apply", `${reasons.length}`, false, reasons),
    ];
  }

  checkCard({ id, status, message, gap, table, advice, reason }) {
    const { viewer } = this;
    const isChosen = id === viewer.check && !viewer.cause;
    const onclick = () => {
      this.folds.set("checks", true);
      viewer.chooseCheck(isChosen ? null : id);
    };
    const head = h(
      "button",
      { type: "button", "aria-expanded": isChosen, onclick },
      badge(status),
      h("b", { title: id }, titleOf(id)),
      h("span", { class: "gap" }, gap && `gap ${gap}`),
      h("span", { class: "message" }, message.replace("(tolerance ", "(tolerance\u00a0")),
    );
    const more = isChosen && [
      advice && h("p", { class: "advice" }, advice),
      reason && h("p", { class: "advice" }, `Accepted: ${reason}`),
      status === "fail" && viewer.source.actions?.({ check: id }),
      table.length > 1 && figures(table),
    ];
    const attributes = { "data-check": id, "data-status": status, class: isChosen && "chosen" };
    return h("article", attributes, head, more);
  }
}

/** What recorded play showed, with a line for each of its parts. */
function findings(parts) {
  const row = ({ title, sentence, is_fault }) =>
    h("tr", { class: is_fault && "fault" }, h("td", {}, title), h("td", {}, sentence));
  return h("table", { class: "findings" }, parts.map(row));
}

/** Lets a long name go on to the next line after an underscore or a slash. */
function breakable(text) {
  const parts = (word) => (word.length > LONGEST_UNBROKEN ? word.split(/(?<=[_/])/) : [word]);
  return text.split(/(?<= )/).map((word) => parts(word).map((part, at) => [at > 0 && h("wbr"), part]));
}

function figures([header, ...rows]) {
  const isFigures = header.map((_, at) => at > 0 && rows.every((row) => FIGURE.test(row[at])));
  const row = (tag, cells) =>
    h("tr", {}, cells.map((cell, at) => h(tag, { class: isFigures[at] && "figure" }, breakable(cell))));
  const table = h("table", {}, row("th", header), rows.map((cells) => row("td", cells)));
  return h("div", { class: "figures", tabindex: 0 }, table);
}
