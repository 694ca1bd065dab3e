// The map's own image, which shows through while colours are picked.

class SourceImage {
  constructor(editor) {
    Object.assign(this, { editor, overlay: null, revision: null });
  }

  /** Any change may have brought another image, or other bounds. */
  async draw() {
    const { tool, state, board, server, viewer } = this.editor;
    document.body.classList.toggle("picking", Boolean(tool.showsImage));
    if (!tool.showsImage || !board.scene) return;
    const frame = await server.ask("frame", viewer.case).catch(() => null);
    if (!frame) return;
    const bounds = board.bounds([frame.left, frame.top, frame.right, frame.bottom]);
    const url = `${address("/image")}&revision=${state.revision}`;
    this.overlay ??= L.imageOverlay(url, bounds, { pane: "image" }).addTo(board.map);
    this.overlay.setBounds(bounds);
    if (state.revision !== this.revision) this.overlay.setUrl(url);
    this.revision = state.revision;
  }
}
