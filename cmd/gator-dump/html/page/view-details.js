// The capture's details, with every loss and warning; and the threads as a table.

/** @type {Column[]} */
const THREAD_COLUMNS = [
  { heading: 'Thread' }, { heading: 'Process', kind: 'name' }, { heading: 'Samples', kind: 'number' },
  { heading: 'Running', kind: 'time' }, { heading: 'CPU', kind: 'share' },
  { heading: 'Runnable', kind: 'time' }, { heading: 'I/O wait', kind: 'time' },
];

/**
 * @param {State} state
 * @returns {View}
 */
function threadsView(state) {
  const { capture } = state;
  const { threads, knowsRunnable, knowsIo } = capture.description;
  const scroller = box('scroller');

  function update() {
    const { range } = state;
    const tallies = groupBy(capture.profile.selected, tally => tally.thread);
    const rows = capture.threads.filter(thread => state.hasThread(thread))
      .map(thread => ({ thread, running: amountOf(capture.schedules[thread].running, range) }))
      .sort((a, b) => b.running - a.running);
    refill(scroller, pagedTable(THREAD_COLUMNS, rows, ({ thread, running }) => tableRow(THREAD_COLUMNS, [
      button(capture.threadLabel(thread), () => state.toggleThreads([thread]), { className: 'plain' }),
      faint(capture.threadLabel(threads[thread].leader)),
      formatCount((tallies.get(thread) ?? []).reduce((sum, tally) => sum + tally.samples, 0)),
      formatDuration(running), formatPercent(running / (range.to - range.from)),
      knowsRunnable ? formatDuration(amountOf(capture.schedules[thread].runnable, range)) : faint('unknown'),
      knowsIo ? formatDuration(amountOf(capture.schedules[thread].io, range)) : faint('unknown'),
    ])));
  }

  return { elements: [scroller], update };
}

/**
 * @param {string} title
 * @param {string[]} texts
 */
function textList(title, texts) {
  const items = texts.map(text => element('li', {}, text));
  return texts.length ? [element('h2', {}, title), element('ul', {}, ...items)] : [];
}

/**
 * @param {State} state
 * @returns {View}
 */
function detailsView(state) {
  const { details, doubts, hints, omissions, listsAllCode } = state.capture.description;
  const facts = details.flatMap(({ label, text }) => [element('dt', {}, label), element('dd', {}, text)]);
  const page = box('scroller details',
    element('h2', {}, 'Capture'), element('dl', {}, ...facts),
    ...textList('Losses and doubts', doubts.length ? doubts : ['None.']),
    ...textList('Missing symbols', hints),
    ...textList('Left out of this page', listsAllCode ? omissions : [...omissions, 'the code of the coldest functions']));
  return { elements: [page], update() {} };
}
