/**
 * The menus and the map's zoom. The page's address holds them, so Back, a reload and a link all restore them. The menus
 * have autocomplete off, or the browser would restore them too, and tell no script.
 */
class Choices {
  static MENUS = ["phase", "kind", "transport", "measure", "scale", "order"];

  /** The part of the map that shows, as {row, column, span}; null for all of it. */
  zoom = null;

  constructor(onChange) {
    this.onChange = onChange;
    this.fillMenus();
    this.defaults = Object.fromEntries(Choices.MENUS.map(id => [id, this.value(id)]));
    Choices.MENUS.forEach(id => byId(id).onchange = () => {
      location.hash = this.shown = this.address();
      onChange();
    });
    onhashchange = onpageshow = () => this.restore();
  }

  value(id) {
    return byId(id).value;
  }

  label(id) {
    return byId(id).selectedOptions[0].text;
  }

  view() {
    return data.phases[this.value("phase")] ?? data.whole;
  }

  orderedRanks() {
    return this.value("order") === "host" ? ranksByHost : ranks;
  }

  /** What tells whether a link or a histogram is of the chosen kind and transport. */
  filter() {
    const kind = this.value("kind"), transport = this.value("transport");
    // The library's transfers would count mailboxes twice, unless an earlier release has counted them only there.
    const kinds = data.operations.map(({id, oneSided}) => kind === id || (kind === "one-sided" && oneSided)
      || (kind === "all" && (id !== "internal" || data.hidesHandlers)));
    return item => kinds[item.operation] && (transport === "all" || transport === data.transports[item.transport]);
  }

  /** Zooming takes many small steps, which Back should not have to undo one by one. */
  rememberZoom(zoom) {
    this.zoom = zoom;
    this.shown = this.address();
    location.replace("#" + this.shown);
  }

  /** Sets the menus from the address, ignoring what this run does not offer. */
  restore() {
    const given = new URLSearchParams(location.hash.slice(1));
    for (const id of Choices.MENUS) {
      const offered = [...byId(id).options].some(option => option.value === given.get(id));
      byId(id).value = offered ? given.get(id) : this.defaults[id];
    }
    const [row, column, span] = given.get("zoom")?.match(/^(\d+)-(\d+)-(\d+)$/)?.slice(1).map(Number) ?? [];
    this.zoom = span > 1 && Math.max(row, column) + span <= size ? {row, column, span} : null;
    if (this.address() !== this.shown) {
      this.shown = this.address();
      this.onChange();
    }
  }

  address() {
    const fields = new URLSearchParams(Choices.MENUS.map(id => [id, this.value(id)]));
    if (this.zoom) fields.set("zoom", `${this.zoom.row}-${this.zoom.column}-${this.zoom.span}`);
    return fields.toString();
  }

  fillMenus() {
    const offer = (id, options) => byId(id).replaceChildren(...options.map(([value, text]) => new Option(text, value)));
    const used = (items, field) => items.filter((_, i) => data.whole.sizes.some(sizes => sizes[field] === i));
    const operations = used(data.operations, "operation"), transports = used(data.transports, "transport");
    offer("phase", [["all", "Whole run"], ...data.phases.map((phase, i) => [i, phase.name])]);
    offer("kind", [
      ["all", "All traffic"], ...operations.some(({oneSided}) => oneSided) ? [["one-sided", "All one-sided"]] : [],
      ...operations.map(({id, label}) => [id, capital(label)])]);
    offer("transport", [
      ["all", "All transports"], ...transports.map(name => [name, name === "self" ? "To itself" : `Over ${name}`])]);

    if (!data.whole.sizes.filter(this.filter()).some(sizes => sum(sizes.bytes) > 0)) byId("measure").value = "count";
    byId("phase").parentElement.hidden = data.phases.length < 2;
    byId("transport").parentElement.hidden = transports.length < 2;
    byId("order").hidden = ranksByHost.every((rank, i) => rank === i);
  }
}
