/** A chart of stacked columns, each of which shows its numbers to a pointer or to the arrow keys. */
class ColumnChart {
  static LEFT = 56;
  static TOP = 8;

  /** The column that the keys have reached. */
  cursor = 0;

  /** A box that covers each column, with that column's tip. */
  targets = [];

  constructor(box, legend) {
    this.box = box;
    this.legend = legend;
    box.onfocus = () => box.matches(":focus-visible") && this.step(0);
    box.onblur = () => this.clear();
    box.onpointerleave = event => event.pointerType === "touch" || this.clear();
    handleKeys(box, {
      ArrowLeft: () => this.step(-1), ArrowRight: () => this.step(1),
      Home: () => this.step(-Infinity), End: () => this.step(Infinity),
      Escape: () => this.clear(),
    });
  }

  /**
   * A column is {label, values, tip}, with a value for each of the series, which are {label, colour, group?}.
   * `roundUp` rounds the distance between grid lines.
   */
  draw({height, series, columns, format, roundUp, labelWidth}) {
    const {LEFT, TOP} = ColumnChart, bottom = height - 22;
    const used = series.filter((_, i) => columns.some(column => column.values[i] > 0));
    this.drawLegend(used);
    this.targets = [];
    if (used.length === 0) {
      this.box.replaceChildren(element("p", "quiet", "None"));
      return;
    }
    const width = this.box.clientWidth, slot = (width - LEFT - 8) / columns.length;
    const bar = Math.min(slot >= 4 ? slot * .74 : slot, 96);
    const tallest = largest(columns.map(column => sum(column.values)));
    const grid = roundUp(tallest / 4), lines = Math.ceil(tallest / grid);
    const y = value => bottom - (bottom - TOP) * value / (grid * lines);
    const chart = shape("svg", {width, height, "aria-hidden": true});
    for (let line = 0; line <= lines; line++) {
      const at = Math.round(y(line * grid)) + .5;
      chart.append(
        shape("line", {x1: LEFT, x2: width - 8, y1: at, y2: at}),
        shape("text", {x: LEFT - 6, y: at + 4, "text-anchor": "end"}, line === 0 ? "0" : format(line * grid)));
    }
    const every = powerOfTwoStep(labelWidth / slot);
    columns.forEach(({label, values, tip}, index) => {
      const middle = LEFT + (index + .5) * slot;
      let base = bottom;
      values.forEach((value, i) => {
        if (value <= 0) return;
        const tall = Math.max(bottom - y(value), base === bottom ? 1 : 0);
        base -= tall;
        chart.append(shape("rect", {x: middle - bar / 2, y: base, width: bar, height: tall, fill: series[i].colour}));
      });
      if (index % every === 0) chart.append(shape("text", {x: middle, y: height - 6, "text-anchor": "middle"}, label));
      const node = shape("rect", {class: "column", x: middle - slot / 2, y: TOP, width: slot, height: bottom - TOP});
      node.onpointermove = node.onclick = event => this.describe(index, event);
      this.targets.push({node, tip});
      chart.append(node);
    });
    this.box.replaceChildren(chart);
  }

  drawLegend(series) {
    this.legend?.replaceChildren(...series.map(({label, colour, group}, i) => {
      const swatch = element("i");
      swatch.style.background = colour;
      const heading = group && group !== series[i - 1]?.group ? [element("b", "", `${group}: `)] : [];
      return element("span", "", ...heading, swatch, capital(label));
    }));
  }

  step(columns) {
    if (this.targets.length === 0) return;
    this.cursor = clamp(this.cursor + columns, 0, this.targets.length - 1);
    const chart = this.box.getBoundingClientRect();
    scrollToShow(chart.top, chart.bottom);
    const {left, width, top} = this.targets[this.cursor].node.getBoundingClientRect();
    this.describe(this.cursor, {x: left + width / 2, y: top});
  }

  describe(index, point) {
    this.clear();
    this.targets[index].node.classList.add("current");
    showTip(point, this.targets[index].tip);
  }

  clear() {
    this.box.querySelector(".current")?.classList.remove("current");
    hideTip();
  }
}
