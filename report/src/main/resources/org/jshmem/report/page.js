// Reads the data that Page.java wrote, and redraws whenever a choice changes.
const data = JSON.parse(byId("data").textContent);
const size = data.hosts.length;
const ranks = data.hosts.map((_, rank) => rank);
const hostNames = [...new Set(data.hosts)];
const byHost = hostNames.flatMap(host => ranks.filter(rank => data.hosts[rank] === host));
const map = new HeatMap(byId("map"), data.hosts);
const peName = rank => `PE ${rank} (${data.hosts[rank]})`;
const chosen = id => byId(id).value;
const view = () => data.phases[chosen("phase")] ?? data.whole;
const formatMeasure = value => chosen("measure") === "bytes" ? formatBytes(value) : formatCount(value);

function forEachLink(of, action) {
  for (const {links} of of === data.whole ? data.phases : [of]) {
    for (let i = 0; i < links.length; i += 6) {
      action({
        from: links[i], to: links[i + 1], operation: links[i + 2], transport: links[i + 3],
        count: links[i + 4], bytes: links[i + 5],
      });
    }
  }
}

function totalsOf(of) {
  const totals = {count: 0, bytes: 0, crossing: 0, collective: 0};
  forEachLink(of, link => {
    const operation = data.operations[link.operation];
    if (operation.id === "collective") totals.collective += link.bytes;
    if (!operation.oneSided) return;
    totals.count += link.count;
    totals.bytes += link.bytes;
    if (data.hosts[link.from] !== data.hosts[link.to]) totals.crossing += link.bytes;
  });
  return {...totals, waited: sum(of.pes.map(pe => sum(pe.waits))), nanos: sum(of.pes.map(pe => pe.nanos))};
}

/** What tells whether a link or a histogram is of the chosen kind and transport. */
function filter() {
  const kind = chosen("kind"), transport = chosen("transport");
  const kinds = data.operations.map(({id, oneSided}) =>
    kind === id || (kind === "one-sided" && oneSided) || (kind === "program" && id !== "internal"));
  return item => kinds[item.operation] && (transport === "all" || Number(transport) === item.transport);
}

function offer(id, options) {
  byId(id).replaceChildren(...options.map(([value, label]) => new Option(label, value)));
}

function setUp() {
  document.title = `${data.name} · JSHMEM profile`;
  byId("name").textContent = data.name;
  const where = hostNames.length === 1 ? hostNames[0] : counted(hostNames.length, "host");
  const when = new Date(data.started).toLocaleString(undefined, {dateStyle: "medium", timeStyle: "short"});
  byId("about").textContent = `${counted(size, "PE")} on ${where} · ${when}`;
  byId("warnings").append(...data.warnings.map(text => element("p", "warning", text)));
  document.querySelector(".traffic").classList.toggle("many", size > 32);

  const used = data.operations.filter((_, i) => data.whole.sizes.some(sizes => sizes.operation === i));
  const transports = data.transports.flatMap((name, i) =>
    data.whole.sizes.some(sizes => sizes.transport === i) ? [[i, name === "self" ? "To itself" : `Over ${name}`]] : []);
  offer("phase", [["all", "Whole run"], ...data.phases.map((phase, i) => [i, phase.name])]);
  offer("kind", [
    ["one-sided", "All one-sided"], ["program", "One-sided and collectives"],
    ...used.map(({id, label}) => [id, capital(label)])]);
  offer("transport", [["all", "All transports"], ...transports]);
  if (!used.some(operation => operation.oneSided)) byId("kind").value = "program";
  if (!data.whole.sizes.filter(filter()).some(sizes => sum(sizes.bytes) > 0)) byId("measure").value = "count";
  byId("transport").hidden = transports.length < 2;
  byId("order").hidden = byHost.every((rank, i) => rank === i);
  byId("phase-choice").hidden = byId("phase-card").hidden = data.phases.length < 2;

  fillTable("phases", ["Phase", "One-sided", "Waiting", "Time"], 1, data.phases.map(phase => {
    const totals = totalsOf(phase);
    return [
      phase.name, formatBytes(totals.bytes), percent(totals.waited, totals.nanos), formatTime(phase.nanos), phase.nanos];
  }));
}

function showOverview() {
  const totals = totalsOf(view());
  const tile = (label, value, note) => element("div", "tile",
    element("p", "label", label), element("p", "value", value), element("p", "quiet", note));
  byId("tiles").replaceChildren(
    tile("Time", formatTime(view().nanos), "on the slowest PE"),
    tile("Waiting", percent(totals.waited, totals.nanos), "of all PEs' time"),
    tile("One-sided", formatBytes(totals.bytes), `in ${counted(totals.count, "operation")}`),
    ...hostNames.length > 1
      ? [tile("Between hosts", percent(totals.crossing, totals.bytes), `${formatBytes(totals.crossing)} of that`)] : [],
    tile("Collectives", formatBytes(totals.collective), "logical volume"));

  const finding = (className, headline, detail) =>
    element("div", className, element("p", "headline", headline), element("p", "quiet", detail));
  byId("findings").replaceChildren(...view().findings.length > 0
    ? view().findings.map(([headline, detail]) => finding("finding", headline, detail))
    : [finding("finding calm", "Nothing stands out", "No PE is late or swamped, and little time goes into waiting.")]);

  fillTable("collectives", ["Routine", "Team", "Calls", "Volume", "Time per PE", "Most"], 2,
    view().collectives.map(([team, routine, calls, bytes, mean, most]) =>
      [routine, team, exact(calls), bytes > 0 ? formatBytes(bytes) : "–", formatTime(mean), formatTime(most), mean]));
}

function showPairs() {
  const admits = filter(), measure = chosen("measure"), pairs = new Map();
  forEachLink(view(), link => {
    if (!admits(link)) return;
    const key = link.from * size + link.to;
    if (!pairs.has(key)) pairs.set(key, {from: link.from, to: link.to, transport: link.transport, value: 0, links: []});
    pairs.get(key).value += link[measure];
    pairs.get(key).links.push(link);
  });
  const present = new Set(view().pes.map(pe => pe.rank));
  const describe = (from, to) => {
    const pair = pairs.get(from * size + to), title = `${peName(from)} → ${peName(to)}`;
    if (!pair) return [title, present.has(from) ? "No traffic" : `There is no profile of PE ${from}`];
    return [`${title}, ${data.transports[pair.transport]}`, ...data.operations.flatMap(({label}, operation) => {
      const total = field => sum(pair.links.filter(link => link.operation === operation).map(link => link[field]));
      return total("count") > 0 ? [`${capital(label)}: ${exact(total("count"))}, ${formatBytes(total("bytes"))}`] : [];
    })];
  };
  map.show({
    pairs, present, describe, format: formatMeasure, log: chosen("scale") === "log",
    order: chosen("order") === "host" ? byHost : ranks,
  });
  const busiest = [...pairs.values()].sort((a, b) => b.value - a.value).slice(0, size > 32 ? 12 : 6);
  fillTable("pairs", ["PEs", "Over", measure === "bytes" ? "Bytes" : "Messages"], 2, busiest.map(pair =>
    [`${pair.from} → ${pair.to}`, data.transports[pair.transport], formatMeasure(pair.value), pair.value]));
}

function showSizes(measure) {
  const histograms = view().sizes.filter(filter());
  const total = (field, bucket, operation) =>
    sum(histograms.filter(sizes => sizes.operation === operation).map(sizes => sizes[field][bucket] ?? 0));
  const floor = bucket => bucket === 0 ? 0 : 2 ** (bucket - 1);
  const columns = Array.from({length: Math.max(8, 1 + largest(histograms.map(sizes => sizes.count.length)))}, (_, bucket) => ({
    label: formatBytes(floor(bucket)).replace(/ B| |iB/g, ""),
    values: data.operations.map((_, operation) => total(measure, bucket, operation)),
    tip: [
      bucket < 2 ? counted(bucket, "byte") : `${exact(floor(bucket))} to ${exact(floor(bucket + 1) - 1)} bytes`,
      ...data.operations.flatMap(({label}, i) => total("count", bucket, i) > 0
        ? [`${capital(label)}: ${exact(total("count", bucket, i))}, ${formatBytes(total("bytes", bucket, i))}`] : [])],
  }));
  drawColumns({
    id: `sizes-${measure}`, legendId: "size-legend", height: size > 32 ? 170 : 130, columns, labelWidth: 30,
    format: measure === "bytes" ? formatBytes : formatCount,
    series: data.operations.map(({label}, i) => ({label, colour: seriesColour(i)})),
    step: measure === "bytes" ? value => 2 ** Math.max(0, Math.ceil(Math.log2(value))) : roundStep,
  });
}

function showWaits() {
  const pes = new Map(view().pes.map(pe => [pe.rank, pe]));
  const columns = (chosen("order") === "host" ? byHost : ranks).map(rank => {
    const pe = pes.get(rank), label = size <= 16 ? `PE ${rank}` : rank;
    if (!pe) return {label, values: [], tip: [peName(rank), "There is no profile of this PE"]};
    const lines = pe.waits.flatMap((nanos, i) =>
      nanos > 0 ? [`${capital(data.waits[i])}: ${formatTime(nanos)} (${percent(nanos, pe.nanos)})`] : []);
    return {
      label,
      values: [...pe.waits, Math.max(0, pe.nanos - sum(pe.waits))],
      tip: [`${peName(rank)}, ${formatTime(pe.nanos)} in all`, ...lines],
    };
  });
  drawColumns({
    id: "waits", legendId: "wait-legend", height: 230, columns, format: formatTime, step: roundStep,
    labelWidth: size <= 16 ? 40 : 30,
    series: [
      ...data.waits.map((label, i) => ({label, colour: seriesColour(i)})),
      {label: "computing and transferring", colour: style("--line")}],
  });
}

function show() {
  showOverview();
  showPairs();
  showSizes("bytes");
  showSizes("count"); // last, for its legend: empty messages have no bytes
  showWaits();
}

setUp();
show();
document.querySelectorAll("select").forEach(select => select.onchange = show);
matchMedia("(prefers-color-scheme: dark)").onchange = onresize = show;
