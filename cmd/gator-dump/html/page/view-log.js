// Annotations and markers, in time order.

/** The timeline opens on this share of the capture. */
const LOG_VIEW_SHARE = 0.05;

/** @param {LogEntry} entry */
function channelName({ group, channel }) {
  return channel === null ? 'marker' : [group, channel].filter(Boolean).join(': ');
}

/**
 * @param {State} state
 * @param {LogEntry} entry
 */
function showOnTimeline(state, entry) {
  const { whole, description } = state.capture;
  const length = Math.max(lengthOf(whole) * LOG_VIEW_SHARE, 1.2 * (entry.end - entry.time));
  state.go({
    ...state.towards('timeline'),
    span: '',
    marker: String(description.log.indexOf(entry)),
    view: viewAround(state, { from: entry.time, to: entry.end }, length),
  });
}

/**
 * @param {State} state
 * @returns {Column<LogEntry>[]}
 */
function logColumns(state) {
  const { capture } = state;
  const time = (/** @type {LogEntry} */ entry) => button(`${(entry.time / 1e9).toFixed(6)} s`,
    () => showOnTimeline(state, entry), { className: 'plain link', title: 'Show on the timeline' });
  /** @type {Column<LogEntry>[]} */
  const lengths = [{
    heading: 'Length', kind: 'number', isMinor: true,
    cell: entry => (entry.channel === null ? '' : formatDuration(entry.end - entry.time)),
  }];
  return [
    { heading: 'Time', kind: 'time', cell: time },
    ...(capture.description.log.some(entry => entry.channel !== null) ? lengths : []),
    { heading: 'Thread', kind: 'name', isMinor: true, cell: entry => capture.threadLabel(entry.thread) },
    { heading: 'Channel', kind: 'name', isMinor: true, cell: entry => faint(channelName(entry)) },
    { heading: 'Text', kind: 'prose', cell: entry => entry.text },
  ];
}

/**
 * @param {State} state
 * @returns {View}
 */
function logView(state) {
  const { capture } = state;
  const scroller = box('scroller');
  const status = box('aside');

  function update() {
    const { from, to } = state.eventRange;
    const entries = state.filter(capture.description.log).filter(({ time }) => time >= from && time < to)
      .filter(entry => state.matches(entry.text, capture.threadLabel(entry.thread), channelName(entry)));
    status.textContent = formatCounted(entries.length, 'annotation');
    showTable(scroller, logColumns(state), entries);
  }

  return { elements: [box('toolbar', searchBox(state, 'Text, thread or channel'), status), scroller], update };
}
