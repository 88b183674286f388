// Arithmetic, and numbers as words.
const sum = values => values.reduce((a, b) => a + b, 0);
const largest = values => values.reduce((a, b) => Math.max(a, b), 0);
const clamp = (value, least, most) => Math.min(Math.max(value, least), most);
const isMethodName = text => text === "waitUntil" || text.endsWith("()");
const capital = text => isMethodName(text) ? text : text[0].toUpperCase() + text.slice(1);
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
const formatOf = measure => measure === "bytes" ? formatBytes : formatCount;
const exactBytes = value => counted(value, "byte") + (value >= 1024 ? ` (${formatBytes(value)})` : "");

function percent(part, whole) {
  const share = whole > 0 ? 100 * part / whole : 0;
  return share > 0 && share < 1 ? "<1%" : Math.min(Math.round(share), part < whole ? 99 : Infinity) + "%";
}

/** The smallest of 1, 2, 5, 10, 20 ... that is at least the value. */
function decimalStep(value) {
  const power = 10 ** Math.floor(Math.log10(Math.max(value, 1)));
  return [1, 2, 5, 10].find(digit => digit * power >= value) * power;
}

const powerOfTwoStep = value => 2 ** Math.max(0, Math.ceil(Math.log2(value)));
