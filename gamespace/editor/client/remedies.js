// What the editor offers on a failure's card: repairs to preview and apply, or to accept it.

/** The controls on one failure's card, and the repairs that were found for it. */
class Remedies {
  constructor(editor) {
    // `found` is the latest search: its `checks`, and its `advice` once that has come.
    Object.assign(this, { editor, found: null, previewed: null });
  }

  /** The controls for the chosen cause, or for a single check that fails. */
  draw({ cause, check }) {
    Object.assign(this, { cause, checks: cause?.checks ?? [check], row: h("div", { class: "remedies" }) });
    if (!this.isCurrent()) this.previewed = null;
    return this.offer();
  }

  /** The drawing of the repair that is previewed, which takes the place of its check's. */
  preview(check) {
    return this.isCurrent() && this.checks.includes(check) ? this.previewed?.layer : null;
  }

  /** Repairs hold only for the draft that they were found for. */
  forget() {
    Object.assign(this, { found: null, previewed: null });
    if (this.row) this.offer();
  }

  isCurrent() {
    return this.found !== null && same(this.found.checks, this.checks);
  }

  offer() {
    const found = this.isCurrent() ? this.found : null;
    const buttons = [!found && action("Find a repair", () => this.search()), action("Accept…", () => this.askReason())];
    const answer = found && (found.advice ? this.advice(found.advice) : hint("Looking for a repair…"));
    refill(this.row, answer, h("div", {}, buttons));
    return this.row;
  }

  advice({ repairs, doubts, to_build }) {
    const { editor, checks } = this;
    const card = (repair, index) =>
      h(
        "section",
        { class: "repair" },
        h("p", {}, sentence(repair.words)),
        repair.reasons.map((reason) => hint(`Why: ${reason}.`)),
        hint(repair.is_writable ? repair.outcome : `Build this in the level itself. ${repair.outcome}`),
        h(
          "div",
          {},
          repair.is_writable && action("Apply", () => editor.do("apply_repair", { checks, index }), "primary"),
          repair === this.previewed
            ? action("Hide preview", () => this.show(null), "on")
            : action("Preview", () => this.show(repair)),
        ),
      );
    const unverified = "Build this in the level itself. It has not been verified.";
    return [
      doubts.map(hint),
      repairs.map(card),
      to_build.map((words) => h("section", { class: "repair" }, h("p", {}, sentence(words)), hint(unverified))),
      repairs.length + to_build.length === 0 && hint("No repair was found that harms no other check."),
    ];
  }

  async search() {
    const { editor, checks } = this;
    const found = (this.found = { checks });
    this.offer();
    try {
      found.advice = await editor.server.ask("repairs", editor.state.cases[0], { checks });
    } catch (error) {
      if (this.found === found) this.found = null;
      if (!error.stale) say(error.message);
    }
    if (this.found === found && this.isCurrent()) this.show(found.advice.repairs[0] ?? null);
    else this.offer();
  }

  async show(repair) {
    const { viewer, board } = this.editor;
    this.previewed = repair;
    this.offer();
    await viewer.refresh();
    board.fit();
  }

  askReason() {
    const { editor, cause, checks } = this;
    const sharesACheck = (other) => other !== cause && other.checks.some((id) => checks.includes(id));
    const others = editor.viewer.verdict.causes.filter(sharesACheck);
    const shared = cause && others.length > 0 && ` That covers ${others.length} more of the causes, wholly or in part.`;
    const reason = h("input", { type: "text", required: true, autocomplete: "off" });
    const onsubmit = (event) => {
      event.preventDefault();
      editor.do("accept", { checks, reason: reason.value });
    };
    const form = h(
      "form",
      { onsubmit },
      h("label", { class: "field" }, h("span", {}, "Why it is accepted"), reason),
      hint([`Accepts the present failure of ${checks.join(", ")}, until it grows.`, shared]),
      h("div", {}, h("button", { class: "action primary" }, "Accept"), action("Cancel", () => this.offer())),
    );
    fill(this.row, form);
    reason.focus();
  }
}
