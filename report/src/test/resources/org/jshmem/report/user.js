// What a test's script uses to act on the page and to look at it.
const seen = {errors: []};
addEventListener("error", event => seen.errors.push(event.message));
addEventListener("securitypolicyviolation", event => seen.errors.push(event.blockedURI));
const leave = () => document.body.dataset.seen = encodeURIComponent(JSON.stringify(seen));
const textOf = selector => document.querySelector(selector).innerText;

function choose(id, label) {
  const select = document.getElementById(id);
  select.value = [...select.options].find(option => option.text === label).value;
  select.dispatchEvent(new Event("change"));
}

const middleOf = index => HeatMap.LEAD + (index + .5) * map.cell;

function mouse(type, row, column) {
  const bounds = map.canvas.getBoundingClientRect();
  map.canvas.dispatchEvent(new MouseEvent(type, {
    clientX: Math.ceil(bounds.left + middleOf(column)), clientY: Math.ceil(bounds.top + middleOf(row)),
  }));
}

function tipAt(row, column) {
  mouse("mousemove", row, column);
  const tip = textOf("#tip");
  mouse("mouseleave", row, column);
  return tip;
}

/** From 0 for the page's background to 765, taken beside a large cell's label. */
function heatAt(row, column) {
  const inset = index => HeatMap.LEAD + (index + .25) * map.cell;
  const pixel = (x, y) => map.pen.getImageData(Math.round(x), Math.round(y), 1, 1).data.slice(0, 3);
  return 765 - pixel(inset(column), inset(row)).reduce((a, b) => a + b);
}
