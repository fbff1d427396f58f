// The timeline's charts of metrics. Each is worked out afresh for a column or a range, since a mean of
// ratios would be wrong.

/** @type {Record<string, (left: number, right: number) => number>} as in formula.c */
const OPERATORS = {
  '+': (left, right) => left + right,
  '-': (left, right) => left - right,
  '*': (left, right) => left * right,
  '/': (left, right) => (right ? left / right : NaN),
  '<': (left, right) => (Number.isNaN(left + right) ? NaN : Number(left < right)),
};

/**
 * @param {Metric} metric
 * @param {Map<number, Chart>} inputs by counter
 * @param {Columns} columns
 */
function metricValues({ steps, obstacle }, inputs, columns) {
  const constant = (/** @type {number} */ value) => new Float64Array(columns.count).fill(value);
  /** @type {Float64Array[]} */
  const stack = [];
  for (const step of steps) {
    if (typeof step === 'string') {
      const [left, right] = stack.splice(-2);
      stack.push(left.map((value, i) => OPERATORS[step](value, right[i])));
    } else if (typeof step === 'number' || step === null) {
      stack.push(constant(step ?? NaN));
    } else {
      const rates = chartValues(/** @type {Chart} */ (inputs.get(step.counter)), columns, '');
      stack.push(rates.map(rate => rate * columns.step / 1e9));
    }
  }
  return obstacle ? constant(NaN) : stack[0];
}

/**
 * @param {State} state
 * @param {Metric} metric
 * @param {Map<number, Chart>} inputs
 * @param {Content[]} notes for the label
 * @returns {Track}
 */
function metricTrack(state, metric, inputs, notes) {
  const format = (/** @type {number} */ value) => formatQuantity(value, metric.units);
  const lanes = [...inputs.values()].flatMap(chart => chart.lanes);
  return {
    label: [element('span', { title: metric.description }, metric.name), ...notes, ...extentNote(state, metric, lanes)],
    height: metric.obstacle ? 24 : 40,
    draw(painter, view) {
      if (metric.obstacle) painter.text(`Unknown: ${metric.obstacle}`, 8, 12, painter.theme('faint'), painter.width - 16);
      return drawChart(painter, metricValues(metric, inputs, columnsOver(view, CHART_COLUMNS)), format);
    },
    read(range, atCursor) {
      const [value] = metricValues(metric, inputs, columnsOver(range, 1));
      const isEstimate = !atCursor && (metric.isEstimate || lanes.some(lane => lane.shareOf(range, false).isEstimate));
      return Number.isNaN(value) ? [faint('no data')] : [format(value), ...(isEstimate ? [faint('an estimate')] : [])];
    },
  };
}

/**
 * @param {State} state
 * @param {Metric} metric
 */
function metricTracks(state, metric) {
  const { counters, cores } = state.capture.description;
  const indexes = metric.steps.flatMap(step => (step && typeof step === 'object' ? step.counter : []));
  const inputsOn = (/** @type {(lane: Lane) => boolean} */ isKept) => new Map(indexes.map(
    index => [index, { counter: counters[index], lanes: counterLanes(state, index).filter(isKept), cores: 1 }]));
  if (!state.chosen.perCore || !indexes.every(index => counters[index].perCore)) {
    return [metricTrack(state, metric, inputsOn(() => true), [])];
  }
  return cores.map(core => metricTrack(state, metric, inputsOn(lane => lane.core === core), [faint(`core ${core}`)]));
}

/**
 * @param {State} state
 * @returns {Section}
 */
function metricSection(state) {
  const tracks = state.capture.description.metrics.flatMap(metric => metricTracks(state, metric));
  return { title: 'Metrics', keys: [], tracks };
}
