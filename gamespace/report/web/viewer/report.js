// The report: a viewer of what is stored in the page.

const stored = (which) => DATA.cases.find((one) => same(one.case, which));

const viewer = new Viewer({
  async scene(which) {
    const parts = Object.entries(stored(which).scene);
    return Object.fromEntries(parts.map(([name, at]) => [name, DATA.parts[at]]));
  },
  verdict: async () => DATA.verdict,
  layer: async (which, name) => DATA.parts[stored(which).layers[name]],
  cause: async (which, id) => DATA.parts[stored(which).causes[id]],
  drawScene(scene, board) {
    board.teams.set(scene.teams);
    board.setScene(scene);
    board.setNodes(scene.nodes);
  },
  failed(error) {
    throw error;
  },
});

async function showView({ case: which, check, layers, team }) {
  if (check) return viewer.chooseCheck(check, which);
  await viewer.chooseCase(which, { check: null, cause: null, shown: new Set(layers), from: team });
  return viewer.board.fit();
}

/** Offers each view that --show asked for, if one cannot hold it all. */
function offerViews() {
  const button = (view) => h("button", { type: "button", onclick: () => showView(view) }, view.names.join(" + "));
  const attributes = { id: "asked", class: "chips", role: "group", "aria-label": "Asked for" };
  byId("cases").after(h("div", attributes, h("span", {}, "Asked for:"), DATA.views.map(button)));
}

const fitsOpening = (which) => Object.entries(DATA.opening).every(([part, value]) => same(which[part], value));
const allCases = DATA.cases.map((one) => one.case);

viewer.setCases(allCases, allCases.find(fitsOpening));
viewer.setVerdict(DATA.verdict);
if (DATA.views.length > 1) offerViews();
if (DATA.views.length) showView(DATA.views[0]);
else viewer.chooseCause(DATA.verdict.causes.find((cause) => fitsOpening(cause.case)) ?? null);
