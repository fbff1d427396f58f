// Call paths: a flame graph over a tree, with search.

/**
 * Functions are coloured by image, in the order first drawn, so that each keeps its colour.
 * @param {State} state
 * @returns {FlameStyle}
 */
function callPathStyle(state) {
  /** @type {string[]} */
  const images = [];
  return {
    colourOf(node, theme) {
      if (!node.function || node.function.isNote) return theme('other');
      if (!images.includes(node.detail)) images.push(node.detail);
      return CATEGORY_COLOURS[images.indexOf(node.detail) % CATEGORY_COLOURS.length];
    },
    labelOf: node => node.name + (node.function ? inliningMark(node.inlining) : ` (${node.detail})`),
    figuresOf: ({ total }) => `${state.profile.formatWithUnits(total)}, ${formatPercent(total / state.profile.total)}`,
    functionOf: node => (node.function ? node.id : -1),
  };
}

/**
 * @param {State} state
 * @returns {View}
 */
function callPathsView(state) {
  const { functions, threads } = state.capture.description;
  const search = new TreeSearch(state, 'Function, image, thread');
  const flameGraph = new FlameGraph(state, search, callPathStyle(state));
  const table = new TreeTable(state, { heading: 'Call path', tab: 'code', openDepth: Infinity, search });
  const invert = toggleButton(state, 'inverted', 'Invert',
    { title: 'Start from the sampled functions, and show their callers' });
  const status = box('aside');
  /** @type {?CallTree} */
  let tree = null;

  function update() {
    const { profile, chosen: { inverted } } = state;
    const key = inverted ? 'inverted' : '';
    if (tree?.shape.profile !== profile || tree.shape.key !== key) {
      const start = inverted ? () => 0 : outermost;
      tree = new CallTree({ key, profile, functions, threads, start, direction: inverted ? 1 : -1 });
    }
    search.update(tree);
    status.classList.toggle('hints', !search.isActive);
    status.textContent = search.isActive
      ? `Found in ${profile.formatWithUnits(search.weight)} (${formatPercent(search.weight / profile.total)})`
      : 'Click a frame to zoom in, or double-click for its code';
    flameGraph.update(tree);
    table.update(tree);
  }

  return {
    elements: [
      box('toolbar', ...search.elements, ...measureControls(state), invert, flameGraph.reset, status),
      flameGraph.element, table.element,
    ],
    update,
  };
}
