/** The card "Who talks to whom": the map, the sizes of messages, and the busiest pairs. */
class TrafficCard {
  constructor(choices) {
    this.choices = choices;
    this.map = new HeatMap(byId("map"), data.hosts);
    this.input = new MapInput(this.map, zoom => choices.rememberZoom(zoom));
    // The legend goes with the counts, since empty messages have no bytes.
    this.sizeCharts = {
      count: new ColumnChart(byId("sizes-count"), byId("size-legend")),
      bytes: new ColumnChart(byId("sizes-bytes"), null),
    };
    byId("traffic").classList.toggle("many", size > 32);
  }

  /** A line for each kind of operation among some links, or anything else with an operation, a count and bytes. */
  static linesByKind(items) {
    const line = (label, some) => `${label}: ${exact(sum(some.map(item => item.count)))}, with `
      + exactBytes(sum(some.map(item => item.bytes)));
    const lines = data.operations.flatMap(({label}, operation) => {
      const some = items.filter(item => item.operation === operation && item.count > 0);
      return some.length > 0 ? [line(capital(label), some)] : [];
    });
    return lines.length > 1 ? [...lines, line("Total", items)] : lines;
  }

  show() {
    const {choices} = this, view = choices.view(), measure = choices.value("measure"), pairs = new Map();
    for (const link of linksOf(view, choices.filter())) {
      const {from, to, transport} = link, key = from * size + to;
      if (!pairs.has(key)) pairs.set(key, {from, to, transport, value: 0, links: []});
      pairs.get(key).value += link[measure];
      pairs.get(key).links.push(link);
    }
    this.showMap(view, pairs, measure);
    this.showBusiest(pairs, measure);
    const histograms = view.sizes.filter(choices.filter());
    this.showSizes(histograms, "count");
    this.showSizes(histograms, "bytes");
  }

  showMap(view, pairs, measure) {
    const {choices} = this, present = new Set(view.pes.map(pe => pe.rank));
    const describe = (from, to) => {
      const pair = pairs.get(from * size + to), title = `${peName(from)} → ${peName(to)}`;
      if (!pair) return [title, present.has(from) ? "No traffic of this kind" : `There is no profile of PE ${from}`];
      return [`${title}, ${data.transports[pair.transport]}`, ...TrafficCard.linesByKind(pair.links)];
    };
    const log = choices.value("scale") === "log";
    this.map.show({pairs, present, describe, log, format: formatOf(measure), order: choices.orderedRanks()}, choices.zoom);
  }

  showBusiest(pairs, measure) {
    const busiest = [...pairs.values()]
      .filter(pair => pair.from !== pair.to && pair.value > 0)
      .sort((a, b) => b.value - a.value)
      .slice(0, size > 32 ? 12 : 6);
    fillTable("pairs", ["<PEs", "<Over", this.choices.label("measure") + "|"], busiest.map(pair =>
      [`${pair.from} → ${pair.to}`, data.transports[pair.transport], exact(pair.value), pair.value]));
  }

  showSizes(histograms, measure) {
    const floor = bucket => bucket === 0 ? 0 : 2 ** (bucket - 1);
    const buckets = Math.max(8, 1 + largest(histograms.map(sizes => sizes.count.length)));
    const columns = Array.from({length: buckets}, (_, bucket) => {
      const items = histograms.map(({operation, count, bytes}) =>
        ({operation, count: count[bucket] ?? 0, bytes: bytes[bucket] ?? 0}));
      const range = bucket < 2
        ? counted(bucket, "byte") : `${exact(floor(bucket))} to ${exact(floor(bucket + 1) - 1)} bytes`;
      return {
        label: formatBytes(floor(bucket)).replace(/ B| |iB/g, ""),
        values: data.operations.map((_, i) => sum(items.map(item => item.operation === i ? item[measure] : 0))),
        tip: [range, ...TrafficCard.linesByKind(items)],
      };
    });
    this.sizeCharts[measure].draw({
      height: size > 32 ? 170 : 130, columns, labelWidth: 30, format: formatOf(measure),
      series: data.operations.map(({label}, i) => ({label, colour: seriesColour(i)})),
      roundUp: measure === "bytes" ? powerOfTwoStep : decimalStep,
    });
  }
}
