// What the editor offers on a failure's card: to accept it with a reason.

class Remedies {
  constructor(editor) {
    this.editor = editor;
  }

  /** The controls for the chosen cause, or for a single check that fails. */
  draw({ cause, check }) {
    const row = h("div", { class: "remedies" });
    const offer = () => fill(row, h("div", {}, action("Accept…", () => this.askReason(row, cause, check, offer))));
    return offer();
  }

  askReason(row, cause, check, cancel) {
    const checks = cause?.checks ?? [check];
    const others = this.editor.viewer.verdict.causes.filter(
      (other) => other !== cause && other.checks.some((id) => checks.includes(id)),
    );
    const reason = h("input", { type: "text", required: true, autocomplete: "off" });
    const onsubmit = (event) => {
      event.preventDefault();
      this.editor.do("accept", { checks, reason: reason.value });
    };
    const shared = cause && others.length > 0 && ` That covers ${others.length} more of the causes, wholly or in part.`;
    const form = h(
      "form",
      { onsubmit },
      h("label", { class: "field" }, h("span", {}, "Why it is accepted"), reason),
      hint([`Accepts ${checks.join(", ")} as it is now. It fails again if it grows.`, shared]),
      h("div", {}, h("button", { class: "action primary" }, "Accept"), action("Cancel", cancel)),
    );
    fill(row, form);
    reason.focus();
  }
}
