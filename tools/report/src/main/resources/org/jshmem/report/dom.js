// Small DOM helpers. Text only ever enters the page as text nodes.
const byId = id => document.getElementById(id);
const style = name => getComputedStyle(document.documentElement).getPropertyValue(name).trim();
const seriesColour = index => style("--series").split(" ").at(index % 12);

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
  const beside = (at, length, room) => Math.max(0, at + 16 + length > room ? at - 12 - length : at + 16);
  const left = beside(point.x, tip.offsetWidth, document.documentElement.clientWidth);
  const top = beside(point.y, tip.offsetHeight, innerHeight);
  tip.style.left = left + scrollX + "px";
  tip.style.top = top + scrollY + "px";
}

function hideTip() {
  byId("tip").hidden = true;
}

/** Scrolls just far enough to show a band of the window, given by its top and bottom, below the sticky filters. */
function scrollToShow(top, bottom) {
  const above = top - 8 - (parseFloat(style("scroll-padding-top")) || 0), below = bottom + 8 - innerHeight;
  scrollBy(0, above < 0 ? above : clamp(below, 0, above));
}

/** Runs the action that `actions` has for a key, and leaves the browser's own shortcuts alone. */
function handleKeys(node, actions) {
  node.onkeydown = event => {
    if (event.altKey || event.ctrlKey || event.metaKey || !Object.hasOwn(actions, event.key)) return;
    event.preventDefault();
    actions[event.key]();
  };
}

/**
 * A heading that starts with "<" is that of a column of text, and one that ends with "|" has the bars beside it. A row
 * ends with the length of its bar, in any unit.
 */
function fillTable(id, headings, rows) {
  const longest = largest(rows.map(row => row.at(-1))), barAt = 1 + headings.findIndex(text => text.endsWith("|"));
  const line = (tag, texts, ...bar) => element("tr", "", ...texts
    .map((text, i) => headings[i].startsWith("<") ? element(tag, "text", element("span", "", text)) : element(tag, "", text))
    .toSpliced(barAt, 0, element(tag, "bar", ...bar)));
  const body = rows.map(row => {
    const bar = element("i");
    bar.style.width = (longest > 0 ? 100 * row.at(-1) / longest : 0) + "%";
    return line("td", row.slice(0, -1), bar);
  });
  byId(id).replaceChildren(...(rows.length > 0
    ? [line("th", headings.map(text => text.replace(/^<|\|$/g, ""))), ...body]
    : [element("tr", "", element("td", "text quiet", "None"))]));
}
