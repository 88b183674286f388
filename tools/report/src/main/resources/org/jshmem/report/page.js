// Fills in the heading, the totals and the tables, and redraws everything whenever a choice changes.
const choices = new Choices(show);
const trafficCard = new TrafficCard(choices);
const waitsCard = new WaitsCard(choices);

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
  const tiles = [
    tile("Time", formatTime(view.nanos), "on the slowest PE"),
    tile("Waiting", waitingShare(view), "of all PEs' time"),
    tile("Messages", exact(traffic.count), choices.label("kind").toLowerCase() + transport),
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
  const texts = ["PE", "Host", ...data.positions ? ["When the job ended"] : []];
  const rows = choices.orderedRanks().map(rank => {
    const pe = pes.get(rank), waited = pe ? sum(pe.waits) : 0;
    const bytes = [pe ? exact(traffic.bytesFrom[rank]) : "–", exact(traffic.bytesTo[rank])];
    const times = pe ? [formatTime(pe.nanos), formatTime(waited), percent(waited, pe.nanos)] : ["–", "–", "–"];
    const position = data.positions ? [data.positions[rank]] : [];
    return [rank, data.hosts[rank], ...position, ...bytes, ...times, waited];
  });
  fillTable("pes", [...texts, "Bytes started", "Bytes as target", "Time", "Waiting", "Share"], texts.length, rows);
}

function showTasks(view) {
  const pes = new Map(view.pes.filter(pe => pe.tasks).map(pe => [pe.rank, pe.tasks]));
  byId("task-card").hidden = pes.size === 0;
  fillTable("tasks", ["PE", "Host", "Tasks", "Busy", "Idle", "Share"], 2,
    choices.orderedRanks().filter(rank => pes.has(rank)).map(rank => {
      const [count, busy, idle] = pes.get(rank);
      return [rank, data.hosts[rank], exact(count), formatTime(busy), formatTime(idle), percent(idle, busy + idle), idle];
    }));
}

function showCollectives(view) {
  fillTable("collectives", ["Routine", "Team", "Calls", "Volume", "Time per PE", "Most"], 2,
    view.collectives.map(([team, routine, calls, bytes, mean, most]) =>
      [routine, team, exact(calls), bytes > 0 ? formatBytes(bytes) : "–", formatTime(mean), formatTime(most), mean]));
}

function showPhases(view) {
  fillTable("phases", ["Phase", "Messages", "Bytes", "Waiting", "Time"], 1, data.phases.map(phase => {
    const {count, bytes} = trafficOf(phase, choices.filter());
    return [phase.name, exact(count), formatBytes(bytes), waitingShare(phase), formatTime(phase.nanos), phase.nanos];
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
  waitsCard.show();
  showPes(view, traffic);
  showTasks(view);
  showCollectives(view);
  showPhases(view);
}

showHeading();
choices.restore();
matchMedia("(prefers-color-scheme: dark)").onchange = onresize = show;
