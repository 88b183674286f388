/** The PE-by-PE map, with host bands and totals along the edges. A square of it is {row, column, span}. */
class HeatMap {
  static LEAD = 72; // left of and above the cells: title, hosts, ranks
  static TRAIL = 44; // right of and below them: totals

  constructor(canvas, hosts) {
    this.canvas = canvas;
    this.hosts = hosts;
    this.hostNames = [...new Set(hosts)];
    this.whole = {row: 0, column: 0, span: hosts.length};
  }

  /**
   * Takes {pairs: Map of from * size + to -> {from, to, value}, order: ranks, present: Set of ranks, log, format,
   * describe(from, to)}, and the square to show, or null for all.
   */
  show(model, window) {
    this.model = model;
    this.zoom(window ?? this.whole);
  }

  zoom(window) {
    const {row, column, span} = this.window = window;
    this.rows = this.model.order.slice(row, row + span);
    this.columns = this.model.order.slice(column, column + span);
    // A button that is truly disabled would lose the keyboard's focus.
    byId("zoom-in").ariaDisabled = span <= 2;
    byId("zoom-out").ariaDisabled = byId("unzoom").ariaDisabled = span === this.whole.span;
    this.draw();
  }

  draw() {
    const {LEAD, TRAIL} = HeatMap, span = this.rows.length, ratio = devicePixelRatio;
    const room = Math.max(100, this.canvas.parentElement.clientWidth - LEAD - TRAIL);
    const wanted = Math.min(room, this.hosts.length <= 32 ? 480 : room, span === 1 ? 160 : room);
    // Whole pixels a cell keep the pattern even, unless that wastes too much room.
    const whole = Math.floor(wanted * ratio / span) / ratio;
    this.cell = whole * span > .8 * wanted ? whole : wanted / span;
    this.side = this.cell * span;
    const outer = Math.ceil(LEAD + this.side + TRAIL);
    this.canvas.width = this.canvas.height = outer * ratio;
    this.canvas.style.width = this.canvas.style.height = outer + "px";
    const pen = this.pen = this.canvas.getContext("2d", {willReadFrequently: true});
    pen.scale(ratio, ratio);
    pen.translate(LEAD, LEAD);
    pen.textAlign = "center";
    pen.textBaseline = "middle";

    const rowOf = new Map(this.rows.map((pe, i) => [pe, i])), columnOf = new Map(this.columns.map((pe, i) => [pe, i]));
    const cells = [...this.model.pairs.values()]
      .filter(pair => rowOf.has(pair.from) && columnOf.has(pair.to))
      .map(pair => ({row: rowOf.get(pair.from), column: columnOf.get(pair.to), value: pair.value}))
      .sort((a, b) => a.value - b.value); // where cells share a pixel, the hottest shows
    this.drawCells(cells);
    this.drawAxis(this.columns, cells.map(cell => [cell.column, cell.value]), "Target PE", false);
    this.drawAxis(this.rows, cells.map(cell => [cell.row, cell.value]), "PE that starts the operation", true);
    this.picture = pen.getImageData(0, 0, this.canvas.width, this.canvas.height);
  }

  /** A rectangle whose edges fall on device pixels. */
  box(x, y, width, height) {
    const ratio = devicePixelRatio, snap = value => Math.round(value * ratio) / ratio;
    const left = snap(x), top = snap(y);
    this.pen.fillRect(
      left, top, Math.max(snap(x + width) - left, 1 / ratio), Math.max(snap(y + height) - top, 1 / ratio));
  }

  drawCells(cells) {
    const {pen, cell, side, model} = this, gap = cell >= 40 ? 2 : cell >= 10 ? 1 : 0;
    pen.fillStyle = style("--empty");
    this.box(0, 0, side, side);
    pen.fillStyle = style("--notice") + "30";
    this.rows.forEach((pe, row) => model.present.has(pe) || this.box(0, row * cell, side, cell));
    if (gap > 0) {
      pen.fillStyle = style("--card");
      for (let i = 1; i <= this.rows.length; i++) {
        this.box(i * cell - gap, 0, gap, side);
        this.box(0, i * cell - gap, side, gap);
      }
    }
    const shade = this.colourScale(cells.map(each => each.value));
    pen.font = `600 ${cell >= 80 ? 14 : 11}px system-ui, sans-serif`;
    for (const {row, column, value} of cells) {
      const [red, green, blue] = shade(value);
      pen.fillStyle = `rgb(${red} ${green} ${blue})`;
      this.box(column * cell, row * cell, cell - gap, cell - gap);
      if (cell >= 52) {
        pen.fillStyle = .3 * red + .59 * green + .11 * blue > 140 ? "#1b2030" : "#fff";
        pen.fillText(model.format(value), (column + .5) * cell - 1, (row + .5) * cell, cell - 6);
      }
    }
    if (cells.length === 0) {
      pen.fillStyle = style("--quiet");
      pen.fillText("No traffic of this kind", side / 2, side / 2);
    }
  }

  /** Fills in the legend, and returns what gives a value its colour. The values ascend. */
  colourScale(values) {
    const stops = style("--ramp").split(" ");
    const channels = stops.map(hex => [1, 3, 5].map(at => parseInt(hex.slice(at, at + 2), 16)));
    const high = values.at(-1) ?? 0;
    // At least a factor of ten, so that nearly equal values look nearly equal.
    const low = this.model.log ? Math.max(1, Math.min(values.find(value => value > 0) ?? 1, Math.floor(high / 10))) : 0;
    byId("ramp").style.background = `linear-gradient(to right, ${stops})`;
    byId("low").textContent = this.model.format(Math.min(low, high));
    byId("high").textContent = this.model.format(high);
    return value => {
      const share = value <= 0 ? 0 : high <= low ? 1
        : this.model.log ? Math.log(value / low) / Math.log(high / low) : value / high;
      const at = share * (stops.length - 1), below = Math.min(Math.floor(at), stops.length - 2);
      return channels[below].map((from, i) => Math.round(from + (channels[below + 1][i] - from) * (at - below)));
    };
  }

  /** Draws along the top, or mirrored along the left: `along` follows the axis and `across` leaves the cells. */
  drawAxis(pes, values, title, vertical) {
    const {pen, cell, side} = this;
    const box = (along, across, length, depth) =>
      vertical ? this.box(across, along, depth, length) : this.box(along, across, length, depth);
    const label = (text, along, across, turned) => {
      pen.save();
      pen.translate(vertical ? across : along, vertical ? along : across);
      if (vertical && turned) pen.rotate(-Math.PI / 2);
      pen.fillText(text, 0, 0);
      pen.restore();
    };
    pen.font = "11px system-ui, sans-serif";
    pen.fillStyle = style("--quiet");
    label(title, side / 2, -64, true);
    label("Total", side + 22, vertical ? -20 : -12, false);
    const step = powerOfTwoStep(26 / cell);
    pes.forEach((pe, i) => i % step === 0 && label(pe, (i + .5) * cell, vertical ? -15 : -12, false));

    const starts = pes.flatMap((pe, i) => i === 0 || this.hosts[pe] !== this.hosts[pes[i - 1]] ? [i] : []);
    starts.forEach((start, run) => {
      const host = this.hosts[pes[start]], length = ((starts[run + 1] ?? pes.length) - start) * cell;
      pen.fillStyle = seriesColour(this.hostNames.indexOf(host));
      box(start * cell, -35, length - (length > 8 ? 2 : 0), 5);
      pen.fillStyle = style("--ink");
      label(this.fitted(host, length - 6), start * cell + length / 2, -45, true);
      if (start > 0 && side / starts.length >= 20) {
        pen.fillStyle = style("--quiet") + (cell >= 10 ? "" : "50");
        box(start * cell - 1, 0, 1, side);
      }
    });

    const totals = pes.map(() => 0);
    values.forEach(([at, value]) => totals[at] += value);
    const most = largest(totals), inset = cell >= 10 ? cell * .2 : 0;
    pen.fillStyle = style("--quiet") + "50";
    totals.forEach((total, i) => total > 0 && box(i * cell + inset, side + 6, cell - 2 * inset, 32 * total / most));
  }

  /** A name that is too long keeps its end, where hosts' names differ. */
  fitted(host, width) {
    const name = /^[\d.:]+$/.test(host) ? host : host.split(".")[0] || host;
    for (let cut = 0; cut === 0 || cut <= name.length - 2; cut++) {
      const text = cut === 0 ? name : "…" + name.slice(cut);
      if (this.pen.measureText(text).width <= width) return text;
    }
    return "";
  }

  /** Where the cells begin, in the browser's window. */
  corner() {
    const {left, top} = this.canvas.getBoundingClientRect();
    return {x: left + HeatMap.LEAD, y: top + HeatMap.LEAD};
  }

  covers(point) {
    const corner = this.corner();
    return ["x", "y"].every(axis => point[axis] >= corner[axis] && point[axis] < corner[axis] + this.side);
  }

  nearestCell(point) {
    const corner = this.corner(), {row, column, span} = this.window;
    const index = axis => clamp(Math.floor((point[axis] - corner[axis]) / this.cell), 0, span - 1);
    return {row: row + index("y"), column: column + index("x")};
  }

  centreOf({row, column}) {
    const {x, y} = this.corner();
    return {x: x + (column - this.window.column + .5) * this.cell, y: y + (row - this.window.row + .5) * this.cell};
  }

  describe({row, column}) {
    return this.model.describe(this.model.order[row], this.model.order[column]);
  }

  /** Marks one square, or with null none. */
  outline(square) {
    const {pen, cell, window} = this;
    pen.putImageData(this.picture, 0, 0);
    if (!square) return;
    pen.strokeStyle = style("--notice");
    pen.lineWidth = 2;
    const side = square.span * cell + 1;
    pen.strokeRect((square.column - window.column) * cell - 1, (square.row - window.row) * cell - 1, side, side);
  }
}
