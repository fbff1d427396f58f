// The threads as a table, with only the columns that the capture can fill.

/** @typedef {Column & {shown: boolean, cell: (thread: number) => Content}} ThreadColumn */

/**
 * @param {State} state
 * @returns {ThreadColumn[]}
 */
function threadColumns(state) {
  const { capture, range } = state;
  const { threads, knowsRunnable, knowsIo } = capture.description;
  const paths = groupBy(capture.profile.selected, path => path.thread);
  /** @type {(thread: number, doing: keyof Schedule) => number} */
  const time = (thread, doing) => amountOf(capture.schedules[thread][doing], range);
  /** @type {(doing: keyof Schedule) => (thread: number) => string} */
  const duration = doing => thread => formatDuration(time(thread, doing));
  const samples = (/** @type {number} */ thread) => samplesOf(paths.get(thread) ?? []);
  const length = range.to - range.from;
  /** @type {ThreadColumn[]} */
  const columns = [
    { heading: 'Thread', kind: 'thread', shown: true, cell: one => box('label', ...threadLabelParts(state, one)) },
    { heading: 'Running', kind: 'time', shown: true, cell: duration('running') },
    { heading: 'CPU', kind: 'share', shown: true, cell: one => formatPercent(time(one, 'running') / length) },
    { heading: 'Waiting for a core', kind: 'time', shown: knowsRunnable, cell: duration('runnable') },
    { heading: 'Waiting for I/O', kind: 'time', shown: knowsIo, cell: duration('io') },
    { heading: 'Samples', kind: 'number', shown: capture.hasSamples, cell: one => formatCount(samples(one)) },
    { heading: 'Process', shown: true, cell: one => faint(capture.threadLabel(threads[one].leader)) },
  ];
  return columns.filter(column => column.shown);
}

/**
 * @param {State} state
 * @returns {View}
 */
function threadsView(state) {
  const { capture } = state;
  const scroller = box('scroller');
  const status = box('aside');

  function update() {
    const columns = threadColumns(state);
    const rows = capture.threads.filter(thread => state.hasThread(thread) && state.matches(capture.threadLabel(thread)))
      .map(thread => ({ thread, running: amountOf(capture.schedules[thread].running, state.range) }))
      .sort((a, b) => b.running - a.running);
    status.textContent = formatCounted(rows.length, 'thread');
    showTable(scroller, columns, rows, ({ thread }) => tableRow(columns, columns.map(({ cell }) => cell(thread))));
  }

  const { knowsRunnable, knowsWakeups } = capture.description;
  const caveat = knowsRunnable && !knowsWakeups ? [faint('The wait for a core after a wake-up was not recorded')] : [];
  return { elements: [box('toolbar', searchBox(state, 'Search threads'), ...caveat, status), scroller], update };
}
