// Numbers as words, and small DOM helpers. Text only ever enters the page as text nodes.
const byId = id => document.getElementById(id);
const style = name => getComputedStyle(document.documentElement).getPropertyValue(name).trim();
const seriesColour = index => style("--series").split(" ").at(index % 9);
const sum = values => values.reduce((a, b) => a + b, 0);
const largest = values => values.reduce((a, b) => Math.max(a, b), 0);
const capital = text => text.startsWith("waitUntil") ? text : text[0].toUpperCase() + text.slice(1);
const exact = value => value.toLocaleString("en-US");
const counted = (count, noun) => `${exact(count)} ${noun}${count === 1 ? "" : "s"}`;

function scaled(value, base, units) {
  let unit = 0;
  for (; value >= base && unit < units.length - 1; unit++) value /= base;
  return Number(value.toFixed(value < 10 ? 1 : 0)) + units[unit];
}
const formatBytes = value => scaled(value, 1024, [" B", " KiB", " MiB", " GiB", " TiB", " PiB"]);
const formatCount = value => scaled(value, 1000, ["", "k", "M", "G", "T"]);
const formatTime = nanos => scaled(nanos, 1000, [" ns", " µs", " ms", " s"]);

function percent(part, whole) {
  const share = whole > 0 ? 100 * part / whole : 0;
  return share > 0 && share < 1 ? "<1%" : Math.min(Math.round(share), part < whole ? 99 : Infinity) + "%";
}

/** The smallest of 1, 2, 5, 10, 20 ... that is at least the value. */
function roundStep(value) {
  const power = 10 ** Math.floor(Math.log10(Math.max(value, 1)));
  return [1, 2, 5, 10].find(digit => digit * power >= value) * power;
}

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

function showTip(event, lines) {
  const tip = byId("tip");
  tip.hidden = !lines;
  if (!lines) return;
  tip.replaceChildren(...lines.map(line => element("p", "", line)));
  const flip = (at, size, room) => Math.max(0, at + 16 + size > room ? at - 12 - size : at + 16) + "px";
  tip.style.left = tip.style.top = "0";
  tip.style.left = flip(event.clientX, tip.offsetWidth, innerWidth);
  tip.style.top = flip(event.clientY, tip.offsetHeight, innerHeight);
}

/** The first `textColumns` columns are text. A row ends with the length of its bar, in any unit. */
function fillTable(id, headings, textColumns, rows) {
  const longest = largest(rows.map(row => row.at(-1)));
  const cell = tag => (text, column) => {
    const node = element(tag, column < textColumns ? "text" : "", text);
    if (column < textColumns) node.title = text;
    return node;
  };
  const body = rows.map(row => {
    const bar = element("i");
    bar.style.width = (longest > 0 ? 100 * row.at(-1) / longest : 0) + "%";
    return element("tr", "", ...row.slice(0, -1).map(cell("td")), element("td", "bar", bar));
  });
  byId(id).replaceChildren(...(rows.length > 0
    ? [element("tr", "", ...[...headings, ""].map(cell("th"))), ...body]
    : [element("tr", "", element("td", "text quiet", "None"))]));
}
