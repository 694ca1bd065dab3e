// Builds elements. Strings always become text, so no name can turn into markup.

const DATA = JSON.parse(document.getElementById("data").textContent);

const byId = (id) => document.getElementById(id);
const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);
const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1);
const titleOf = (id) => sentence(id.replace(/_/g, " "));

/** Replaces an element's children. Lists are flattened, and false, null and "" are left out. */
function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return element;
}

/** Gives a new element its attributes and children. A function under "onclick" listens for clicks. */
function setUp(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (name.startsWith("aria-") || (value !== false && value != null)) {
      element.setAttribute(name, value);
    }
  }
  return fill(element, children);
}

/** An HTML element: h("p", { class: "note" }, "Some words"). */
const h = (tag, attributes = {}, ...children) => setUp(document.createElement(tag), attributes, children);

const svg = (tag, attributes = {}, ...children) => setUp(L.SVG.create(tag), attributes, children);

/** A line drawing on a grid of 20 by 20. */
const icon = (path) =>
  svg("svg", { class: "icon", viewBox: "0 0 20 20", "aria-hidden": true }, svg("path", { d: path }));

/** A labelled list of [value, words]. */
function chooser(label, options, chosen, onChoose) {
  const list = h(
    "select",
    { "aria-label": label, onchange: () => onChoose(options[list.selectedIndex][0]) },
    options.map(([value, words]) => h("option", { selected: same(value, chosen) }, words)),
  );
  return h("label", { class: "field" }, h("span", {}, label), list);
}

/** A button that is on or off. */
const toggle = (words, isOn, onclick, more = {}) =>
  h("button", { type: "button", "aria-pressed": isOn, onclick, ...more }, words);

/** Fills an element anew, and leaves the keyboard's focus where it was. */
function refill(element, ...children) {
  const controls = () => [...element.querySelectorAll("button, select, summary")];
  const at = controls().indexOf(document.activeElement);
  fill(element, children);
  controls()[at]?.focus({ preventScroll: true });
}
