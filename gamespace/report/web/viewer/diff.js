// What a comparison adds to the report: a switch between the map before and after.

const VERSIONS = ["before", "after"];

/** The view, the layers and the chosen cause stay, so that only what was edited moves. */
function showVersion(version) {
  const own = viewer.cases.filter((one) => one.version === version);
  return viewer.chooseCase(mostLike(own, viewer.case), {});
}

function drawVersions() {
  const button = (version) => toggle(sentence(version), version === viewer.case.version, () => showVersion(version));
  refill(byId("versions"), VERSIONS.map(button));
}

if (viewer.cases.some(({ version }) => version === "before")) {
  byId("name").after(h("p", { id: "against" }, `Compared with ${DATA.against}`));
  byId("stage").prepend(h("div", { id: "versions", class: "segments", role: "group", "aria-label": "Version" }));
  viewer.board.map.on("case", drawVersions);
  drawVersions();
}
