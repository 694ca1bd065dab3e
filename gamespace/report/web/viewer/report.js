// The report: a viewer of what is stored in the page. It opens on the largest cause.

const stored = (which) => DATA.cases.find((one) => same(one.case, which));

const viewer = new Viewer({
  async scene(which) {
    const parts = Object.entries(stored(which).scene);
    return Object.fromEntries(parts.map(([name, at]) => [name, DATA.parts[at]]));
  },
  verdict: async () => DATA.verdict,
  layer: async (which, name) => DATA.parts[stored(which).layers[name]],
  cause: async (which, id) => DATA.parts[stored(which).causes[id]],
  place(scene, board) {
    board.teams.set(scene.teams);
    board.setScene(scene);
    board.setNodes(scene.nodes);
  },
  failed(error) {
    throw error;
  },
});

const opening = DATA.cases.find((one) => one.case.movement === DATA.movement);
const layersAsked = DATA.show.filter((name) => name in opening.layers);
const [largest] = DATA.verdict.causes;

viewer.setCases(DATA.cases.map((one) => one.case), opening.case);
viewer.setVerdict(DATA.verdict);
if (layersAsked.length) {
  viewer.shown = new Set(layersAsked.map((name) => name.split(":")[0]));
  viewer.from = layersAsked.find((name) => name.includes(":"))?.replace(/^.*?:/, "") ?? null;
}
if (largest && !DATA.show.length) viewer.chooseCause(largest);
else viewer.chooseCheck(DATA.show.find((name) => name in opening.causes) ?? null);
