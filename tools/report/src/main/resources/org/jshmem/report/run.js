// The data that HtmlPage.java wrote, and sums over it. A view is one phase, or the whole run.
const data = JSON.parse(byId("data").textContent);
const size = data.hosts.length;
const ranks = data.hosts.map((_, rank) => rank);
const hostNames = [...new Set(data.hosts)];
const ranksByHost = hostNames.flatMap(host => ranks.filter(rank => data.hosts[rank] === host));
const peName = rank => `PE ${rank} (${data.hosts[rank]})`;

/** The view's links that pass the filter. A link is the operations of one kind that one PE aimed at one PE. */
function* linksOf(view, admits) {
  for (const {links} of view === data.whole ? data.phases : [view]) {
    for (let i = 0; i < links.length; i += 6) {
      const [from, to, operation, transport, count, bytes] = links.slice(i, i + 6);
      const link = {from, to, operation, transport, count, bytes};
      if (admits(link)) yield link;
    }
  }
}

/** The totals of those links, and their bytes by the rank that started them and by the rank of their target. */
function trafficOf(view, admits) {
  const totals = {count: 0, bytes: 0, crossing: 0, bytesFrom: ranks.map(() => 0), bytesTo: ranks.map(() => 0)};
  totals.countByKind = data.operations.map(() => 0);
  for (const {from, to, operation, count, bytes} of linksOf(view, admits)) {
    totals.count += count;
    totals.countByKind[operation] += count;
    totals.bytes += bytes;
    totals.bytesFrom[from] += bytes;
    totals.bytesTo[to] += bytes;
    if (data.hosts[from] !== data.hosts[to]) totals.crossing += bytes;
  }
  return totals;
}

const waitingShare = view => percent(sum(view.pes.map(pe => sum(pe.waits))), sum(view.pes.map(pe => pe.nanos)));
