// What lies over the timeline's tracks: the range, the cursor, the chosen span or annotation, and the
// arrow of a wake-up.

/** @typedef {{track: Track, canvas: HTMLCanvasElement, scale: HTMLElement, reading: HTMLElement, drawn: string}} TrackRow */

/**
 * A thread's own row, or else its process's.
 * @param {TrackRow[]} rows
 * @param {number | undefined} thread
 */
function rowOfThread(rows, thread) {
  return rows.filter(({ track }) => thread !== undefined && track.threads?.includes(thread)).at(-1);
}

class TimelineMarks {
  /** @param {State} state */
  constructor(state) {
    this.state = state;
    this.selection = box('band selected');
    this.cursor = box('band cursor');
    this.outline = box('band outlined');
    this.arrow = box('band arrow');
    this.element = box('overlay', this.selection, this.cursor, this.outline, this.arrow);
  }

  /**
   * The row that has what is chosen.
   * @param {TrackRow[]} rows
   */
  chosenRow(rows) {
    const { span, marker } = this.state;
    return span ? rowOfThread(rows, span.thread) : rows.find(({ track }) => marker && track.entries?.includes(marker));
  }

  /** @param {TrackRow} row */
  placeOf({ canvas }) {
    const { top, height } = canvas.getBoundingClientRect();
    return { top: top - this.element.getBoundingClientRect().top, height };
  }

  /** @param {TrackRow | undefined} row */
  placeOutline(row) {
    const { span, marker, view } = this.state;
    placeBand(this.outline, row ? span ?? (marker ? { from: marker.time, to: marker.end } : null) : null, view);
    if (!row) return;
    const { top, height } = this.placeOf(row);
    Object.assign(this.outline.style, { top: `${top}px`, height: `${height}px` });
  }

  /**
   * It leaves the waker's row at the wake-up, and ends where the thread ran. A timer, an interrupt or a
   * stranger has no row, so then it begins in the thread's own.
   * @param {TrackRow[]} rows
   * @param {TrackRow | undefined} row
   * @param {?{time: number, thread?: number}} wakeup
   */
  placeArrow(rows, row, wakeup) {
    const { span, view } = this.state;
    const end = span?.source === Source.running ? span.from : span?.to;
    placeBand(this.arrow, row && wakeup && end !== undefined ? { from: wakeup.time, to: end } : null, view);
    if (!row || !wakeup) return;
    const [from, to] = [rowOfThread(rows, wakeup.thread) ?? row, row].map(one => this.placeOf(one))
      .map(({ top, height }) => top + height / 2);
    this.arrow.classList.toggle('upwards', from > to);
    Object.assign(this.arrow.style, { top: `${Math.min(from, to) - 1}px`, height: `${Math.abs(to - from) + 2}px` });
  }

  /**
   * @param {TrackRow[]} rows
   * @param {?TimeRange} cursor
   * @param {?{time: number, thread?: number}} wakeup
   */
  update(rows, cursor, wakeup) {
    const { chosen, view } = this.state;
    const row = this.chosenRow(rows);
    placeBand(this.selection, chosen.range, view);
    placeBand(this.cursor, cursor, view);
    this.placeOutline(row);
    this.placeArrow(rows, row, wakeup);
  }
}
