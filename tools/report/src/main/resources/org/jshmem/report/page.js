// Fills in the heading, the totals and the tables, and redraws everything whenever a choice changes.
const choices = new Choices(show);
const trafficCard = new TrafficCard(choices);
const timeCard = new TimeCard(choices);

function showHeading() {
  document.title = `${data.name} · JSHMEM profile`;
  byId("name").textContent = data.name;
  const where = hostNames.length === 1 ? hostNames[0] : counted(hostNames.length, "host");
  const when = new Date(data.started).toLocaleString(undefined, {dateStyle: "medium", timeStyle: "short"});
  byId("about").textContent = `${counted(size, "PE")} on ${where} · ${when}`;
  byId("warnings").append(...data.warnings.map(text => element("p", "warning", text)));
  byId("phase-card").hidden = data.phases.length < 2;
}

/** Each part of the page names the choices that apply to it, since time has no kind of traffic and no transport. */
function showScopes() {
  for (const node of document.querySelectorAll("[data-scope]")) {
    const menus = node.dataset.scope.split(" ").filter(id => !byId(id).parentElement.hidden);
    node.textContent = menus.map(id => choices.label(id)).join(" · ");
  }
}

function showTiles(view, traffic) {
  const tile = (label, value, note) => element("div", "tile",
    element("p", "label", label), element("p", "value", value), element("p", "quiet", note));
  const transport = choices.value("transport") === "all" ? "" : `, ${choices.label("transport").toLowerCase()}`;
  const kinds = data.operations.map(({label}, i) => ({label, count: traffic.countByKind[i]}))
    .filter(({count}) => count > 0).sort((a, b) => b.count - a.count);
  const counts = kinds.length > 1
    ? kinds.map(({label, count}) => `${label}: ${exact(count)}`).join("\n")
    : kinds[0]?.label ?? choices.label("kind").toLowerCase();
  const tiles = [
    tile("Time", formatTime(view.nanos), "on the slowest PE"),
    tile("Waiting", waitingShare(view), "of all PEs' time"),
    tile("Messages", exact(traffic.count), counts + transport),
    tile("Volume", formatBytes(traffic.bytes), counted(traffic.bytes, "byte"))];
  if (hostNames.length > 1) {
    tiles.push(
      tile("Between hosts", percent(traffic.crossing, traffic.bytes), `${formatBytes(traffic.crossing)} of that`));
  }
  byId("tiles").replaceChildren(...tiles);
}

function showFindings(view) {
  const finding = (className, headline, details) => element("div", className,
    element("p", "headline", headline), ...details.map(detail => element("p", "quiet", detail)));
  byId("findings").replaceChildren(...view.findings.length > 0
    ? view.findings.map(([headline, details]) => finding("finding", headline, details))
    : [finding("finding calm", "Nothing stands out", ["No wait and no pattern of traffic is large enough to mention."])]);
}

function showPes(view, traffic) {
  const pes = new Map(view.pes.map(pe => [pe.rank, pe]));
  const rows = choices.orderedRanks().map(rank => {
    const pe = pes.get(rank), waited = pe ? sum(pe.waits) : 0;
    const bytes = [pe ? exact(traffic.bytesFrom[rank]) : "–", exact(traffic.bytesTo[rank])];
    const times = pe ? [formatTime(pe.nanos), formatTime(waited), percent(waited, pe.nanos)] : ["–", "–", "–"];
    const position = data.positions ? [data.positions[rank]] : [];
    return [rank, data.hosts[rank], ...position, ...times, ...bytes, waited];
  });
  const position = data.positions ? ["<When the job ended"] : [];
  fillTable("pes", ["<PE", "<Host", ...position, "Time", "Waiting", "Share|", "Bytes started", "Bytes as target"], rows);
}

/** A row of a loop or a handler. */
function workRow(view, {name, items, nanos, slowest, most}, ...more) {
  const each = nanos / items;
  return [
    capital(name), formatTime(nanos / view.pes.length), ...more, `${formatTime(most)} (PE ${slowest})`, exact(items),
    each < 10 ? `${Number(each.toPrecision(2))} ns` : formatTime(each), nanos];
}

function showWork(view) {
  byId("loop-card").hidden = view.loops.length === 0;
  fillTable("loops", ["<Loop", "Time per PE|", "<Compiled", "Most", "Points", "Per point"],
    view.loops.map(loop => workRow(view, loop, capital(loop.compiled))));
  byId("why-plain").replaceChildren(...view.loops.filter(loop => loop.whyPlain)
    .map(({name, whyPlain}) => element("p", "", `The ${name} was not compiled: ${whyPlain.replace(/\.?$/, ".")}`)));
  byId("handler-card").hidden = view.handlers.length === 0;
  fillTable("handlers", ["<Handler", "Time per PE|", "Most", "Messages", "Per message"],
    view.handlers.map(handler => workRow(view, handler)));
}

function showTasks(view) {
  const pes = new Map(view.pes.filter(pe => pe.tasks).map(pe => [pe.rank, pe.tasks]));
  byId("task-card").hidden = pes.size === 0;
  fillTable("tasks", ["<PE", "<Host", "Tasks|", "Per task", "Busy", "Idle"],
    choices.orderedRanks().filter(rank => pes.has(rank)).map(rank => {
      const [count, busy, idle] = pes.get(rank);
      return [rank, data.hosts[rank], exact(count), count > 0 ? formatTime(busy / count) : "–", formatTime(busy),
        `${formatTime(idle)} (${percent(idle, busy + idle)})`, count];
    }));
}

function showCollectives(view) {
  fillTable("collectives", ["<Routine", "Time per PE|", "Waiting", "Most", "Calls", "Volume", "<Team"],
    view.collectives.map(([team, routine, calls, bytes, mean, waited, most]) => [routine, formatTime(mean),
      formatTime(waited), formatTime(most), exact(calls), bytes > 0 ? formatBytes(bytes) : "–", team, mean]));
}

function showPhases(view) {
  fillTable("phases", ["<Phase", "Time|", "Waiting", "Messages", "Bytes"], data.phases.map(phase => {
    const {count, bytes} = trafficOf(phase, choices.filter());
    return [phase.name, formatTime(phase.nanos), waitingShare(phase), exact(count), formatBytes(bytes), phase.nanos];
  }));
  if (view !== data.whole) byId("phases").rows[1 + data.phases.indexOf(view)].className = "chosen";
}

function show() {
  const view = choices.view(), traffic = trafficOf(view, choices.filter());
  hideTip();
  showScopes();
  showTiles(view, traffic);
  showFindings(view);
  trafficCard.show();
  timeCard.show();
  showPes(view, traffic);
  showWork(view);
  showTasks(view);
  showCollectives(view);
  showPhases(view);
}

showHeading();
choices.restore();
matchMedia("(prefers-color-scheme: dark)").onchange = onresize = show;
