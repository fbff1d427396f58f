// A call tree as a table whose rows open and close.

/** Paths with this share of the tree start open. */
const OPEN_SHARE = 0.05;

/** A search opens paths until there are so many rows. */
const SEARCH_ROWS_MAX = 200;

/** @typedef {{node: CallNode, isOpen: boolean}} TreeRow */

class TreeTable {
  /**
   * @param {State} state
   * @param {{heading: string, tab: string, openDepth: number, search?: TreeSearch}} style `tab` is where names lead
   */
  constructor(state, style) {
    this.state = state;
    this.style = style;
    this.revealed = '';
    this.element = box('scroller');
  }

  /**
   * During a search, the paths that lead to a match are open and the others are left out.
   * @param {CallNode} parent
   * @param {boolean} isSearching
   * @param {?CallNode} current is shown, whatever else is
   * @param {TreeRow[]} rows
   */
  listRows(parent, isSearching, current, rows) {
    const { search, openDepth } = this.style;
    const heavy = OPEN_SHARE * parent.tree.root.total;
    for (const node of parent.children) {
      if (isSearching && !search?.leadsToMatch(node) && !node.holds(current)) continue;
      const leadsOn = isSearching && !search?.isMatch(node);
      const startsOpen = (node.total >= heavy && node.depth < openDepth) || (leadsOn && rows.length < SEARCH_ROWS_MAX);
      const isOpen = (node !== current && node.holds(current)) || this.state.isOpen(node.key, startsOpen);
      rows.push({ node, isOpen });
      if (isOpen) this.listRows(node, leadsOn, current, rows);
    }
    return rows;
  }

  /**
   * @param {CallNode} node
   * @param {boolean} isOpen
   */
  setOpen(node, isOpen) {
    if (node.holds(this.style.search?.current ?? null)) this.state.note({ path: node.key });
    this.state.setOpen(node.key, isOpen);
  }

  /** @param {TreeRow} row */
  branch({ node, isOpen }) {
    const toggle = twisty(isOpen, node.name, () => this.setOpen(node, !isOpen));
    const branch = box('branch nested', toggle,
      node.function ? functionLink(this.state, node.id, node.inlining, this.style.tab) : node.name);
    if (!node.children.length) toggle.style.visibility = 'hidden';
    branch.style.setProperty('--depth', String(node.depth));
    branch.onkeydown = event => takeKey(event, {
      ArrowLeft: () => this.setOpen(node, false),
      ArrowRight: () => this.setOpen(node, true),
    });
    return branch;
  }

  /** @returns {Column<TreeRow>[]} */
  columns() {
    const { profile } = this.state;
    const self = (/** @type {TreeRow} */ { node: { self: weight } }) => (weight ? profile.format(weight) : '');
    return [
      { heading: 'Total', kind: 'number', isMinor: true, cell: ({ node }) => profile.format(node.total) },
      { heading: 'Total %', kind: 'percent', cell: ({ node }) => formatPercent(node.total / profile.total) },
      ...(this.style.search ? [{ heading: 'Self', kind: 'number', isMinor: true, cell: self }] : []),
      { heading: this.style.heading, kind: 'main', cell: row => this.branch(row) },
      { heading: 'Image', kind: 'name', isMinor: true, cell: ({ node }) => faint(node.detail) },
    ];
  }

  /** @param {CallTree} tree */
  update(tree) {
    const { search } = this.style;
    const current = search?.current ?? null;
    const rows = this.listRows(tree.root, search?.isActive ?? false, current, []);
    const columns = this.columns();
    const reveal = current?.key === this.revealed ? -1 : rows.findIndex(({ node }) => node === current);
    this.revealed = current?.key ?? '';
    showTable(this.element, columns, rows, {
      reveal,
      rowsOf(item) {
        const row = tableRow(columns, item);
        row.classList.toggle('match', search?.isMatch(item.node) ?? false);
        row.classList.toggle('current', item.node === current);
        return [row];
      },
    });
  }
}
