// The call tree as a flame graph, with its root at the top.

const FLAME_ROW_PX = 19;
const FLAME_ROWS_MAX = 200;
const FLAME_WIDTH_MIN_PX = 3;

/** @typedef {{node: CallNode, x: number, width: number}} Flame */

class FlameGraph {
  /** @param {State} state */
  constructor(state) {
    this.state = state;
    this.canvas = element('canvas', { role: 'img', ariaLabel: 'Flame graph of the call paths in the table below' });
    this.element = box('flame', this.canvas);
    this.reset = button('Zoom out', () => state.set({ flame: '' }), { title: 'Show the whole flame graph' });

    /** @type {string[]} in the order first drawn, so that each keeps its colour */
    this.images = [];
    /** @type {Flame[]} */
    this.flames = [];
    this.canvas.onpointermove = event => {
      const node = this.nodeAt(event);
      this.canvas.title = node ? this.titleOf(node) : '';
    };
    this.canvas.onclick = event => state.set({ flame: this.nodeAt(event)?.key ?? '' });
    this.canvas.ondblclick = event => {
      const node = this.nodeAt(event);
      if (node?.isFunction) state.openFunction(node.id);
    };
  }

  /** @param {CallNode} node */
  titleOf(node) {
    const { profile, description } = this.state.capture;
    const name = node.isFunction ? functionTitle(description.functions[node.id]) : node.name;
    const share = formatPercent(node.total / profile.samples);
    return `${name} (${node.detail})\n${formatCounted(node.total, 'sample')}, ${share}`;
  }

  /** @param {MouseEvent} event */
  nodeAt({ offsetX, offsetY }) {
    const depth = Math.floor(offsetY / FLAME_ROW_PX);
    return this.flames.find(({ node, x, width }) => node.depth === depth && offsetX >= x && offsetX < x + width)?.node;
  }

  /**
   * The node in focus and its callers fill the width.
   * @param {Flame} parent
   */
  layOut({ node, x, width }) {
    const towardsFocus = node.children.find(child => `${this.state.chosen.flame}/`.startsWith(`${child.key}/`));
    let left = x;
    for (const child of towardsFocus ? [towardsFocus] : node.children) {
      const flame = { node: child, x: left, width: towardsFocus ? width : width * child.total / node.total };
      if (flame.width < FLAME_WIDTH_MIN_PX || child.depth >= FLAME_ROWS_MAX) break;
      this.flames.push(flame);
      this.layOut(flame);
      left += flame.width;
    }
  }

  /**
   * Functions are coloured by image, unless a search picks some out.
   * @param {CallNode} node
   * @param {Theme} theme
   */
  colourOf(node, theme) {
    const { images } = this;
    if (this.state.chosen.search) {
      const isMatch = node.isFunction ? this.state.matchesFunction(node.id) : this.state.matches(node.name);
      return isMatch ? CATEGORY_COLOURS[1] : theme('other');
    }
    if (!node.isFunction) return theme('other');
    if (!images.includes(node.detail)) images.push(node.detail);
    return CATEGORY_COLOURS[images.indexOf(node.detail) % CATEGORY_COLOURS.length];
  }

  /** @param {CallNode} root */
  draw(root) {
    const width = this.element.clientWidth;
    this.flames = [];
    this.layOut({ node: root, x: 0, width });
    const height = FLAME_ROW_PX * this.flames.reduce((rows, { node }) => Math.max(rows, node.depth + 1), 0);
    const painter = new Painter(this.canvas, width, height, currentTheme());
    this.reset.disabled = !this.state.chosen.flame;
    this.canvas.style.height = `${height}px`;
    for (const { node, x, width: wide } of this.flames) {
      const y = node.depth * FLAME_ROW_PX;
      painter.rectangle(this.colourOf(node, painter.theme), x, y, wide - 1, FLAME_ROW_PX - 1);
      const label = node.name + (node.isFunction ? inliningMark(node.inlining) : ` (${node.detail})`);
      painter.text(label, x + 4, y + 9.5, TEXT_ON_COLOUR, wide - 8);
    }
  }
}
