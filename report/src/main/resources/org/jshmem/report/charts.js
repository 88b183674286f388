function shape(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  Object.entries(attributes).forEach(([name, value]) => node.setAttribute(name, value));
  node.append(...children);
  return node;
}

/**
 * Draws stacked columns. A column is {label, values, tip}, with a value for each of the series, which are
 * {label, colour}. `step` rounds the distance between grid lines up.
 */
function drawColumns({id, legendId, height, series, columns, format, step, labelWidth}) {
  const box = byId(id), left = 56, top = 8, bottom = height - 22;
  const used = series.filter((_, i) => columns.some(column => column.values[i] > 0));
  byId(legendId).replaceChildren(...used.map(({label, colour}) => {
    const swatch = element("i");
    swatch.style.background = colour;
    return element("span", "", swatch, capital(label));
  }));
  if (used.length === 0) {
    box.replaceChildren(element("p", "quiet", "None"));
    return;
  }
  const width = box.clientWidth, slot = (width - left - 8) / columns.length;
  const bar = Math.min(slot >= 4 ? slot * .74 : slot, 96);
  const tallest = largest(columns.map(column => sum(column.values)));
  const grid = step(tallest / 4), lines = Math.ceil(tallest / grid);
  const y = value => bottom - (bottom - top) * value / (grid * lines);
  const chart = shape("svg", {width, height, role: "img"});
  for (let line = 0; line <= lines; line++) {
    const at = Math.round(y(line * grid)) + .5;
    chart.append(
      shape("line", {x1: left, x2: width - 8, y1: at, y2: at}),
      shape("text", {x: left - 6, y: at + 4, "text-anchor": "end"}, line === 0 ? "0" : format(line * grid)));
  }
  const every = 2 ** Math.max(0, Math.ceil(Math.log2(labelWidth / slot)));
  columns.forEach((column, index) => {
    const middle = left + (index + .5) * slot;
    let base = bottom;
    column.values.forEach((value, i) => {
      if (value <= 0) return;
      const tall = Math.max(bottom - y(value), base === bottom ? 1 : 0);
      base -= tall;
      chart.append(shape("rect", {x: middle - bar / 2, y: base, width: bar, height: tall, fill: series[i].colour}));
    });
    if (index % every === 0) chart.append(shape("text", {x: middle, y: height - 6, "text-anchor": "middle"}, column.label));
    const target = shape("rect", {class: "column", x: middle - slot / 2, y: top, width: slot, height: bottom - top});
    target.onmousemove = event => showTip(event, column.tip);
    target.onmouseleave = event => showTip(event, null);
    chart.append(target);
  });
  box.replaceChildren(chart);
}
