// The tool that turns lengths into seconds: an image's scale, and a profile's speed and size.

function scaleTool(editor) {
  // This part is drawn by itself, so that a speed which is being typed under it is not lost.
  const scalePart = h("div", { class: "part" });
  const drawScale = () => fill(scalePart, scaleForm());

  const scaleForm = () => {
    if (editor.clicks.length < 2) return hint("Click both ends of something whose length you know.");
    const [start, end] = editor.clicks;
    const measured = Math.hypot(end.x - start.x, end.y - start.y);
    const rescale = (real) => {
      if (!real) return say("A length must be more than 0.");
      editor.setClicks([]);
      return editor.do("set_scale", { measured, real }, { fromForm: editor.selection });
    };
    return [
      numberField("Its real length", null, rescale, `now ${Number(measured.toPrecision(4))}`),
      hint("In the game's units, such as metres. Nodes, walls and links keep their places. Speeds, sizes and ranges stay as typed."),
    ];
  };

  const profileForm = () => {
    const { profiles, is_flat } = editor.state;
    const profile = profiles.find(({ name }) => name === editor.viewer.case?.movement) ?? profiles[0];
    const field = (key, placeholder) => {
      const set = (value) => editor.do("set_profile", { name: profile.name, keys: { [key]: value } }, { fromForm: editor.selection });
      return numberField(sentence(key), profile[key], set, placeholder);
    };
    return [
      h("h3", {}, "Movement", h("span", {}, profile.name)),
      h("div", { class: "pair" }, field("speed", "none"), field("radius", "0")),
      !is_flat && field("height", "none"),
      hint("Speed is in units a second. With one, walks are given in seconds."),
    ];
  };

  return {
    title: "Scale and speed",
    key: "s",
    path: "M10 17.5a6.5 6.5 0 1 0 0-13 6.5 6.5 0 0 0 0 13zM10 11l2.5-3M8 2h4",
    click(click) {
      const { clicks, state } = editor;
      if (!state.is_image || same(clicks, [click])) return;
      editor.setClicks(clicks.length === 1 ? [...clicks, click] : [click]);
      drawScale().querySelector("input")?.focus();
    },
    follow: drawScale,
    panel: () => [editor.state.is_image && drawScale(), profileForm()],
  };
}
