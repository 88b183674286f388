// Small DOM helpers. Text only ever enters the page as text nodes.
const byId = id => document.getElementById(id);
const style = name => getComputedStyle(document.documentElement).getPropertyValue(name).trim();
const seriesColour = index => style("--series").split(" ").at(index % 9);

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

function shape(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  Object.entries(attributes).forEach(([name, value]) => node.setAttribute(name, value));
  node.append(...children);
  return node;
}

/** Shows lines of text beside a point {x, y} of the window, such as a pointer event. They scroll with the page. */
function showTip(point, lines) {
  const tip = byId("tip");
  tip.hidden = false;
  tip.replaceChildren(...lines.map(line => element("p", "", line)));
  tip.style.left = tip.style.top = "0";
  const beside = (at, length, room) => at + 16 + length > room ? at - 12 - length : at + 16;
  const left = beside(point.x, tip.offsetWidth, document.documentElement.clientWidth);
  const top = beside(point.y, tip.offsetHeight, innerHeight);
  tip.style.left = Math.max(0, left + scrollX) + "px";
  tip.style.top = Math.max(0, top + scrollY) + "px";
}

function hideTip() {
  byId("tip").hidden = true;
}

/** Runs the action that `actions` has for a key, and leaves the browser's own shortcuts alone. */
function handleKeys(node, actions) {
  node.onkeydown = event => {
    if (event.altKey || event.ctrlKey || event.metaKey || !Object.hasOwn(actions, event.key)) return;
    event.preventDefault();
    actions[event.key]();
  };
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
