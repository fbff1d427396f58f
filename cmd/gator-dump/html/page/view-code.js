// One function's source and disassembly, side by side.

/** @typedef {{line: number, place: string, text: string}} CodeRow `line` is a place among the listing's, or -1 */

/**
 * Writes the weights into a listing's rows, and shades the hot ones.
 * @param {HTMLElement} pane
 * @param {Hits[]} hits
 * @param {Profile} profile
 */
function showHits(pane, hits, profile) {
  const hottest = hits.reduce((most, { total }) => Math.max(most, total), 0);
  /** @type {NodeListOf<HTMLTableRowElement>} */
  const rows = pane.querySelectorAll('tbody tr');
  rows.forEach((row, index) => {
    const { self, total } = hits[index];
    if (!total && !row.classList.contains('hot')) return;
    row.cells[0].textContent = self ? profile.format(self) : '';
    row.cells[1].textContent = total ? profile.format(total) : '';
    row.style.setProperty('--hot', String(total && 0.08 + 0.34 * total / hottest));
    row.classList.toggle('hot', total > 0);
    row.classList.toggle('hottest', total > 0 && total === hottest);
  });

  // Tab stops once in each pane, and the arrows do the rest.
  const entry = [...rows].find(row => row.classList.contains('hottest')) ?? rows[0];
  for (const row of rows) row.tabIndex = row === entry ? 0 : -1;
}

/**
 * Leaves room for the code, and keeps its nesting: drops the indentation that all the lines share,
 * and halves the rest if it is all in steps of eight, as tabs make it.
 * @param {string[]} texts
 */
function narrowIndents(texts) {
  const indentOf = (/** @type {string} */ text) => text.length - text.trimStart().length;
  const indents = texts.filter(text => text.trim()).map(indentOf);
  const shared = indents.reduce((least, indent) => Math.min(least, indent), Infinity);
  const divisor = indents.every(indent => (indent - shared) % 8 === 0) ? 2 : 1;
  return texts.map(text => (text.trim() ? ' '.repeat((indentOf(text) - shared) / divisor) + text.trimStart() : ''));
}

/**
 * @param {string} placeHeading
 * @param {Content} heading
 * @param {CodeRow[]} rows
 */
function listingTable(placeHeading, heading, rows) {
  const isLong = rows.some(({ place }) => place.length > 7);
  /** @type {Column<CodeRow>[]} */
  const columns = [
    { heading: 'Self', kind: 'hits', cell: () => '' }, { heading: 'Total', kind: 'hits', cell: () => '' },
    { heading: placeHeading, kind: isLong ? 'address' : 'place', cell: row => faint(row.place) },
    { heading, kind: 'listing', cell: row => row.text },
  ];
  return tableOf(columns, element('tbody', {}, ...rows.map(item => {
    const row = tableRow(columns, item);
    if (item.line >= 0) row.dataset.line = String(item.line);

    // A line that wraps stays inside its own indentation.
    row.cells[3].style.setProperty('--lead', String(item.text.length - item.text.trimStart().length));
    return row;
  })));
}

class CodeView {
  /** @param {State} state */
  constructor(state) {
    this.state = state;
    this.shown = '';
    this.chooser = new FunctionChooser(state, 'code', ['callers', 'Show its callers']);
    this.source = box('scroller source');
    this.disassembly = box('scroller disassembly');
    this.absences = box('absences');
    this.panes = box('panes code', this.source, this.disassembly);
    this.elements = [...this.chooser.elements, this.absences, this.panes];
    this.panes.addEventListener('focusin', ({ target }) => target instanceof HTMLTableRowElement && this.link(target));
    this.panes.onkeydown = event => event.target instanceof HTMLTableRowElement && takeKey(event, this.keysAt(event.target));
  }

  /**
   * @param {HTMLTableRowElement} row
   * @returns {Record<string, Action>}
   */
  keysAt(row) {
    const rows = [...row.closest('tbody')?.rows ?? []];
    const [before, after] = [rows.slice(0, row.sectionRowIndex).reverse(), rows.slice(row.sectionRowIndex + 1)];
    const isHot = (/** @type {HTMLElement} */ other) => other.classList.contains('hot');
    const cross = (/** @type {HTMLElement} */ pane) => (
      (this.linkedIn(pane) ?? pane.querySelector('tr[tabindex="0"]'))?.focus());
    return {
      ArrowUp: () => before[0]?.focus(),
      ArrowDown: () => after[0]?.focus(),
      p: () => before.find(isHot)?.focus(),
      n: () => after.find(isHot)?.focus(),
      ArrowLeft: () => cross(this.source),
      ArrowRight: () => cross(this.disassembly),
    };
  }

  /**
   * @param {HTMLElement} pane
   * @returns {?HTMLElement}
   */
  linkedIn(pane) {
    return pane.querySelector('.linked.hot') ?? pane.querySelector('.linked');
  }

  /**
   * Marks a source line and its instructions, and brings them into view in the other pane.
   * @param {HTMLTableRowElement} chosen
   */
  link(chosen) {
    const line = chosen.dataset.line ?? '';
    for (const pane of [this.source, this.disassembly]) {
      for (const row of pane.querySelectorAll('tr')) row.classList.toggle('linked', row.dataset.line === line);
      if (!pane.contains(chosen)) this.linkedIn(pane)?.scrollIntoView({ block: 'nearest' });
    }
  }

  /** @param {Listing} listing */
  pathsOf({ lines }) {
    return [...new Set(lines.map(([file]) => this.state.capture.description.files[file]))];
  }

  /** @param {Listing} listing */
  makeTables(listing) {
    const { lines, instructions } = listing;
    const paths = this.pathsOf(listing);
    const texts = narrowIndents(lines.map(([, , text]) => text ?? ''));
    const heading = element('span', { title: paths.join('\n') }, paths.map(baseName).join(', '));
    this.source.replaceChildren(listingTable('Line', heading,
      texts.map((text, line) => ({ line, place: String(lines[line][1]), text }))));
    this.disassembly.replaceChildren(listingTable('Address', 'Instruction',
      instructions.map(([place, text, line]) => ({ line, place, text: text ?? '' }))));
  }

  /**
   * Why code is missing, and what would supply it.
   * @param {Listing} listing
   */
  absencesIn(listing) {
    const { noSource, noDisassembly, lines } = listing;
    if (noSource && noSource === noDisassembly) return [`No source or disassembly available: ${noSource}.`];
    const isLost = lines.length > 0 && lines.every(([, , text]) => text === null);
    const why = isLost ? `${this.pathsOf(listing).join(', ')} was not found; supply it with --source-dir DIR` : noSource;
    return [['source', why], ['disassembly', noDisassembly]]
      .flatMap(([what, reason]) => (reason ? `No ${what} available: ${reason}.` : []));
  }

  /** @param {number} id */
  showNoListing(id) {
    const isNote = this.state.capture.description.functions[id]?.isNote;
    const why = isNote ? 'This is a state and not a function, so it has no code.'
      : 'Only the hottest functions are listed in this page. "gator-dump code" shows any.';
    this.source.replaceChildren(box('empty', id < 0 ? this.chooser.absence : why));
  }

  update() {
    const { profile, capture: { description: { listings } } } = this.state;
    this.chooser.update('self');
    const { id } = this.chooser;
    const listing = listings.find(one => one.function === id);
    const isNew = this.shown !== `${id} ${profile.measure.name}`;
    this.shown = `${id} ${profile.measure.name}`;
    this.source.hidden = listing?.lines.length === 0;
    this.disassembly.hidden = !listing;
    this.panes.classList.toggle('wide', profile.measure.name !== 'samples');
    this.absences.replaceChildren(...(listing ? this.absencesIn(listing) : []).map(text => element('p', {}, text)));
    if (!listing) return this.showNoListing(id);

    if (isNew) this.makeTables(listing);
    const hits = profile.countCode(listing);
    showHits(this.source, hits.lines, profile);
    showHits(this.disassembly, hits.instructions, profile);
    for (const pane of isNew ? [this.source, this.disassembly] : []) {
      pane.querySelector('.hottest')?.scrollIntoView({ block: 'center' });
    }
  }
}
