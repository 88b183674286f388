/** Lets a mouse, fingers or the keyboard read the map's cells and zoom it. Cells are numbered as in the whole map. */
class MapInput {
  /** The cell that was last clicked, tapped or reached by keys. */
  cursor = null;

  /** The pointers that are down, each with its latest event. */
  pointers = new Map();

  /** While a drag or a pinch goes on: what gives the square that it would zoom to. */
  gesture = null;

  constructor(map, onZoom) {
    this.map = map;
    this.onZoom = onZoom;
    const canvas = map.canvas;
    canvas.onpointerdown = event => this.press(event);
    canvas.onpointermove = event => this.move(event);
    canvas.onpointerup = event => this.release(event);
    canvas.onpointercancel = () => this.cancel();
    // A finger leaves as soon as it lifts, and its cell should stay readable.
    canvas.onpointerleave = event => event.pointerType === "touch" || this.clear();
    canvas.onfocus = () => canvas.matches(":focus-visible") && this.step(0, 0);
    canvas.onblur = () => this.clear();
    canvas.ondblclick = byId("unzoom").onclick = () => this.zoomTo(map.whole);
    byId("zoom-in").onclick = () => this.zoomBy(2);
    byId("zoom-out").onclick = () => this.zoomBy(1 / 2);
    const zoomKey = factor => () => {
      this.zoomBy(factor);
      this.step(0, 0);
    };
    handleKeys(canvas, {
      ArrowUp: () => this.step(-1, 0), ArrowDown: () => this.step(1, 0),
      ArrowLeft: () => this.step(0, -1), ArrowRight: () => this.step(0, 1),
      Home: () => this.step(0, -size), End: () => this.step(0, size),
      PageUp: () => this.step(-16, 0), PageDown: () => this.step(16, 0),
      "+": zoomKey(2), "=": zoomKey(2), "-": zoomKey(1 / 2), Escape: zoomKey(1 / size),
    });
  }

  press(event) {
    if (event.button !== 0 || (this.pointers.size === 0 && !this.map.covers(event))) return;
    // The drag then goes on, and ends, wherever the pointer is.
    this.map.canvas.setPointerCapture(event.pointerId);
    this.pointers.set(event.pointerId, event);
    this.gesture = this.pointers.size === 1 ? this.drag(event) : this.pinch();
  }

  drag(start) {
    const from = this.map.nearestCell(start), {row, column, span: shown} = this.map.window;
    return () => {
      const to = this.map.nearestCell(this.pointers.get(start.pointerId));
      const span = 1 + Math.max(Math.abs(to.row - from.row), Math.abs(to.column - from.column));
      return {
        row: Math.min(from.row, to.row, row + shown - span),
        column: Math.min(from.column, to.column, column + shown - span),
        span,
      };
    };
  }

  pinch() {
    const gap = ([a, b]) => Math.max(1, Math.hypot(a.x - b.x, a.y - b.y));
    const [first, second] = this.pointers.values();
    const centre = this.map.nearestCell({x: (first.x + second.x) / 2, y: (first.y + second.y) / 2});
    return () => this.squareAround(centre, gap(this.pointers.values()) / gap([first, second]));
  }

  move(event) {
    if (this.pointers.has(event.pointerId)) {
      this.pointers.set(event.pointerId, event);
      hideTip();
      this.map.outline(this.gesture());
    } else if (this.map.covers(event)) {
      this.describe(this.map.nearestCell(event), event);
    } else {
      this.clear();
    }
  }

  release(event) {
    if (!this.pointers.has(event.pointerId)) return;
    this.pointers.set(event.pointerId, event);
    const square = this.gesture();
    this.cancel();
    if (square.span > 1) {
      this.zoomTo(square);
    } else {
      this.cursor = {row: square.row, column: square.column};
      this.describe(this.cursor, event);
    }
  }

  cancel() {
    this.pointers.clear();
    this.gesture = null;
    this.clear();
  }

  /** Moves the cursor, and the zoomed map with it once it reaches an edge. */
  step(down, right) {
    const window = this.map.window, {row, column} = this.shownCursor() ?? window;
    this.cursor = {row: clamp(row + down, 0, size - 1), column: clamp(column + right, 0, size - 1)};
    if (!this.shownCursor()) {
      const follow = axis => clamp(window[axis], this.cursor[axis] - window.span + 1, this.cursor[axis]);
      this.zoomTo({row: follow("row"), column: follow("column"), span: window.span});
    }
    const {y} = this.map.centreOf(this.cursor);
    scrollToShow(y - this.map.cell / 2, y + this.map.cell / 2);
    this.describe(this.cursor, this.map.centreOf(this.cursor));
  }

  shownCursor() {
    const {cursor, map: {window}} = this;
    const shows = axis => cursor[axis] >= window[axis] && cursor[axis] < window[axis] + window.span;
    return cursor && shows("row") && shows("column") ? cursor : null;
  }

  zoomBy(factor) {
    const {row, column, span} = this.map.window, half = Math.floor(span / 2);
    this.zoomTo(this.squareAround(this.shownCursor() ?? {row: row + half, column: column + half}, factor));
  }

  squareAround(cell, factor) {
    const span = Math.min(size, Math.max(2, Math.round(this.map.window.span / factor)));
    const first = axis => clamp(cell[axis] - Math.floor(span / 2), 0, size - span);
    return {row: first("row"), column: first("column"), span};
  }

  zoomTo(square) {
    hideTip();
    this.map.zoom(square);
    this.onZoom(square.span < size ? square : null);
  }

  describe(cell, point) {
    this.map.outline({...cell, span: 1});
    showTip(point, this.map.describe(cell));
  }

  clear() {
    this.map.outline(null);
    hideTip();
  }
}
