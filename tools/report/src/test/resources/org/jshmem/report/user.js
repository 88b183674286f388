// What a test's script uses to act on the page and to look at it.
const errors = [];
addEventListener("error", event => errors.push(event.message));
addEventListener("securitypolicyviolation", event => errors.push(event.blockedURI));

const nextFrame = () => new Promise(resolve => requestAnimationFrame(() => setTimeout(resolve)));

async function arrivedAt(address) {
  const there = location.href === new URL(address).href && document.readyState === "complete";
  await nextFrame();
  return there;
}

function textOf(selector) {
  const node = document.querySelector(selector);
  return node.checkVisibility() ? node.innerText.replace(/\s+/g, " ") : "";
}

const rowsOf = id => [...byId(id).rows].slice(1)
  .map(row => [...row.querySelectorAll("td:not(.bar)")].map(cell => cell.textContent).join(" | "));

function choose(id, label) {
  byId(id).value = [...byId(id).options].find(option => option.text === label).value;
  byId(id).dispatchEvent(new Event("change"));
}

function middleOf(selector) {
  const {x, y, width, height} = document.querySelector(selector).getBoundingClientRect();
  return {x: x + width / 2, y: y + height / 2};
}

/** Whether all of an element's width is in the window, with nothing over its middle. */
function isInSight(node) {
  const {left, right, top, height} = node.getBoundingClientRect(), y = top + height / 2;
  return [left + 2, right - 2].every(x => node.contains(document.elementFromPoint(x, y)));
}

/** Whether the map's keyboard cursor and its tip are in the window, and not under the filters. */
function cursorIsInSight() {
  const {x, y} = trafficCard.map.centreOf(trafficCard.input.cursor), tip = byId("tip").getBoundingClientRect();
  return document.elementFromPoint(x, y) === byId("map") && tip.height > 0 && tip.top >= 0 && tip.bottom <= innerHeight;
}

function middleOfCell(row, column) {
  const {x, y} = byId("map").getBoundingClientRect();
  const offset = index => HeatMap.LEAD + (index + .5) * trafficCard.map.cell;
  return {x: x + offset(column), y: y + offset(row)};
}

function shownCells() {
  const {rows, columns} = trafficCard.map;
  return `${rows[0]}-${rows.at(-1)} x ${columns[0]}-${columns.at(-1)}`;
}

/** From 0 for the page's background to 765, taken beside a large cell's label. */
function heatAt(row, column) {
  const {cell, pen} = trafficCard.map, inset = index => Math.round(HeatMap.LEAD + (index + .25) * cell);
  return 765 - sum(pen.getImageData(inset(column), inset(row), 1, 1).data.slice(0, 3));
}
