// Call paths: a flame graph over a tree, with search.

/** Paths with this share of the samples start open. */
const OPEN_SHARE = 0.05;

/** @type {Column[]} */
const CALL_PATH_COLUMNS = [
  { heading: 'Total', kind: 'number' }, { heading: 'Total %', kind: 'share' },
  { heading: 'Self', kind: 'number' }, { heading: 'Call path' }, { heading: 'Image', kind: 'name' },
];

class CallPathsView {
  /** @param {State} state */
  constructor(state) {
    this.state = state;
    /** @type {Map<string, boolean>} the paths that the reader has opened or closed */
    this.toggled = new Map();
    /** @type {boolean[]} by function */
    this.matching = [];
    this.rowsAtOnce = ROWS_AT_ONCE;
    this.flameGraph = new FlameGraph(state);
    this.scroller = box('scroller');
    this.status = box('aside');
    this.invert = button('Invert', () => state.set({ inverted: !state.chosen.inverted }),
      { title: 'Start from the sampled functions, and show their callers' });
    this.elements = [
      box('toolbar', searchBox(state, 'Search functions'), this.invert, this.status),
      this.flameGraph.element, this.scroller,
    ];
  }

  /** @param {Tally} tally */
  hasMatch(tally) {
    return this.state.capture.profile.functionsOf(tally).some(id => this.matching[id]);
  }

  /** @param {CallNode} node */
  isMatch(node) {
    return node.isFunction && this.matching[node.id];
  }

  /**
   * During a search, the paths that lead to a match are open and the others are left out.
   * @param {CallNode} parent
   * @param {boolean} isSearching
   * @param {{node: CallNode, isOpen: boolean}[]} rows
   */
  listRows(parent, isSearching, rows) {
    for (const node of parent.children) {
      if (isSearching && !node.tallies.some(tally => this.hasMatch(tally))) continue;
      const leadsOn = isSearching && !this.isMatch(node);
      const isHeavy = node.total >= OPEN_SHARE * this.state.capture.profile.samples;
      const isOpen = this.toggled.get(node.path) ?? (isHeavy || (leadsOn && rows.length < ROWS_AT_ONCE));
      rows.push({ node, isOpen });
      if (isOpen) this.listRows(node, leadsOn, rows);
    }
    return rows;
  }

  /** @param {{node: CallNode, isOpen: boolean}} row */
  makeRow({ node, isOpen }) {
    const toggle = twisty(isOpen, node.name, () => {
      this.toggled.set(node.path, !isOpen);
      this.rowsAtOnce = Math.max(this.scroller.querySelectorAll('tr').length, ROWS_AT_ONCE);
      this.update();
    });
    const branch = box('branch', toggle, node.isFunction ? functionLink(this.state, node.id) : node.name);
    if (!node.children.length) toggle.style.visibility = 'hidden';
    branch.style.paddingLeft = `${Math.min(node.depth, 40) * 14}px`;
    const row = tableRow(CALL_PATH_COLUMNS, [
      formatCount(node.total), formatPercent(node.total / this.state.capture.profile.samples),
      node.self ? formatCount(node.self) : '', branch, faint(node.detail),
    ]);
    row.classList.toggle('match', this.isMatch(node));
    return row;
  }

  update() {
    const { state } = this;
    const { profile, description } = state.capture;
    const { search, inverted } = state.chosen;
    const root = new CallNode({ profile, inverted }, null, 0, profile.selected);
    this.matching = description.functions.map(({ name }) => search !== '' && state.matches(name));
    const found = search && profile.selected.reduce((sum, tally) => sum + (this.hasMatch(tally) ? tally.samples : 0), 0);
    this.status.textContent = found === ''
      ? 'Click a flame to zoom, the top row to return; double-click for its code'
      : `${formatCount(found)} samples match (${formatPercent(found / profile.samples)})`;
    this.invert.ariaPressed = String(inverted);
    this.flameGraph.draw(root);
    refill(this.scroller,
      pagedTable(CALL_PATH_COLUMNS, this.listRows(root, search !== '', []), row => this.makeRow(row), this.rowsAtOnce));
  }
}
