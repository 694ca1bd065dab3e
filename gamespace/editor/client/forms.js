// The small controls of the editor's panel.

const hint = (words) => h("p", { class: "hint" }, words);
const action = (words, onclick, kind = "") =>
  h("button", { type: "button", class: `action ${kind}`, onclick }, words);

function textField(label, value, onChange, more = {}) {
  const onchange = () => onChange(input.value.trim());
  const input = h("input", { type: "text", value, spellcheck: "false", onchange, ...more });
  return h("label", { class: "field" }, h("span", {}, label), input);
}

/** An empty field gives null. */
function numberField(label, value, onChange, placeholder) {
  const changed = (text) => onChange(text === "" ? null : Number(text));
  return textField(label, value, changed, { type: "number", min: 0, step: "any", placeholder });
}

function tickBox(label, checked, onChange) {
  const input = h("input", { type: "checkbox", checked, onchange: () => onChange(input.checked) });
  return h("label", { class: "tick" }, input, label);
}

function teamField(teams, value, onChange) {
  const names = new Set([...teams.map(({ name }) => name), "blue", "red"]);
  return [
    textField("Team", value, (team) => onChange(team || null), { list: "teams", placeholder: "none" }),
    h("datalist", { id: "teams" }, [...names].map((name) => h("option", { value: name }))),
  ];
}

const surfaceField = (label, surfaces, chosen, onChoose) =>
  chooser(label, surfaces.map((name) => [name, name]), chosen, onChoose);
