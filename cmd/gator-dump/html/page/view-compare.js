// Before and after: the verdict, a differential flame graph, and what changed most.

/** A frame has its strongest colour from this growth or shrinkage on. */
const FULL_COLOUR_CHANGE = 0.5;

/** @typedef {CallPath & {before: number}} ComparedPath its weight is that of both sides together */

/**
 * A frame is as wide as both sides together, so that what has gone shows as well as what is new.
 * @param {Baseline} baseline
 */
function comparedTree({ steps, rows }) {
  /** @type {ComparedPath[]} */
  const paths = [];
  steps.forEach(([, row, before, after], step) => {
    if (!before && !after) return;
    const functions = [];
    for (let number = step + 1; number; number = steps[number - 1][0]) functions.push(steps[number - 1][1]);
    paths.push({ index: paths.length, thread: -1, functions, inlining: [], own: row, weight: before + after, before });
  });
  const functions = rows.map(({ name, wholeName, image }) => ({ name, wholeName, image: image ?? '' }));
  return new CallTree({ key: 'compared', profile: { paths, selected: paths }, functions, start: outermost, direction: -1 });
}

/**
 * @param {CallNode} node
 * @returns {[before: number, after: number]}
 */
function sidesOf({ paths, total }) {
  const before = /** @type {ComparedPath[]} */ (paths).reduce((sum, path) => sum + path.before, 0);
  return [before, total - before];
}

/** @param {(?number)[]} sides */
function growthOf([before, after]) {
  return before === null || after === null ? NaN : (after - before) / Math.abs(before);
}

/** @param {(?number)[]} sides */
function formatGrowth(sides) {
  const growth = growthOf(sides);
  if (Number.isNaN(growth)) return '';
  if (!sides[0] || !sides[1]) return sides[0] ? 'gone' : 'new';
  return `${growth >= 0 ? '+' : ''}${formatPercent(growth)}`;
}

/**
 * @param {?number} value
 * @param {ComparedRow} row
 */
function formatCompared(value, { units, image }) {
  if (value === null) return 'no data';
  const sign = value < 0 ? '-' : '';
  if (units === 's') return sign + formatDuration(Math.abs(value) * 1e9);
  return image === null ? formatQuantity(value, units) : sign + formatWeight(Math.abs(value), units);
}

/**
 * Red grew and blue shrank. The label says so too, for those who cannot tell them apart.
 * @param {number} before
 * @param {number} after
 */
function changeColour(before, after) {
  const strength = Math.min(Math.abs(after - before) / Math.max(before, after) / FULL_COLOUR_CHANGE, 1);
  return `hsl(${after > before ? 16 : 204} ${90 * strength}% ${82 - 14 * strength}%)`;
}

/**
 * @param {Baseline} baseline
 * @returns {FlameStyle}
 */
function comparedStyle({ rows }) {
  return {
    colourOf: node => changeColour(...sidesOf(node)),
    labelOf: node => `${node.name} ${formatGrowth(sidesOf(node))}`,
    figuresOf(node) {
      const row = rows[node.id];
      const [before, after] = sidesOf(node).map(value => formatCompared(value, row));
      const units = row.units === 'ns' ? '' : ` ${row.units}`;
      return `${before}${units} before and ${after} after: ${formatGrowth(sidesOf(node))}`;
    },
    functionOf: node => rows[node.id].function,
  };
}

/**
 * @param {State} state
 * @returns {Column<ComparedRow>[]}
 */
function comparedColumns(state) {
  /** @type {(heading: string, key: string, field: 'self' | 'total', side: number) => Column<ComparedRow>} */
  const value = (heading, key, field, side) => ({
    heading, kind: 'number', isMinor: true, sort: { key, by: row => row[field][side] ?? NaN },
    cell: row => (field === 'total' && row.image === null ? '' : formatCompared(row[field][side], row)),
  });
  /** @param {ComparedRow} row */
  function name(row) {
    const label = row.function >= 0
      ? functionLink(state, row.function)
      : element('span', { title: row.wholeName, tabIndex: row.name === row.wholeName ? -1 : 0 }, row.name);
    const note = row.image ?? (row.isMachineWide ? 'machine-wide' : '');
    return box('branch spaced', label, row.finding && element('span', { className: 'finding' }, row.finding), faint(note));
  }

  /** @type {(heading: string, key: string, field: 'self' | 'total') => Column<ComparedRow>} */
  const change = (heading, key, field) => (
    { heading, kind: 'number', sort: { key, by: row => growthOf(row[field]) }, cell: row => formatGrowth(row[field]) });
  return [
    { heading: 'Name', kind: 'main', sort: { key: 'name', by: row => row.name }, cell: name },
    value('Before', 'before', 'self', 0), value('After', 'after', 'self', 1), change('Change', 'change', 'self'),
    value('Total before', 'total-before', 'total', 0), value('Total after', 'total-after', 'total', 1),
    change('Total change', 'total-change', 'total'),
  ];
}

/** @param {Baseline} baseline */
function verdictBox({ verdict, threshold, titles, reasons }) {
  return box(`verdict ${verdict}`,
    element('h2', {}, `Verdict: ${verdict}`, faint(
      ` against ${titles.map(baseName).join(', ')}, for a growth of over ${Number((100 * threshold).toPrecision(6))}%`)),
    element('ul', {}, ...reasons.map(reason => element('li', {}, reason))));
}

/**
 * @param {State} state
 * @returns {View}
 */
function compareView(state) {
  const baseline = /** @type {Baseline} */ (state.capture.description.baseline);
  const tree = comparedTree(baseline);
  const search = new TreeSearch(state, 'Function or counter');
  const flameGraph = new FlameGraph(state, search, comparedStyle(baseline));
  const scroller = box('scroller compared');
  const { measures, measure } = state.capture.description;
  const title = measures.find(({ name }) => name === measure)?.title ?? measure;
  const legend = box('aside', `Functions by ${title}`, box('key', swatch(changeColour(0, 1)), 'Grew'),
    box('key', swatch(changeColour(1, 0)), 'Shrank'), box('key hints', 'Width is before and after together'));

  // They are in diff's order, but what the verdict rests on follows the running time.
  const [time, ...others] = baseline.rows;
  const rows = [time, ...others.filter(row => row.finding), ...others.filter(row => !row.finding)];

  function update() {
    search.update(tree);
    flameGraph.update(tree);
    showSortedTable(state, scroller, comparedColumns(state), rows.filter(row => state.matchesFunction(row)));
  }

  const toolbar = box('toolbar', ...search.elements, flameGraph.reset, legend);
  return { elements: [verdictBox(baseline), toolbar, flameGraph.element, scroller], update };
}
