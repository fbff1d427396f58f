// A call tree as a flame graph, with its root at the top. Only the rows that are in sight are drawn.

const FLAME_ROW_PX = 19;
const FLAME_WIDTH_MIN_PX = 3;

/** The graph zooms in as far as it must to make the marked frame so wide. */
const MARKED_WIDTH_MIN_PX = 40;

/** A zoom scrolls unless so many rows under its frame are in sight. */
const ROWS_UNDER_ZOOM = 4;

/** Marks no frame, not even a search's first match. */
const NO_PATH = '-';

/** @typedef {{node: CallNode, x: number, width: number}} Flame */

/**
 * @typedef {object} FlameStyle
 * @property {(node: CallNode, theme: Theme) => string} colourOf
 * @property {(node: CallNode) => string} labelOf
 * @property {(node: CallNode) => string} figuresOf
 * @property {(node: CallNode) => number} functionOf among the page's, or -1
 */

class FlameGraph {
  /**
   * @param {State} state
   * @param {TreeSearch} search
   * @param {FlameStyle} style
   */
  constructor(state, search, style) {
    this.state = state;
    this.search = search;
    this.style = style;
    this.canvas = element('canvas');
    this.rows = box('', this.canvas);
    this.element = element('div', {
      className: 'scroller flame', tabIndex: 0, role: 'application',
      ariaLabel: 'Flame graph. The arrow keys move, Enter zooms in, Backspace zooms out and C opens the code.',
    }, this.rows);
    this.reset = button('Zoom out', () => state.go({ flame: '', path: NO_PATH }), { title: 'Show the whole flame graph' });

    /** @type {?CallNode} the one that fills the width */
    this.zoomed = null;
    /** @type {Flame[]} */
    this.flames = [];
    this.revealed = { zoomed: '', marked: '' };
    this.listenToPointer();
    this.element.onkeydown = event => takeKey(event, this.keys());
    this.element.onscroll = () => this.paint();
  }

  /** The first click of two zooms, and so moves the frames. The second means the frame that the first did. */
  listenToPointer() {
    const { state, canvas } = this;
    /** @type {?{node?: CallNode, flame: string, isInHistory: boolean}} */
    let first = null;
    canvas.onpointermove = event => this.describe(this.nodeAt(event), event.clientX, event.clientY);
    canvas.onpointerleave = () => showTip([]);
    canvas.onclick = event => {
      if (event.detail > 1) return;
      const [node, { flame }] = [this.nodeAt(event), state.chosen];
      first = { node, flame, isInHistory: node ? state.go({ flame: node.key, path: node.key }) : false };
      showTip([]);
    };
    canvas.ondblclick = () => {
      const id = first?.node ? this.style.functionOf(first.node) : -1;
      if (!first || id < 0) return;
      state[first.isInHistory ? 'set' : 'go']({ ...state.towardsFunction('code', id), flame: first.flame });
    };
  }

  /** @returns {Record<string, Action>} */
  keys() {
    const { state, zoomed } = this;
    const node = this.search.current;
    const mark = (/** @type {CallNode | null | undefined} */ other) => () => {
      const next = node ? other : zoomed?.parent ? zoomed : zoomed?.children[0];
      if (next?.parent) state.set({ path: next.key });
    };
    const siblings = node?.parent?.children ?? [];
    const place = node ? siblings.indexOf(node) : -1;
    const id = node ? this.style.functionOf(node) : -1;
    const outer = zoomed?.parent?.parent ? zoomed.parent.key : '';
    const open = (/** @type {string} */ tab) => (id < 0 ? undefined : () => state.go(state.towardsFunction(tab, id)));
    return {
      ArrowDown: mark(node?.children[0]),
      ArrowUp: mark(node?.parent),
      ArrowLeft: mark(siblings[place - 1]),
      ArrowRight: mark(siblings[place + 1]),
      Enter: () => node && state.go({ flame: node.key, path: node.key }),
      Backspace: () => state.go({ flame: outer, path: zoomed?.parent ? zoomed.key : NO_PATH }),
      c: open('code'),
      C: open('code'),
    };
  }

  /**
   * @param {CallNode | undefined} node
   * @param {number} x
   * @param {number} y
   */
  describe(node, x, y) {
    const name = node?.function ? functionTitle(node.function) : node?.name;
    showTip(node ? [`${name} (${node.detail})\n${this.style.figuresOf(node)}`] : [], x, y);
  }

  /** @param {MouseEvent} event */
  nodeAt({ offsetX, offsetY }) {
    const depth = Math.floor((offsetY + this.element.scrollTop) / FLAME_ROW_PX);
    return this.flames.find(({ node, x, width }) => node.depth === depth && offsetX >= x && offsetX < x + width)?.node;
  }

  /**
   * The zoomed node and its callers fill the width.
   * @param {Flame} parent
   * @param {number} lastDepth
   */
  layOut({ node, x, width }, lastDepth) {
    const towardsZoomed = node.children.find(child => child.holds(this.zoomed));
    const { total } = node;
    let left = x;
    for (const child of towardsZoomed ? [towardsZoomed] : node.children) {
      const flame = { node: child, x: left, width: towardsZoomed ? width : width * child.total / total };
      if (flame.width < FLAME_WIDTH_MIN_PX) break;
      this.flames.push(flame);
      if (child.depth < lastDepth) this.layOut(flame, lastDepth);
      left += flame.width;
    }
  }

  paint() {
    const { clientWidth: width, clientHeight: height, scrollTop } = this.element;
    const { search, search: { current: marked }, style } = this;
    const painter = new Painter(this.canvas, width, height, currentTheme());
    this.canvas.style.height = `${height}px`;
    this.flames = [];
    if (this.zoomed) this.layOut({ node: this.zoomed.tree.root, x: 0, width }, (scrollTop + height) / FLAME_ROW_PX);
    for (const { node, x, width: wide } of this.flames) {
      const y = node.depth * FLAME_ROW_PX - scrollTop;
      if (y < -FLAME_ROW_PX) continue;
      const isDimmed = search.isActive && !search.isMatch(node);
      const ink = isDimmed ? painter.theme('text') : TEXT_ON_COLOUR;
      painter.context.globalAlpha = isDimmed ? 0.3 : 1;
      painter.rectangle(style.colourOf(node, painter.theme), x, y, wide - 1, FLAME_ROW_PX - 1);
      painter.context.globalAlpha = 1;
      if (wide > TEXT_ROOM_MIN_PX) painter.text(style.labelOf(node), x + 4, y + 9.5, ink, wide - 8);
      if (node === marked) painter.outline(painter.theme('text'), x, y, wide - 1, FLAME_ROW_PX - 1);
    }
  }

  /**
   * The node that the reader zoomed to, unless the marked one would then not be seen.
   * @param {CallTree} tree
   */
  findZoomed(tree) {
    const chosen = tree.find(this.state.chosen.flame) ?? tree.root;
    const marked = this.search.current;
    if (!marked || marked.holds(chosen)) return chosen;
    const shows = (/** @type {CallNode} */ node) => (
      node.holds(marked) && marked.total / node.total * this.element.clientWidth >= MARKED_WIDTH_MIN_PX);
    return [chosen, ...marked.lineage].find(shows) ?? marked;
  }

  /** Scrolls to the zoomed node and to the marked one, each when it is new. */
  reveal() {
    const { element: scroller, zoomed, revealed, search: { current: marked } } = this;
    const isInSight = (/** @type {number} */ first, /** @type {number} */ last) => (
      first * FLAME_ROW_PX >= scroller.scrollTop && (last + 1) * FLAME_ROW_PX <= scroller.scrollTop + scroller.clientHeight);
    if (zoomed && zoomed.key !== revealed.zoomed && !isInSight(zoomed.depth, zoomed.depth + ROWS_UNDER_ZOOM)) {
      scroller.scrollTop = (zoomed.depth - 1) * FLAME_ROW_PX;
    }
    if (marked && marked.key !== revealed.marked && !isInSight(marked.depth, marked.depth)) {
      scroller.scrollTop = marked.depth * FLAME_ROW_PX - scroller.clientHeight / 2;
    }
    this.revealed = { zoomed: zoomed?.key ?? '', marked: marked?.key ?? '' };
  }

  /** @param {CallTree} tree */
  update(tree) {
    this.rows.style.height = `${tree.height * FLAME_ROW_PX}px`;
    this.zoomed = this.findZoomed(tree);
    this.reset.disabled = this.zoomed === tree.root;
    this.reveal();
    this.paint();

    const { current } = this.search;
    const marked = this.flames.find(({ node }) => node === current);
    if (!marked || !this.element.matches(':focus-visible')) return;
    const { left, top } = this.canvas.getBoundingClientRect();
    this.describe(marked.node, left + marked.x, top + (marked.node.depth + 1) * FLAME_ROW_PX - this.element.scrollTop);
  }
}
