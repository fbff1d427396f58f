// The timeline's rows for the markers, and for the text on each channel.

/**
 * @param {Painter} painter
 * @param {TimeRange} view
 * @param {LogEntry[]} entries
 * @param {number} first
 */
function drawAnnotations(painter, view, entries, first) {
  const xOf = (/** @type {number} */ time) => (
    Math.max(-1, Math.min((time - view.from) / lengthOf(view) * painter.width, painter.width - 2)));
  for (let i = first; entries[i]?.time <= view.to; i++) {
    const { time, end, channel, text } = entries[i];
    const [x, nextX] = [time, entries[i + 1]?.time ?? Infinity].map(xOf);
    if (end < view.from || (i + 1 < entries.length && Math.floor(nextX) === Math.floor(x))) continue;
    const width = (channel === null ? nextX : xOf(end)) - x;
    if (channel === null) painter.rectangle(painter.theme('system'), Math.floor(x), 3, width > 8 ? 2 : 1, 16);
    else painter.rectangle(CATEGORY_COLOURS[2], x, 3, Math.max(width - 1, 1), 16);
    painter.text(text, x + 5, 11.5, channel === null ? painter.theme('text') : TEXT_ON_COLOUR, width - 8);
  }
}

/**
 * @param {State} state
 * @param {LogEntry[]} entries of one channel, or the markers
 * @returns {Track}
 */
function annotationTrack(state, entries) {
  const { channel, thread } = entries[0];
  const times = Float64Array.from(entries, entry => entry.time);

  /** @param {TimeRange} pixel */
  function textAt(pixel) {
    const { from, to } = withinReach(pixel);
    const next = firstAtLeast(times, pixel.to);
    const near = entries.slice(Math.max(next - 1, 0), next + 1).filter(({ time, end }) => time <= to && end >= from);
    return bestOf(near, ({ time, end }) => -Math.max(time - pixel.from, pixel.from - end, 0))?.text ?? '';
  }

  return {
    label: channel === null ? ['Markers'] : [channel || 'Text', faint(state.capture.description.threads[thread].name)],
    entries,
    height: 22,
    draw: (painter, view) => drawAnnotations(painter, view, entries, Math.max(firstAtLeast(times, view.from) - 1, 0)),
    read(range, atCursor) {
      if (atCursor) return [textAt(range)];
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
  const channels = groupBy(state.filter(state.capture.description.log), ({ thread, group, channel }) => (
    channel === null ? '' : JSON.stringify([thread, group, channel])));
  return { title: 'Annotations', keys: [], tracks: [...channels.values()].map(one => annotationTrack(state, one)) };
}
