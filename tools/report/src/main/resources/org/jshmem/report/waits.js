/** The card "Who waits": a column for each PE, split by the cause of its waits. */
class WaitsCard {
  constructor(choices) {
    this.choices = choices;
    this.chart = new ColumnChart(byId("waits"), byId("wait-legend"));
  }

  show() {
    const pes = new Map(this.choices.view().pes.map(pe => [pe.rank, pe]));
    this.chart.draw({
      height: 230, format: formatTime, roundUp: decimalStep, labelWidth: size <= 16 ? 40 : 30,
      columns: this.choices.orderedRanks().map(rank => WaitsCard.column(rank, pes.get(rank))),
      series: [
        ...data.waits.map((label, i) => ({label, colour: seriesColour(i)})),
        {label: "computing and transferring", colour: style("--line")}],
    });
  }

  static column(rank, pe) {
    const label = size <= 16 ? `PE ${rank}` : rank;
    if (!pe) return {label, values: [], tip: [peName(rank), "There is no profile of this PE"]};
    const line = (what, nanos) => `${what}: ${formatTime(nanos)} (${percent(nanos, pe.nanos)})`;
    return {
      label,
      values: [...pe.waits, Math.max(0, pe.nanos - sum(pe.waits))],
      tip: [
        `${peName(rank)}, ${formatTime(pe.nanos)} in all`,
        ...pe.waits.flatMap((nanos, i) => nanos > 0 ? [line(capital(data.waits[i]), nanos)] : []),
        line("Total waiting", sum(pe.waits))],
    };
  }
}
