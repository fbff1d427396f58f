// The timeline's charts: counters, grouped by title, and each process's memory.

const MEMORY_PAGES = { key: 'memory', atOnce: 5 };

/** @typedef {{counter: Counter, lanes: Lane[], cores: number}} Chart `cores` is how many it sums */

/**
 * @param {Chart} chart
 * @param {Columns} columns
 * @param {string} display
 */
function chartValues({ counter, lanes, cores }, columns, display) {
  if (counter.activity >= 0) return ratesOf(lanes, columns, 100 / cores);
  if (!counter.isIncrement) return levelsOf(lanes, columns, display, counter.multiplier);
  return ratesOf(lanes, columns, counter.multiplier * 1e9)
    .map((rate, i) => (rate || columns.from + i * columns.step < counter.knownUntil ? rate : NaN));
}

/**
 * A level, or an increment's rate. Seconds in each second read better as a percentage.
 * @param {number} value
 * @param {Counter} counter
 */
function formatReading(value, { activity, isIncrement, units }) {
  if (activity >= 0) return formatQuantity(value, '%');
  if (isIncrement && units === 's') return formatQuantity(100 * value, '%');
  return formatQuantity(value, isIncrement ? `${units}/s` : units);
}

/**
 * Returns what the full height stands for.
 * @param {Painter} painter
 * @param {Float64Array} values
 * @param {(value: number) => string} format
 */
function drawChart(painter, values, format) {
  const known = values.filter(value => !Number.isNaN(value));
  const floor = Math.min(0, ...known);
  const peak = Math.max(0, ...known);
  const shares = values.map(value => (value - floor) / (peak - floor || 1));
  painter.bars(shares, painter.theme('user'), 0.22);
  painter.steps(shares, painter.theme('user'));
  if (peak === floor) return '';
  return `${floor ? `${formatQuantity(floor, '')} to` : 'peak'} ${format(peak)}`;
}

/**
 * An increment's total and its rate.
 * @param {Chart} chart
 * @param {TimeRange} range
 * @param {boolean} hasEnd
 */
function readTotal({ counter, lanes }, range, hasEnd) {
  const shares = lanes.map(lane => lane.shareOf(range, hasEnd));
  const total = counter.multiplier * shares.reduce((sum, { whole }) => sum + whole, 0);
  const rate = counter.multiplier * shares.reduce((sum, { exact }) => sum + exact, 0) * 1e9 / lengthOf(range);
  const caveat = shares.some(({ isEstimate }) => isEstimate) ? ', an estimate' : '';
  return [`${formatQuantity(total, counter.units)} total`, faint(formatReading(rate, counter) + caveat)];
}

/**
 * @param {State} state
 * @param {Chart} chart
 * @param {Content[]} label
 * @returns {Track}
 */
function counterTrack(state, chart, label) {
  const { counter, lanes } = chart;
  const isFlat = lanes.every(lane => lane.values.every(value => !value));
  return {
    label,
    height: isFlat ? 24 : 40,
    draw: (painter, view) => drawChart(painter, chartValues(chart, columnsOver(view, CHART_COLUMNS), counter.display),
      value => formatReading(value, counter)),
    read(range, atCursor) {
      const [value] = chartValues(chart, columnsOver(range, 1), atCursor ? counter.display : 'average');
      const reading = formatReading(value, counter);
      if (Number.isNaN(value) || (counter.activity >= 0 && state.capture.isBlindIn(range))) return [faint('no data')];
      if (atCursor || isFlat) return [reading];
      if (!counter.isIncrement || counter.activity >= 0) return [`${reading} mean`];
      return readTotal(chart, range, state.eventRange.to === Infinity);
    },
  };
}

/**
 * User and system time have a section of their own, and so has the processes' memory.
 * @param {Capture} capture
 * @param {Counter} counter
 * @param {number} index
 */
function hasChart(capture, { activity, isResident }, index) {
  return activity >= 0 ? activity > Source.system : !isResident && capture.lanesOf(Source.firstCounter + index).length > 0;
}

/**
 * Those that the filter leaves.
 * @param {State} state
 * @param {number} index
 */
function counterLanes(state, index) {
  const { activity, isOfProcesses } = state.capture.description.counters[index];
  const lanes = state.capture.lanesOf(activity >= 0 ? activity : Source.firstCounter + index);
  return isOfProcesses ? lanes.filter(lane => state.hasProcess(lane.thread)) : state.filter(lanes);
}

/**
 * Says so where a chart takes in more than the threads that are shown.
 * @param {State} state
 * @param {Quantity} quantity
 * @param {Lane[]} lanes
 */
function extentNote(state, { isMachineWide }, lanes) {
  const { hasAllThreads, isFiltered } = state.capture.description;
  const choosesThreads = state.chosen.tids.length > 0 || (isFiltered && !hasAllThreads);
  if (isMachineWide && (choosesThreads || !hasAllThreads)) return [faint('machine-wide')];
  return choosesThreads && lanes.some(lane => lane.thread < 0) ? [faint('all threads')] : [];
}

/**
 * @param {State} state
 * @param {Counter} counter
 * @param {number} index
 */
function counterTracks(state, counter, index) {
  const { cores } = state.capture.description;
  if (!hasChart(state.capture, counter, index)) return [];
  const lanes = counterLanes(state, index);
  const name = () => element('span', { title: counter.description }, counter.name || counter.title);
  const extent = () => extentNote(state, counter, lanes);
  if (!counter.perCore || !state.chosen.perCore) {
    return [counterTrack(state, { counter, lanes, cores: counter.perCore ? cores.length : 1 }, [name(), ...extent()])];
  }
  return cores.map(core => counterTrack(
    state, { counter, lanes: lanes.filter(lane => lane.core === core), cores: 1 },
    [name(), faint(`core ${core}`), ...extent()]));
}

/**
 * @param {State} state
 * @returns {Section[]}
 */
function counterSections(state) {
  const { counters } = state.capture.description;
  return [...groupBy(counters.entries(), ([, counter]) => counter.title)].map(([title, group]) => {
    const tracks = group.flatMap(([index, counter]) => counterTracks(state, counter, index));
    if (tracks.length !== 1) return { title, keys: [], tracks };

    // A heading would be as tall as its one chart, so the title goes in the label.
    const isNamed = group.some(([, { name }]) => name && name !== title);
    const label = [element('h2', {}, title), ...tracks[0].label.slice(isNamed ? 0 : 1)];
    return { title: '', keys: [], tracks: [{ ...tracks[0], label }] };
  });
}

/**
 * @param {State} state
 * @param {Chart} chart of one process
 * @returns {Track}
 */
function memoryTrack(state, chart) {
  const { name, pid } = state.capture.description.threads[chart.lanes[0].thread];
  const track = counterTrack(state, chart, [element('span', {}, name), faint(` ${pid}`)]);
  return {
    ...track,
    read(range, atCursor) {
      const [peak] = chartValues(chart, columnsOver(range, 1), 'maximum');
      if (Number.isNaN(peak) || atCursor) return track.read(range, true);
      return [`${formatReading(peak, chart.counter)} peak`, faint(track.read(range, false).join(''))];
    },
  };
}

/**
 * The largest processes come first.
 * @param {State} state
 * @returns {Section}
 */
function memorySection(state) {
  const { counters } = state.capture.description;
  const index = counters.findIndex(counter => counter.isResident);
  const sized = (index < 0 ? [] : counterLanes(state, index))
    .map(lane => ({ lane, peak: lane.values.reduce((most, value) => Math.max(most, value)) }))
    .filter(({ peak }) => peak > 0).sort((a, b) => b.peak - a.peak);
  const { shown, footer } = firstPages(state, MEMORY_PAGES, sized, () => false);
  const tracks = shown.map(({ lane }) => memoryTrack(state, { counter: counters[index], lanes: [lane], cores: 1 }));
  return { title: 'Resident memory', keys: [], tracks, footer };
}
