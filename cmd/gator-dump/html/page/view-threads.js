// The threads as a table, with only the columns that the capture can fill.

/** @typedef {(thread: number) => number} ThreadFigure NaN where it makes no sense */

/**
 * @param {string} heading
 * @param {ThreadFigure} by
 * @param {(value: number) => string} format
 * @returns {Column<number>}
 */
function figureColumn(heading, by, format = formatDuration, kind = 'number') {
  const cell = (/** @type {number} */ value) => (Number.isNaN(value) ? '' : format(value));
  return { heading, kind, sort: { key: heading.toLowerCase().replace(/\W/g, ''), by }, cell: thread => cell(by(thread)) };
}

/**
 * @param {State} state
 * @param {Durations} durations to work in
 */
function figureColumns(state, durations) {
  const { capture, range } = state;
  const { knowsRunnable, knowsIo, hasSwitches } = capture.description;
  const samples = samplesByThread(state);
  const knowsTurns = capture.lives.length > 0;
  /** @type {Turns[]} */
  const turns = [];

  /** @type {(...names: (keyof Schedule)[]) => ThreadFigure} */
  const timeIn = (...names) => thread => (
    thread === IDLE_THREAD ? NaN : amountOf(names.flatMap(name => capture.schedules[thread][name]), range));
  /** @type {ThreadFigure} */
  const running = thread => (capture.isBlindIn(range) ? NaN
    : amountOf(thread === IDLE_THREAD ? capture.lanesOf(Source.idle) : capture.schedules[thread].running, range));
  /** @type {(name: keyof Turns) => ThreadFigure} */
  const ofTurns = name => thread => {
    turns[thread] ??= countTurns(capture, thread, state.eventRange, durations);
    return thread === IDLE_THREAD && name !== 'switches' ? NaN : turns[thread][name];
  };
  return [
    figureColumn('Running', running),
    figureColumn('CPU', thread => running(thread) / lengthOf(range), formatPercent, 'narrow'),
    knowsRunnable && figureColumn('Runnable', timeIn('runnable')),
    knowsRunnable && knowsTurns && figureColumn('Median', ofTurns('median')),
    knowsRunnable && knowsTurns && figureColumn('P99', ofTurns('p99')),
    knowsRunnable && knowsTurns && figureColumn('Worst', ofTurns('worst')),
    knowsIo && figureColumn('I/O wait', timeIn('io')),
    knowsRunnable && figureColumn('Sleeping', timeIn('sleeping')),
    capture.lanesOf(Source.unknown).length > 0 && figureColumn('Unknown', timeIn('unknown')),
    hasSwitches && figureColumn('Life', timeIn(...THREAD_STATES)),
    knowsTurns && figureColumn('Switches', ofTurns('switches'), formatCount),
    capture.hasSamples && figureColumn('Samples', thread => samples[thread], formatCount),
  ].filter(column => column !== false);
}

/**
 * @param {State} state
 * @param {Durations} durations
 * @returns {Column<number>[]}
 */
function threadColumns(state, durations) {
  const { capture } = state;
  const { threads } = capture.description;
  const process = (/** @type {number} */ thread) => (
    thread === IDLE_THREAD ? '' : capture.threadLabel(threads[thread].leader));
  return [
    {
      heading: 'Thread', kind: 'thread', sort: { key: 'name', by: thread => capture.threadLabel(thread) },
      cell: thread => box('label', ...(thread === IDLE_THREAD ? [faint('idle')] : threadLabelParts(state, thread))),
    },
    ...figureColumns(state, durations),
    { heading: 'Process', kind: 'rest', sort: { key: 'process', by: process }, cell: thread => faint(process(thread)) },
  ];
}

/**
 * @param {State} state
 * @returns {View}
 */
function threadsView(state) {
  const { capture } = state;
  const { knowsRunnable, knowsWakeups, knowsIdle, threads } = capture.description;
  const active = [...capture.threads, ...(knowsIdle ? [IDLE_THREAD] : [])];
  const durations = new Durations();
  const scroller = box('scroller threads');
  const status = box('aside');

  function update() {
    const rows = (state.chosen.tids.length ? [...threads.keys()] : active).filter(thread => (
      state.hasThread(thread) && state.matches(capture.threadLabel(thread), capture.threadLabel(threads[thread].leader))));
    status.textContent = formatCounted(rows.filter(thread => thread !== IDLE_THREAD).length, 'thread');
    showSortedTable(state, scroller, threadColumns(state, durations), rows, 'running');
  }

  const caveat = knowsWakeups ? '' : ', but not after a wake-up, which was not recorded';
  const legend = `Runnable is the wait for a core${caveat}. Median, P99 and Worst are of single waits.`;
  const toolbar = box('toolbar', searchBox(state, 'Thread or process'), knowsRunnable ? faint(legend) : '', status);
  return { elements: [toolbar, scroller], update };
}
