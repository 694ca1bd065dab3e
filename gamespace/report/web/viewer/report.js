// The report: a viewer of what is stored in the page. It opens on the first failure.

const stored = (which) => DATA.cases.find((one) => same(one.case, which));

const viewer = new Viewer({
  async scene(which) {
    const parts = Object.entries(stored(which).scene);
    return Object.fromEntries(parts.map(([name, at]) => [name, DATA.parts[at]]));
  },
  verdicts: async (which) => stored(which).verdicts,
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
const asked = DATA.show.length ? DATA.show : withStatus(opening.verdicts, "fail").map(({ id }) => id);

viewer.setCases(DATA.cases.map((one) => one.case), opening.case);
viewer
  .choose({
    check: asked.find((name) => name in opening.causes) ?? null,
    shown: layersAsked.length ? new Set(layersAsked.map((name) => name.split(":")[0])) : viewer.shown,
    from: layersAsked.find((name) => name.includes(":"))?.replace(/^.*?:/, "") ?? null,
  })
  .then(() => viewer.showStoreyOfCause());
