// The timeline's rows for the cores: how busy each was, and with which thread.

/**
 * A log's time is all in the lanes of user time.
 * @param {Capture} capture
 */
function tellsModes(capture) {
  return capture.description.knowsModes && (capture.hasSamples || capture.lanesOf(Source.system).length > 0);
}

/**
 * @param {State} state
 * @param {number} core
 * @returns {Track['spanAt']}
 */
function runFinder(state, core) {
  const lives = state.workingLives;
  return pixel => runNear(lives, pixel, core);
}

/**
 * @param {State} state
 * @param {number} core
 * @returns {Track}
 */
function activityTrack(state, core) {
  const { capture } = state;
  const [user, system, idle] = [capture.description.knowsModes ? Source.user : Source.busy, Source.system, Source.idle]
    .map(source => state.filter(capture.lanesOn(source, core)));
  const gaps = capture.lanesOn(Source.gap, core);
  const knowsIdle = capture.description.knowsIdle && state.hasThread(IDLE_THREAD);
  return {
    label: [`Core ${core}`],
    height: capture.description.cores.length > 4 ? 32 : 42,
    spanAt: runFinder(state, core),
    draw(painter, view) {
      const columns = columnsOver(view, CHART_COLUMNS);
      const below = ratesOf(user, columns);
      const busy = ratesOf(system, columns).map((share, i) => share + below[i]);
      const known = ratesOf(idle, columns).map((share, i) => share + busy[i]);
      painter.bars(ratesOf(gaps, columns).map((share, i) => (share ? share + known[i] : 0)), painter.theme('unknown'));
      painter.bars(known, painter.theme('idle'));
      painter.bars(busy.map((share, i) => (share > below[i] ? share : 0)), painter.theme('system'));
      painter.bars(below, painter.theme('user'));
    },
    read(range, atCursor) {
      const [inUser, inSystem, inIdle] = [user, system, idle]
        .map(lanes => formatPercent(amountOf(lanes, range) / lengthOf(range)));
      const unknown = capture.unknownShare(core, range);
      if (unknown >= 1) return [faint('no data')];

      // The split is the nearest sample's, which says nothing of a range that has none.
      const { times } = capture.samples;
      const isSplit = tellsModes(capture)
        && (atCursor || !times.length || times[firstAtLeast(times, range.from)] < range.to);
      const inBoth = formatPercent(amountOf([...user, ...system], range) / lengthOf(range));
      const busy = isSplit ? `${inUser} user, ${inSystem} system` : `${inBoth} busy`;
      const rest = [knowsIdle && `${inIdle} idle`, unknown >= 0.0005 && `${formatPercent(unknown)} unknown`].filter(Boolean);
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
  if (state.capture.lanesOf(Source.gap).length) keys.push(['unknown', 'Unknown']);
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
 * The thread that ran longest in each column, or NaN, with its share and all the threads' share.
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
  return { threads, own: longest.map(time => time / columns.step), busy };
}

/**
 * @param {State} state
 * @param {number} core
 * @returns {Track}
 */
function coreMapTrack(state, core) {
  const { capture } = state;
  const lanes = groupBy(state.filter(capture.running.filter(lane => lane.core === core)), lane => lane.thread);
  const gaps = capture.lanesOn(Source.gap, core);

  /** Where only some threads are shown, the rest of the time may be anyone's. */
  const rest = capture.description.hasAllThreads && !state.chosen.tids.length ? 'idle' : 'idle or others';
  return {
    label: [`Core ${core}`],
    height: 24,
    spanAt: runFinder(state, core),
    draw(painter, view) {
      painter.heat(ratesOf(gaps, columnsOver(view, painter.width)), painter.theme('unknown'), 3, 18);
      const { threads, own } = occupants(lanes, columnsOver(view, painter.width));
      painter.runs(threads, (thread, x, width) => {
        const colour = threadColour(capture, thread);
        painter.runs(own.subarray(x, x + width).map(heatGrade), (grade, left, wide) => {
          painter.context.globalAlpha = heatOpacity(grade);
          painter.rectangle(colour, x + left, 3, width > 4 && left + wide === width ? wide - 1 : wide, 18);
        }, width);
        painter.context.globalAlpha = 1;
        const isSolid = own[x + (width >> 1)] > 0.5;
        const ink = isSolid ? TEXT_ON_COLOUR : painter.theme('text');
        painter.text(capture.description.threads[thread].name, x + 4, 12.5, ink, width - 8);
      });
    },
    read(range, atCursor) {
      const { threads: [thread], own: [own], busy: [busy] } = occupants(lanes, columnsOver(range, 1));
      const unknown = capture.unknownShare(core, range);
      const vacant = 1 - busy - unknown;
      const qualify = (/** @type {number} */ share) => (
        faint(share > 0.9995 ? '' : share > 0.5 ? 'mostly ' : `${formatPercent(share)} `));
      if (unknown > Math.max(own, vacant)) return [box('', qualify(unknown), faint('no data'))];
      if (vacant > own) return [box('', qualify(vacant), faint(rest))];
      const name = atCursor ? capture.threadLabel(thread) : capture.description.threads[thread].name;
      return [box('', qualify(own), swatch(threadColour(capture, thread)), name)];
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
