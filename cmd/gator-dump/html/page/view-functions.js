// Functions, with their self and total weights.

/**
 * @param {State} state
 * @returns {Column<FunctionCount>[]}
 */
function functionColumns(state) {
  const { profile } = state;
  /** @type {(heading: string, key: 'self' | 'total') => Column<FunctionCount>[]} */
  const weights = (heading, key) => [
    { heading, kind: 'number', isMinor: true, cell: row => profile.format(row[key]), sort: { key, by: row => row[key] } },
    { heading: `${heading} %`, kind: 'percent', cell: row => formatPercent(row[key] / profile.total) },
  ];
  const toCallers = (/** @type {FunctionCount} */ { id, name }) => button('callers',
    () => state.go(state.towardsFunction('callers', id)), { className: 'plain link', ariaLabel: `Callers of ${name}` });
  return [
    ...weights('Self', 'self'), ...weights('Total', 'total'),
    {
      heading: 'Function', kind: 'main', sort: { key: 'name', by: row => row.name },
      cell: row => functionLink(state, row.id, row.inlining),
    },
    {
      heading: 'Image', kind: 'name', isMinor: true, sort: { key: 'image', by: row => row.image },
      cell: row => faint(row.image),
    },
    { heading: '', kind: 'action', isMinor: true, cell: toCallers },
  ];
}

/**
 * @param {State} state
 * @returns {View}
 */
function functionsView(state) {
  const { functions } = state.capture.description;
  const scroller = box('scroller');
  const status = box('aside');

  function update() {
    const rows = state.profile.countFunctions().filter(row => state.matchesFunction(functions[row.id]));
    status.textContent = formatCounted(rows.length, 'function');
    showSortedTable(state, scroller, functionColumns(state), rows, 'self');
  }

  const toolbar = box('toolbar', searchBox(state, 'Function or image'), ...measureControls(state), status);
  return { elements: [toolbar, scroller], update };
}
