// Call paths: a flame graph over a tree, with search.

/** Paths with this share of the samples start open. */
const OPEN_SHARE = 0.05;

/** A search opens paths until there are so many rows. */
const SEARCH_ROWS_MAX = 200;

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
    const { profile } = state.capture;
    this.roots = [false, true].map(inverted => new CallNode({ profile, inverted }, null, 0, profile.paths));
    this.flameGraph = new FlameGraph(state);
    this.scroller = box('scroller');
    this.status = box('aside');
    this.invert = button('Invert', () => state.set({ inverted: !state.chosen.inverted, flame: '' }),
      { title: 'Start from the sampled functions, and show their callers' });
    this.elements = [
      box('toolbar', searchBox(state, 'Search functions'), this.invert, this.flameGraph.reset, this.status),
      this.flameGraph.element, this.scroller,
    ];
  }

  /** @param {CallPath} path */
  hasMatch(path) {
    return path.samples > 0 && path.functions.some(id => this.matching[id]);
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
      if (isSearching && !node.paths.some(path => this.hasMatch(path))) continue;
      const leadsOn = isSearching && !this.isMatch(node);
      const isHeavy = node.total >= OPEN_SHARE * this.state.capture.profile.samples;
      const isOpen = this.toggled.get(node.key) ?? (isHeavy || (leadsOn && rows.length < SEARCH_ROWS_MAX));
      rows.push({ node, isOpen });
      if (isOpen) this.listRows(node, leadsOn, rows);
    }
    return rows;
  }

  /** @param {{node: CallNode, isOpen: boolean}} row */
  makeRow({ node, isOpen }) {
    const toggle = twisty(isOpen, node.name, () => {
      this.toggled.set(node.key, !isOpen);
      this.update();
    });
    const branch = box('branch', toggle, node.isFunction ? functionLink(this.state, node.id, node.inlining) : node.name);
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
    const root = this.roots[Number(inverted)];
    root.total = profile.samples;
    this.matching = description.functions.map((_, id) => search !== '' && state.matchesFunction(id));
    const found = search && samplesOf(profile.selected.filter(path => this.hasMatch(path)));
    this.status.textContent = found === ''
      ? 'Click a flame to zoom in, or double-click for its code'
      : `Found in ${formatCounted(found, 'sample')} (${formatPercent(found / profile.samples)})`;
    this.invert.ariaPressed = String(inverted);
    this.flameGraph.draw(root);
    showTable(this.scroller, CALL_PATH_COLUMNS, this.listRows(root, search !== '', []), row => this.makeRow(row));
  }
}
