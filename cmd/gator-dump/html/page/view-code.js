// One function's source and disassembly, side by side.

const CODE_ROWS_AT_ONCE = 2000;
const FUNCTION_CHOICES_MAX = 300;

/** @type {Column[]} */
const HIT_COLUMNS = [{ heading: 'Self', kind: 'number' }, { heading: 'Total', kind: 'number' }];

class CodeView {
  /** @param {State} state */
  constructor(state) {
    this.state = state;
    this.shown = -1;
    this.choice = element('select', { ariaLabel: 'Function' });
    this.choice.style.width = '360px';
    this.choice.onchange = () => state.openFunction(Number(this.choice.value));
    this.status = box('aside');
    this.source = box('scroller source');
    this.disassembly = box('scroller disassembly');
    this.elements = [box('toolbar', this.choice, this.status), box('panes', this.source, this.disassembly)];
  }

  /**
   * Marks a source line and its instructions, and brings them into view.
   * @param {number} line
   */
  link(line) {
    for (const pane of [this.source, this.disassembly]) {
      for (const row of pane.querySelectorAll('tr')) row.classList.toggle('linked', row.dataset.line === String(line));
      pane.querySelector('.linked')?.scrollIntoView({ block: 'nearest' });
    }
  }

  /**
   * @param {Column[]} columns those after the counts
   * @param {Hits[]} hits
   * @param {(index: number) => {line: number, cells: Content[]}} describe
   */
  listingTable(columns, hits, describe) {
    const all = [...HIT_COLUMNS, ...columns];
    const hottest = hits.reduce((most, { total }) => Math.max(most, total), 0);
    return pagedTable(all, hits, ({ self, total }, index) => {
      const { line, cells } = describe(index);
      const row = tableRow(all, [self ? formatCount(self) : '', total ? formatCount(total) : '', ...cells]);
      if (total) row.style.setProperty('--hot', String(0.08 + 0.34 * total / hottest));
      row.classList.toggle('hottest', total > 0 && total === hottest);
      if (line < 0) return row;
      row.dataset.line = String(line);
      row.tabIndex = total ? 0 : -1;
      row.onfocus = () => this.link(line);
      return row;
    }, CODE_ROWS_AT_ONCE);
  }

  /**
   * @param {Listing} listing
   * @param {Hits[]} hits
   */
  sourceTable({ lines }, hits) {
    if (!lines.length) return box('empty', 'No source available');
    const paths = [...new Set(lines.map(([file]) => this.state.capture.description.files[file]))];
    const names = paths.map(path => path.slice(path.lastIndexOf('/') + 1)).join(', ');
    const isFound = lines.some(([, , text]) => text !== null);
    const heading = element('span', { title: paths.join('\n') },
      isFound ? names : `No source available: ${names} was not found (see --source-dir)`);
    return this.listingTable([{ heading: 'Line', kind: 'number' }, { heading }], hits,
      line => ({ line, cells: [faint(String(lines[line][1])), lines[line][2] ?? ''] }));
  }

  /**
   * @param {Listing} listing
   * @param {Hits[]} hits
   */
  disassemblyTable({ instructions }, hits) {
    const kind = instructions.some(([address]) => address.length > 7) ? 'address' : 'address short';
    const heading = instructions.some(([, text]) => text !== null) ? 'Instruction' : 'No disassembly available';
    return this.listingTable([{ heading: 'Address', kind }, { heading }], hits, index => {
      const [address, text, line] = instructions[index];
      return { line, cells: [faint(address), text ?? ''] };
    });
  }

  /** @param {number} id */
  showListing(id) {
    const { profile, description } = this.state.capture;
    const listing = description.listings.find(one => one.function === id);
    this.disassembly.hidden = !listing;
    if (!listing) {
      this.source.replaceChildren(box('empty', id < 0
        ? 'Nothing matches the filters.'
        : 'Only the hottest functions are listed in this page. "gator-dump code" shows any.'));
      return;
    }
    const hits = profile.countCode(listing);
    this.source.replaceChildren(this.sourceTable(listing, hits.lines));
    this.disassembly.replaceChildren(this.disassemblyTable(listing, hits.instructions));
    for (const pane of id === this.shown ? [] : [this.source, this.disassembly]) {
      pane.querySelector('.hottest')?.scrollIntoView({ block: 'center' });
    }
    this.shown = id;
  }

  update() {
    const { chosen, capture: { profile, description: { functions } } } = this.state;
    const counts = profile.countFunctions();
    const named = functions.findIndex(({ name, image }) => (
      name !== '' && name === chosen.function && (!chosen.image || image === chosen.image)));
    const id = named >= 0 ? named : counts[0]?.id ?? -1;
    const offered = new Set([...counts.slice(0, FUNCTION_CHOICES_MAX).map(row => row.id), id]);
    const { self, total } = counts.find(row => row.id === id) ?? noHits();
    offered.delete(-1);
    this.choice.replaceChildren(...[...offered].map(one => new Option(functions[one].name, String(one), false, one === id)));
    this.status.textContent = id < 0
      ? ''
      : `${functions[id].image} · ${formatCount(self)} self and ${formatCount(total)} total samples`;
    this.showListing(id);
  }
}
