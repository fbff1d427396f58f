// One function's source and disassembly, side by side.

const FUNCTION_CHOICES_MAX = 100;

/** @type {Column[]} */
const HIT_COLUMNS = [{ heading: 'Self', kind: 'number' }, { heading: 'Total', kind: 'number' }];

/**
 * Writes the counts into a listing's rows, and shades the hot ones.
 * @param {HTMLElement} pane
 * @param {Hits[]} hits
 */
function showHits(pane, hits) {
  const hottest = hits.reduce((most, { total }) => Math.max(most, total), 0);
  /** @type {NodeListOf<HTMLTableRowElement>} */
  const rows = pane.querySelectorAll('tbody tr');
  rows.forEach((row, index) => {
    const { self, total } = hits[index];
    if (!total && row.tabIndex < 0) return;
    row.cells[0].textContent = self ? formatCount(self) : '';
    row.cells[1].textContent = total ? formatCount(total) : '';
    row.style.setProperty('--hot', String(total && 0.08 + 0.34 * total / hottest));
    row.classList.toggle('hottest', total > 0 && total === hottest);
    row.tabIndex = total ? 0 : -1;
  });
}

/**
 * Halves the indentation if it is in steps of eight, as tabs make it, to leave room for the code.
 * @param {string[]} texts
 */
function narrowIndents(texts) {
  const indents = texts.map(text => text.length - text.trimStart().length);
  const isWide = !indents.some(indent => indent === 2 || indent === 4);
  return texts.map((text, i) => text.slice(isWide ? 4 * Math.floor(indents[i] / 8) : 0));
}

class CodeView {
  /** @param {State} state */
  constructor(state) {
    this.state = state;
    this.shown = NaN;
    this.choice = element('select', { ariaLabel: 'Function' });
    this.choice.style.width = '360px';
    this.choice.onchange = () => state.openFunction(Number(this.choice.value));
    this.status = box('aside');
    this.source = box('scroller source');
    this.disassembly = box('scroller disassembly');
    this.absences = box('absences');
    this.elements = [box('toolbar', this.choice, this.status), this.absences, box('panes', this.source, this.disassembly)];
  }

  /**
   * Marks a source line and its instructions, and brings them into view in the other pane.
   * @param {HTMLTableRowElement} chosen
   */
  link(chosen) {
    const { line } = chosen.dataset;
    for (const pane of [this.source, this.disassembly]) {
      for (const row of pane.querySelectorAll('tr')) row.classList.toggle('linked', row.dataset.line === line);
      const target = pane.querySelector('.linked[tabindex="0"]') ?? pane.querySelector('.linked');
      if (!pane.contains(chosen)) target?.scrollIntoView({ block: 'nearest' });
    }
  }

  /**
   * @param {Column[]} columns those after the counts
   * @param {{line: number, cells: Content[]}[]} rows
   */
  listingTable(columns, rows) {
    const all = [...HIT_COLUMNS, ...columns];
    const body = element('tbody');
    for (const { line, cells } of rows) {
      const row = body.appendChild(tableRow(all, ['', '', ...cells]));
      if (line < 0) continue;
      row.dataset.line = String(line);
      row.tabIndex = -1;
      row.onfocus = () => this.link(row);
    }
    return tableOf(all, body);
  }

  /** @param {Listing} listing */
  sourceTable({ lines }) {
    const paths = [...new Set(lines.map(([file]) => this.state.capture.description.files[file]))];
    const names = paths.map(path => path.slice(path.lastIndexOf('/') + 1)).join(', ');
    const isFound = lines.some(([, , text]) => text !== null);
    const heading = element('span', { title: paths.join('\n') },
      isFound ? names : `${names} was not found (see --source-dir)`);
    const texts = narrowIndents(lines.map(([, , text]) => text ?? ''));
    return this.listingTable([{ heading: 'Line', kind: 'number' }, { heading }],
      texts.map((text, line) => ({ line, cells: [faint(String(lines[line][1])), text] })));
  }

  /** @param {Listing} listing */
  disassemblyTable({ instructions }) {
    const kind = instructions.some(([address]) => address.length > 7) ? 'address' : 'address short';
    return this.listingTable([{ heading: 'Address', kind }, { heading: 'Instruction' }],
      instructions.map(([address, text, line]) => ({ line, cells: [faint(address), text ?? ''] })));
  }

  /** @param {Listing | undefined} listing */
  explainAbsences(listing) {
    const reasons = [['source', listing?.noSource], ['disassembly', listing?.noDisassembly]].filter(([, why]) => why);
    this.absences.replaceChildren(...reasons.map(([what, why]) => element('p', {}, `No ${what} available: ${why}.`)));
  }

  /** @param {number} id */
  showListing(id) {
    const { profile, description } = this.state.capture;
    const listing = description.listings.find(one => one.function === id);
    const isNew = id !== this.shown;
    this.shown = id;
    this.source.hidden = listing?.lines.length === 0;
    this.disassembly.hidden = !listing;
    this.explainAbsences(listing);
    if (!listing) {
      this.source.replaceChildren(box('empty',
        id < 0 ? NOTHING_MATCHES : 'Only the hottest functions are listed in this page. "gator-dump code" shows any.'));
      return;
    }
    if (isNew) {
      this.source.replaceChildren(this.sourceTable(listing));
      this.disassembly.replaceChildren(this.disassemblyTable(listing));
    }
    const hits = profile.countCode(listing);
    showHits(this.source, hits.lines);
    showHits(this.disassembly, hits.instructions);
    for (const pane of isNew ? [this.source, this.disassembly] : []) {
      pane.querySelector('.hottest')?.scrollIntoView({ block: 'center' });
    }
  }

  /** @param {number[]} ids */
  offer(ids) {
    const { functions } = this.state.capture.description;
    this.choice.replaceChildren(...ids.map(id => new Option(functions[id].name, String(id))));
  }

  /**
   * The hottest function that has source, unless that is a cold one.
   * @param {{id: number, self: number}[]} counts
   */
  firstChoice(counts) {
    const { listings } = this.state.capture.description;
    const withSource = new Set(listings.filter(({ lines }) => lines.length).map(listing => listing.function));
    return (counts.find(({ id, self }) => withSource.has(id) && self * 20 >= counts[0].self) ?? counts[0])?.id ?? -1;
  }

  update() {
    const { chosen, capture: { profile, description: { functions } } } = this.state;
    const counts = profile.countFunctions();
    const named = functions.findIndex(({ wholeName, image }) => (
      wholeName !== '' && wholeName === chosen.function && (!chosen.image || image === chosen.image)));
    const id = named >= 0 ? named : this.firstChoice(counts);
    const { self, total } = counts.find(row => row.id === id) ?? noHits();
    const hottest = counts.slice(0, FUNCTION_CHOICES_MAX).map(row => row.id);
    this.offer(id < 0 || hottest.includes(id) ? hottest : [...hottest, id]);
    this.choice.value = String(id);
    this.showListing(id);
    this.status.textContent = id < 0 ? '' : [
      functions[id].image, `${formatCount(self)} self and ${formatCount(total)} total samples`,
    ].join(' · ');
  }
}
