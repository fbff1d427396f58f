// Annotations and markers, in time order.

/** @type {Column[]} */
const LOG_COLUMNS = [
  { heading: 'Time', kind: 'time' }, { heading: 'Thread', kind: 'name' },
  { heading: 'Channel', kind: 'name' }, { heading: 'Text', kind: 'prose' },
];

/**
 * @param {State} state
 * @param {LogEntry} entry
 */
function logRow(state, { time, thread, group, channel, text }) {
  const { whole, description } = state.capture;
  const length = Math.max((whole.to - whole.from) / 20, description.resolution);
  const reveal = () => {
    state.set({ tab: '', search: '' });
    showSpan(state, time - length / 2, length);
  };
  return tableRow(LOG_COLUMNS, [
    button(`${(time / 1e9).toFixed(6)} s`, reveal, { className: 'plain', title: 'Show on the timeline' }),
    state.capture.threadLabel(thread),
    channel === null ? faint('marker') : [group, channel].filter(Boolean).join(': '),
    text,
  ]);
}

/**
 * @param {State} state
 * @returns {View}
 */
function logView(state) {
  const scroller = box('scroller');
  const status = box('aside');

  function update() {
    const { from, to } = state.eventRange;
    const entries = state.capture.description.log.filter(({ time, thread, text }) => (
      time >= from && time < to && state.hasThread(thread) && state.matches(text)));
    status.textContent = formatCounted(entries.length, 'annotation');
    showTable(scroller, LOG_COLUMNS, entries, entry => logRow(state, entry));
  }

  return { elements: [box('toolbar', searchBox(state, 'Search the log'), status), scroller], update };
}
