// The timeline's rows for counters, grouped by title, and for annotations.

/** @typedef {{counter: Counter, lanes: Lane[], cores: number}} Chart `cores` is how many it sums */

/**
 * @param {Chart} chart
 * @param {Columns} columns
 * @param {string} display
 */
function chartValues({ counter, lanes, cores }, columns, display) {
  if (counter.activity >= 0) return ratesOf(lanes, columns, 100 / cores);
  if (counter.isIncrement) return ratesOf(lanes, columns, counter.multiplier * 1e9);
  return levelsOf(lanes, columns, display, counter.multiplier);
}

/**
 * A level, or an increment's rate. Seconds in each second read better as a percentage.
 * @param {number} value
 * @param {Counter} counter
 */
function formatReading(value, { activity, isIncrement, units }) {
  if (activity >= 0) return formatQuantity(value, '%');
  if (isIncrement && units === 's') return formatPercent(value);
  return formatQuantity(value, isIncrement ? `${units}/s` : units);
}

/**
 * @param {Painter} painter
 * @param {Chart} chart
 * @param {TimeRange} view
 */
function drawChart(painter, chart, view) {
  const values = chartValues(chart, chartColumns(painter, view), chart.counter.display);
  const known = values.filter(value => !Number.isNaN(value));
  const floor = Math.min(0, ...known);
  const peak = Math.max(0, ...known);
  const shares = values.map(value => (value - floor) / (peak - floor || 1));
  painter.bars(shares, painter.theme('user'), 0.22);
  painter.steps(shares, painter.theme('user'));
  if (peak === floor) return '';
  return `${floor ? `${formatQuantity(floor, '')} to` : 'peak'} ${formatReading(peak, chart.counter)}`;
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
  const rate = counter.multiplier * shares.reduce((sum, { exact }) => sum + exact, 0) * 1e9 / (range.to - range.from);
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
    draw: (painter, view) => drawChart(painter, chart, view),
    read(range, atCursor) {
      const [value] = chartValues(chart, columnsOver(range, 1), atCursor ? counter.display : 'average');
      const reading = formatReading(value, counter);
      if (atCursor || isFlat) return [reading];
      if (!counter.isIncrement || counter.activity >= 0) return [`${reading} mean`];
      return readTotal(chart, range, state.eventRange.to === Infinity);
    },
  };
}

/**
 * User and system time have a section of their own.
 * @param {Capture} capture
 * @param {Counter} counter
 * @param {number} index
 */
function hasChart(capture, { activity }, index) {
  return activity >= 0 ? activity > Activity.system : capture.lanesOf(Activity.count + index).length > 0;
}

/**
 * @param {State} state
 * @param {Counter} counter
 * @param {number} index
 */
function counterTracks(state, counter, index) {
  const { capture } = state;
  const { cores, hasAllThreads } = capture.description;
  const isOfFewer = !hasAllThreads || state.chosen.tids.length > 0;
  const lanes = state.filter(capture.lanesOf(counter.activity >= 0 ? counter.activity : Activity.count + index));
  const name = () => element('span', { title: counter.description }, counter.name || counter.title);
  const extent = () => (counter.isMachineWide && isOfFewer ? [faint('machine-wide')] : []);
  if (!hasChart(capture, counter, index)) return [];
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
 * A marker is a moment. Text on a channel lasts until the next on that channel.
 * @param {State} state
 * @param {LogEntry[]} entries of one channel, or the markers
 * @returns {Track}
 */
function annotationTrack(state, entries) {
  const { channel, thread } = entries[0];
  const times = Float64Array.from(entries, entry => entry.time);
  return {
    label: channel === null ? ['Markers'] : [channel || 'Text', faint(state.capture.description.threads[thread].name)],
    height: 22,
    draw(painter, view) {
      const xOf = (/** @type {number} */ time) => (
        Math.max(-1, Math.min((time - view.from) / (view.to - view.from) * painter.width, painter.width - 2)));
      for (let i = Math.max(firstAtLeast(times, view.from) - 1, 0); times[i] <= view.to; i++) {
        const x = xOf(times[i]);
        const width = xOf(times[i + 1] ?? Infinity) - x;
        const isCovered = i + 1 < times.length && Math.floor(x + width) === Math.floor(x);
        if (isCovered || (channel === null ? x < 0 : !entries[i].text)) continue;
        if (channel === null) painter.rectangle(painter.theme('system'), Math.floor(x), 3, width > 8 ? 2 : 1, 16);
        else painter.rectangle(CATEGORY_COLOURS[2], x, 3, Math.max(width - 1, 1), 16);
        painter.text(entries[i].text, x + 5, 11.5, channel === null ? painter.theme('text') : TEXT_ON_COLOUR, width - 8);
      }
    },
    read(range, atCursor) {
      if (atCursor) return [entries[firstAtLeast(times, range.to) - 1]?.text ?? ''];
      const count = firstAtLeast(times, state.eventRange.to) - firstAtLeast(times, range.from);
      return [formatCounted(count, channel === null ? 'marker' : 'annotation')];
    },
  };
}

/**
 * @param {State} state
 * @returns {Section}
 */
function annotationSection(state) {
  const entries = state.capture.description.log.filter(entry => state.hasThread(entry.thread));
  const channels = groupBy(entries, ({ thread, group, channel }) => (
    channel === null ? '' : JSON.stringify([thread, group, channel])));
  return { title: 'Annotations', keys: [], tracks: [...channels.values()].map(one => annotationTrack(state, one)) };
}
