/** The card "Where the time goes": a column for each PE, split by what it waited for and what it worked on. */
class TimeCard {
  constructor(choices) {
    this.choices = choices;
    this.chart = new ColumnChart(byId("waits"), byId("wait-legend"));
  }

  show() {
    const pes = new Map(this.choices.view().pes.map(pe => [pe.rank, pe]));
    // Waits are bright and work is pale. Each keeps its colour from phase to phase.
    const colours = (labels, field, palette) => {
      const used = labels.map((_, i) => i).filter(i => data.whole.pes.some(pe => pe[field][i] > 0));
      return labels.map((_, i) => style(palette).split(" ")[used.indexOf(i)]);
    };
    const bright = colours(data.waits, "waits", "--series"), pale = colours(data.work.slice(0, -1), "work", "--work");
    this.chart.draw({
      height: 230, format: formatTime, roundUp: decimalStep, labelWidth: size <= 16 ? 40 : 30,
      columns: this.choices.orderedRanks().map(rank => TimeCard.column(rank, pes.get(rank))),
      series: [
        ...data.waits.map((label, i) => ({label, group: "Waiting", colour: bright[i]})),
        ...data.work.map((label, i) => ({label, group: "Working", colour: pale[i] ?? style("--line")}))],
    });
  }

  static column(rank, pe) {
    const label = size <= 16 ? `PE ${rank}` : rank;
    if (!pe) return {label, values: [], tip: [peName(rank), "There is no profile of this PE"]};
    const line = (what, nanos) => `${what}: ${formatTime(nanos)} (${percent(nanos, pe.nanos)})`;
    return {
      label,
      values: [...pe.waits, ...pe.work],
      tip: [
        `${peName(rank)}, ${formatTime(pe.nanos)} in all`,
        ...pe.waits.flatMap((nanos, i) => nanos > 0 ? [line(capital(data.waits[i]), nanos)] : []),
        line("Total waiting", sum(pe.waits)),
        ...pe.work.flatMap((nanos, i) => nanos > 0 ? [line(`Working in ${data.work[i]}`, nanos)] : [])],
    };
  }
}
