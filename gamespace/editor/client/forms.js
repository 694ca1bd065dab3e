// The small controls of the editor's panel.

const hint = (words) => h("p", { class: "hint" }, words);
const action = (words, onclick, kind = "") =>
  h("button", { type: "button", class: `action ${kind}`, onclick }, words);

/** Enter keeps what was typed, and Escape drops it. Both leave the field, so that the shortcuts work again. */
function textField(label, value, onChange, more = {}) {
  let before;
  const onfocus = () => (before = input.value);
  const onchange = () => onChange(input.value.trim());
  const onkeydown = ({ key, isComposing }) => {
    if (isComposing) return;
    if (key === "Escape") input.value = before;
    if (key === "Escape" || key === "Enter") input.blur();
  };
  const input = h("input", { type: "text", value, spellcheck: "false", onfocus, onchange, onkeydown, ...more });
  return h("label", { class: "field" }, h("span", {}, label), input);
}

/** A figure as it is typed anywhere: 2.5 or 2,5. NaN if it is none, or if it could be two. */
function figureOf(text) {
  const mayBeThousands = /^[1-9]\d{0,2},\d{3}$/.test(text);
  return /^(\d+[.,]?\d*|[.,]\d+)$/.test(text) && !mayBeThousands ? Number(text.replace(",", ".")) : NaN;
}

/** An empty field gives null. It is a text field, since a browser's own would drop a comma. */
function numberField(label, value, onChange, placeholder) {
  const changed = (text) => {
    const figure = text === "" ? null : figureOf(text);
    field.querySelector("input").ariaInvalid = Number.isNaN(figure);
    if (!Number.isNaN(figure)) onChange(figure);
    else say(`${label} was not changed: "${text}" is not a plain number of 0 or more, such as 2.5 or 1500.`);
  };
  const field = textField(label, value, changed, { inputmode: "decimal", placeholder });
  return field;
}

/** The names in a text such as "blue, red". */
const namesIn = (text) => text.split(",").map((name) => name.trim()).filter(Boolean);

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
