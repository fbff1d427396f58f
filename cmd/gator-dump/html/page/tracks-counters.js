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

/** @param {Counter} counter */
function chartUnits(counter) {
  return counter.activity >= 0 ? '%' : `${counter.units}${counter.isIncrement ? '/s' : ''}`;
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
  if (peak === floor) return;
  const scale = formatQuantity(peak, chartUnits(chart.counter));
  painter.context.globalAlpha = 0.85;
  painter.rectangle(painter.theme('page'), 0, 5, painter.context.measureText(scale).width + 8, 14);
  painter.context.globalAlpha = 1;
  painter.text(scale, 4, 12.5, painter.theme('faint'));
}

/**
 * @param {State} state
 * @param {Chart} chart
 * @param {string} place which core, or nothing
 * @returns {Track}
 */
function counterTrack(state, chart, place) {
  const { counter, lanes } = chart;
  const isFlat = lanes.every(lane => lane.values.every(value => !value));
  return {
    label: [element('span', { title: counter.description }, counter.name || counter.title), faint(place)],
    height: isFlat ? 22 : 38,
    draw: (painter, view) => drawChart(painter, chart, view),
    read(range, atCursor) {
      const [value] = chartValues(chart, columnsOver(range, 1), atCursor ? counter.display : 'average');
      const reading = formatQuantity(value, chartUnits(counter));
      if (atCursor || isFlat) return [reading];
      if (!counter.isIncrement || counter.activity >= 0) return [`${reading} mean`];
      const total = lanes.reduce((sum, lane) => sum + lane.amountReadIn(state.eventRange), 0);
      return [`${formatQuantity(total * counter.multiplier, counter.units)} total`, faint(reading)];
    },
  };
}

/**
 * @param {State} state
 * @param {Counter} counter
 * @param {number} index
 */
function counterTracks(state, counter, index) {
  const { capture } = state;
  const { cores } = capture.description;
  const isDerived = counter.activity >= 0;
  const all = capture.lanesOf(isDerived ? counter.activity : Activity.count + index);
  const lanes = state.filter(all);

  // User and system time have a section of their own.
  if (isDerived ? counter.activity <= Activity.system : !all.length) return [];
  if (!counter.perCore || !state.chosen.perCore) {
    return [counterTrack(state, { counter, lanes, cores: counter.perCore ? cores.length : 1 }, '')];
  }
  return cores.map(core => counterTrack(
    state, { counter, lanes: lanes.filter(lane => lane.core === core), cores: 1 }, `core ${core}`));
}

/**
 * @param {State} state
 * @returns {Section[]}
 */
function counterSections(state) {
  const { counters } = state.capture.description;
  return [...groupBy(counters.entries(), ([, counter]) => counter.title)].map(([title, group]) => (
    { title, keys: [], tracks: group.flatMap(([index, counter]) => counterTracks(state, counter, index)) }));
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
        if (channel === null ? x < 0 : !entries[i].text) continue;
        if (channel === null) painter.rectangle(painter.theme('system'), x, 3, 2, 16);
        else painter.rectangle(CATEGORY_COLOURS[2], x, 3, Math.max(width - 1, 1), 16);
        painter.text(entries[i].text, x + 5, 11.5, channel === null ? painter.theme('text') : TEXT_ON_COLOUR, width - 8);
      }
    },
    read(range, atCursor) {
      if (atCursor) return [entries[firstAtLeast(times, range.to) - 1]?.text ?? ''];
      return [formatCount(firstAtLeast(times, state.eventRange.to) - firstAtLeast(times, range.from))];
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
