// The timeline's rows for the cores: how busy each was, and with which thread.

/**
 * @typedef {object} Track
 * @property {Content[]} label
 * @property {number} height
 * @property {(painter: Painter, view: TimeRange) => string | void} draw may say what the full height stands for
 * @property {(range: TimeRange, atCursor: boolean) => Content[]} read lines for the right-hand column
 * @property {string} [className] of the label
 * @property {boolean} [dimmed]
 */

/** @typedef {{title: string, keys: [colour: string, meaning: string][], tracks: Track[], footer?: HTMLElement}} Section */

/** A chart's columns are this wide, which calms it; a map's are single pixels. */
const CHART_COLUMN_PX = 3;

/**
 * @param {Painter} painter
 * @param {TimeRange} view
 */
function chartColumns(painter, view) {
  return columnsOver(view, Math.ceil(painter.width / CHART_COLUMN_PX));
}

/**
 * A log's time is all in the lanes of user time.
 * @param {Capture} capture
 */
function tellsModes(capture) {
  return capture.description.knowsModes && (capture.hasSamples || capture.lanesOf(Activity.system).length > 0);
}

/**
 * @param {State} state
 * @param {number} core
 * @returns {Track}
 */
function activityTrack(state, core) {
  const { capture } = state;
  const { knowsModes } = capture.description;
  const onCore = (/** @type {number} */ activity) => capture.lanesOf(activity).filter(lane => lane.core === core);
  const [user, system, idle] = [knowsModes ? Activity.user : Activity.busy, Activity.system, Activity.idle]
    .map(activity => state.filter(onCore(activity)));
  const gaps = onCore(Activity.unknown);
  const knowsIdle = capture.description.knowsIdle && state.hasThread(IDLE_THREAD);
  return {
    label: [`Core ${core}`],
    height: capture.description.cores.length > 4 ? 32 : 42,
    draw(painter, view) {
      const columns = chartColumns(painter, view);
      const below = ratesOf(user, columns);
      const busy = ratesOf(system, columns).map((share, i) => share + below[i]);
      const known = ratesOf(idle, columns).map((share, i) => share + busy[i]);
      painter.bars(ratesOf(gaps, columns).map((share, i) => (share ? share + known[i] : 0)), painter.theme('unknown'));
      painter.bars(known, painter.theme('idle'));
      painter.bars(busy.map((share, i) => (share > below[i] ? share : 0)), painter.theme('system'));
      painter.bars(below, painter.theme('user'));
    },
    read(range) {
      const [inUser, inSystem, inIdle, inGaps] = [user, system, idle, gaps]
        .map(lanes => formatPercent(amountOf(lanes, range) / (range.to - range.from)));
      const busy = tellsModes(capture) ? `${inUser} user, ${inSystem} system` : `${inUser} busy`;
      const rest = [...(knowsIdle ? [`${inIdle} idle`] : []), ...(amountOf(gaps, range) ? [`${inGaps} unknown`] : [])];
      return rest.length ? [busy, faint(rest.join(', '))] : [busy];
    },
  };
}

/**
 * @param {State} state
 * @returns {Section}
 */
function activitySection(state) {
  const { description } = state.capture;
  /** @type {Section['keys']} */
  const keys = tellsModes(state.capture) ? [['user', 'User'], ['system', 'System']] : [['user', 'Busy']];
  if (description.knowsIdle) keys.push(['idle', 'Idle']);
  if (state.capture.lanesOf(Activity.unknown).length) keys.push(['unknown', 'Unknown']);
  return { title: 'CPU activity', keys, tracks: description.cores.map(core => activityTrack(state, core)) };
}

/**
 * The busiest threads have colours of their own, and the rest take turns at the greys.
 * @param {Capture} capture
 * @param {number} thread
 */
function threadColour(capture, thread) {
  const rank = capture.ranks.get(thread) ?? 0;
  return CATEGORY_COLOURS[rank] ?? MINOR_COLOURS[rank % MINOR_COLOURS.length];
}

/**
 * The thread that ran longest in each column, or NaN, and the share of the column that was busy.
 * @param {Map<number, Lane[]>} lanesByThread
 * @param {Columns} columns
 */
function occupants(lanesByThread, columns) {
  const threads = new Float64Array(columns.count).fill(NaN);
  const [longest, busy, times] = [0, 1, 2].map(() => new Float64Array(columns.count));
  const range = { from: columns.from, to: columns.from + columns.step * columns.count };
  for (const [thread, lanes] of lanesByThread) {
    if (!amountOf(lanes, range)) continue;
    times.fill(0);
    for (const lane of lanes) lane.addAmounts(columns, times);
    for (let i = 0; i < times.length; i++) {
      if (!times[i]) continue;
      busy[i] += times[i] / columns.step;
      if (times[i] <= longest[i]) continue;
      longest[i] = times[i];
      threads[i] = thread;
    }
  }
  return { threads, busy };
}

/**
 * @param {State} state
 * @param {number} core
 * @returns {Track}
 */
function coreMapTrack(state, core) {
  const { capture } = state;
  const lanes = groupBy(state.filter(capture.running.filter(lane => lane.core === core)), lane => lane.thread);
  const gaps = capture.lanesOf(Activity.unknown).filter(lane => lane.core === core);
  return {
    label: [`Core ${core}`],
    height: 24,
    draw(painter, view) {
      const { threads, busy } = occupants(lanes, columnsOver(view, painter.width));
      painter.runs(threads, (thread, x, width) => {
        const isBrief = busy.subarray(x, x + width).every(share => share < 0.5);
        painter.context.globalAlpha = isBrief ? 0.45 : 1;
        painter.rectangle(threadColour(capture, thread), x, 3, width > 4 ? width - 1 : width, 18);
        painter.context.globalAlpha = 1;
        painter.text(capture.description.threads[thread].name, x + 4, 12.5, TEXT_ON_COLOUR, width - 8);
      });
    },
    read(range, atCursor) {
      const [thread] = occupants(lanes, columnsOver(range, 1)).threads;
      if (Number.isNaN(thread) && amountOf(gaps, range)) return [faint('unknown')];
      if (Number.isNaN(thread)) return [faint(capture.description.knowsIdle && !state.chosen.tids.length ? 'idle' : 'none')];
      const name = atCursor ? capture.threadLabel(thread) : capture.description.threads[thread].name;
      return [box('', faint(atCursor ? '' : 'mostly '), swatch(threadColour(capture, thread)), name)];
    },
  };
}

/**
 * @param {State} state
 * @returns {Section}
 */
function coreMapSection(state) {
  return { title: 'Core map', keys: [], tracks: state.capture.description.cores.map(core => coreMapTrack(state, core)) };
}
