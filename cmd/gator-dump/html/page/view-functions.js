// Functions, with their self and total samples.

/** @type {(Column & {heading: string, field?: 'self' | 'total' | 'name' | 'image'})[]} */
const FUNCTION_COLUMNS = [
  { heading: 'Self', kind: 'number', field: 'self' }, { heading: 'Self %', kind: 'share' },
  { heading: 'Total', kind: 'number', field: 'total' }, { heading: 'Total %', kind: 'share' },
  { heading: 'Function', field: 'name' }, { heading: 'Image', kind: 'name', field: 'image' },
];

/**
 * Numbers start with the largest and names with the first. A minus sign in the state reverses that.
 * @param {State} state
 */
function functionOrder({ chosen: { sort } }) {
  const column = FUNCTION_COLUMNS.find(({ field }) => field === sort.replace('-', '')) ?? FUNCTION_COLUMNS[0];
  const isReversed = sort.startsWith('-');
  return { field: column.field ?? 'self', isReversed, ascends: (column.kind === 'number') === isReversed };
}

/**
 * @param {State} state
 * @returns {Column[]}
 */
function sortableColumns(state) {
  const order = functionOrder(state);
  return FUNCTION_COLUMNS.map(({ heading, kind, field }) => {
    if (!field) return { heading, kind };
    const isActive = field === order.field;
    const resort = () => state.set({ sort: isActive && !order.isReversed ? `-${field}` : field });
    return {
      heading: button(isActive ? `${heading} ${order.ascends ? '▴' : '▾'}` : heading, resort, { className: 'plain' }),
      kind,
      sort: isActive ? (order.ascends ? 'ascending' : 'descending') : undefined,
    };
  });
}

/**
 * @param {State} state
 * @returns {View}
 */
function functionsView(state) {
  const { profile } = state.capture;
  const scroller = box('scroller');
  const status = box('aside');

  function update() {
    const { field, ascends } = functionOrder(state);
    const rows = profile.countFunctions().filter(row => state.matchesFunction(row.id) || state.matches(row.image));
    rows.sort((a, b) => (ascends ? 1 : -1) * (Number(a[field] > b[field]) - Number(a[field] < b[field])));
    status.textContent = formatCounted(rows.length, 'function');
    showTable(scroller, sortableColumns(state), rows, row => tableRow(FUNCTION_COLUMNS, [
      formatCount(row.self), formatPercent(row.self / profile.samples),
      formatCount(row.total), formatPercent(row.total / profile.samples),
      functionLink(state, row.id, row.inlining), faint(row.image),
    ]));
  }

  return { elements: [box('toolbar', searchBox(state, 'Search functions'), status), scroller], update };
}
