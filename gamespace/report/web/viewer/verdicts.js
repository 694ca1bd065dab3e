// The list of verdicts: failures first, each with a shape as well as a colour.

const STATUSES = {
  fail: { words: "failed", path: "M7 7l6 6M13 7l-6 6" },
  accepted: { words: "accepted", path: "M6 11q2-4 4-1t4-1" },
  pass: { words: "passed", path: "M6 10.5l3 3 5-6.5" },
};
const FIGURE = /^(-?\d[\d.e+-]*( ?[a-z%/]+)?|-|no way|)$/;

const withStatus = (verdicts, status) => verdicts.filter((one) => one.status === status);
const badge = (status) => h("span", { class: `badge ${status}` }, icon(STATUSES[status].path));

function drawSummary(verdicts) {
  const count = (status) => withStatus(verdicts, status).length;
  const ran = verdicts.length - count("skipped");
  const failed = count("fail");
  const checks = (n) => (n === 1 ? "1 check" : `${n} checks`);
  let words = count("accepted") ? "No check fails" : `All ${ran} checks pass`;
  if (ran === 1) words = "No check fails";
  if (failed) words = `${failed} of ${checks(ran)} ${failed === 1 ? "fails" : "fail"}`;
  fill(
    byId("summary"),
    ran ? badge(failed ? "fail" : "pass") : null,
    h("b", {}, ran ? words : "Nothing to check yet"),
    count("accepted") > 0 && h("span", {}, `${count("accepted")} accepted`),
  );
}

function drawVerdicts(verdicts, { chosen, notes, onChoose }) {
  const skipped = withStatus(verdicts, "skipped");
  const wasOpen = byId("verdicts").querySelector("details")?.open;
  const group = ([status, { words }]) => {
    const some = withStatus(verdicts, status);
    const cards = some.map((one) => verdictCard(one, one.id === chosen, onChoose));
    return some.length > 0 && [h("h2", {}, sentence(words)), cards];
  };
  const advice = "Give two teams a base each. Then add resources and fronts for more checks.";
  refill(
    byId("verdicts"),
    skipped.length === verdicts.length && h("p", { class: "empty" }, advice),
    Object.entries(STATUSES).map(group),
    skipped.length > 0 &&
      h(
        "details",
        { open: wasOpen },
        h("summary", {}, `${skipped.length} skipped`),
        skipped.map(({ id, message }) => h("p", {}, h("b", {}, titleOf(id)), " ", message)),
      ),
    notes.map((note) => h("p", { class: "note" }, `Note: ${note}`)),
  );
}

function verdictCard({ id, status, message, gap, table, advice, reason }, isChosen, onChoose) {
  const head = h(
    "button",
    { type: "button", "aria-expanded": isChosen, onclick: () => onChoose(isChosen ? null : id) },
    badge(status),
    h("b", { title: id }, titleOf(id)),
    h("span", { class: "gap" }, gap && `gap ${gap}`),
    h("span", { class: "message" }, message.replace("(tolerance ", "(tolerance\u00a0")),
  );
  const more = isChosen && [
    advice && h("p", { class: "advice" }, advice),
    reason && h("p", { class: "advice" }, `Accepted: ${reason}`),
    table.length > 1 && h("div", { class: "figures", tabindex: 0 }, figures(table)),
  ];
  const attributes = { "data-check": id, "data-status": status, class: isChosen && "chosen" };
  return h("article", attributes, head, more);
}

function figures([header, ...rows]) {
  const isFigures = header.map((_, at) => at > 0 && rows.every((row) => FIGURE.test(row[at])));
  const row = (tag, cells) =>
    h("tr", {}, cells.map((cell, at) => h(tag, { class: isFigures[at] && "figure" }, cell)));
  return h("table", {}, row("th", header), rows.map((cells) => row("td", cells)));
}
