// Zooming, panning and selecting, by pointer and by keyboard.

const ZOOM_STEP = 2;
const PAN_STEP = 0.2;
const SNAP_PX = 5;

/**
 * A view that starts there, or as near as the capture allows.
 * @param {State} state
 * @param {number} from
 * @param {number} length
 */
function viewFrom(state, from, length) {
  const { whole } = state.capture;
  const start = Math.round(Math.max(whole.from, Math.min(from, whole.to - length)));
  return state.within(start, start + Math.round(length));
}

/**
 * @param {State} state
 * @param {TimeRange} centre
 * @param {number} length
 */
function viewAround(state, { from, to }, length) {
  const allowed = Math.max(length, state.capture.description.resolution);
  return viewFrom(state, (from + to - allowed) / 2, allowed);
}

/**
 * @param {State} state
 * @param {number} factor above 1 to zoom in
 * @param {number} anchor the share of the width that stays still
 */
function zoom(state, factor, anchor = 0.5) {
  const { from, to } = state.view;
  const length = Math.max((to - from) / factor, state.capture.description.resolution);
  state.set({ view: viewFrom(state, from + (to - from - length) * anchor, length) });
}

/**
 * @param {State} state
 * @param {number} share of the width
 */
function pan(state, share, { from, to } = state.view) {
  state.set({ view: viewFrom(state, from + (to - from) * share, to - from) });
}

/** @param {State} state */
function zoomToRange(state) {
  state.set({ view: viewAround(state, state.range, lengthOf(state.range)) });
}

/** @param {State} state */
function clearRange(state) {
  state.go({ range: null });
}

/** @param {State} state */
function clearFilters(state) {
  state.go({ range: null, tids: [], marker: '' });
}

/**
 * The switch that is near a time, or else the nearest round time.
 * @param {Life[]} lives
 * @param {number} time
 * @param {number} pixel how long one is
 */
function snap(lives, time, pixel) {
  const nearest = bestOf(lives.flatMap(life => life.switchesAround(time)), other => -Math.abs(other - time)) ?? Infinity;
  const step = Math.max(10 ** Math.floor(Math.log10(pixel)), 1);
  return Math.abs(nearest - time) <= SNAP_PX * pixel ? nearest : Math.round(time / step) * step;
}

/**
 * @param {State} state
 * @param {number[]} ends
 * @param {number} pixel how long one is
 * @param {Life[]} lives whose switches the ends snap to
 */
function rangeBetween(state, ends, pixel, lives = state.filter(state.capture.lives)) {
  const { whole } = state.capture;
  const [from, to] = ends.map(time => (time > whole.from && time < whole.to ? snap(lives, time, pixel) : time))
    .sort((a, b) => a - b);
  return state.within(from, to);
}

/**
 * The changes that choose a run or a wait, and bring it into view if it is not.
 * @param {State} state
 * @param {Stretch} span
 * @returns {Partial<Choices>}
 */
function towardsSpan(state, span) {
  const { view, chosen: { open, closed } } = state;
  const { tid, leader } = state.capture.description.threads[span.thread];
  const process = processKey(leader);
  const isInSight = span.from < view.to && span.to > view.from;
  return {
    range: state.within(span.from, span.to),
    span: String(tid),
    open: open.includes(process) || closed.includes(process) ? open : [...open, process],
    marker: '',
    view: isInSight ? state.chosen.view : viewAround(state, span, Math.max(lengthOf(view), 1.2 * lengthOf(span))),
  };
}

/**
 * @param {MouseEvent} event
 * @param {Element} surface
 */
function shareAcross(event, surface) {
  const { left, width } = surface.getBoundingClientRect();
  return (event.clientX - left) / width;
}

/**
 * @param {State} state
 * @param {PointerEvent} down
 * @param {Element} surface
 * @param {TimeRange} shown what the surface spans
 * @param {() => void} click
 * @param {Life[]} [lives]
 */
function dragSelection(state, down, surface, { from, to }, click, lives) {
  const timeOf = (/** @type {PointerEvent} */ event) => from + (to - from) * shareAcross(event, surface);
  let isInHistory = false;
  followDrag(down, event => {
    const range = rangeBetween(state, [timeOf(down), timeOf(event)], (to - from) / surface.clientWidth, lives);
    if (isInHistory) state.set({ range });
    else isInHistory = state.go({ range });
  }, click);
}

/**
 * @param {State} state
 * @param {PointerEvent} down
 * @param {Element} surface
 * @param {() => void} click
 */
function dragView(state, down, surface, click) {
  const { view } = state;
  followDrag(down, event => pan(state, (down.clientX - event.clientX) / surface.clientWidth, view), click);
}

/**
 * @param {State} state
 * @param {WheelEvent} event
 * @param {Element} surface
 */
function turnWheel(state, event, surface) {
  const pixels = event.deltaMode ? 30 : 1;
  const isSideways = event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY);
  event.preventDefault();
  if (isSideways) pan(state, (event.deltaX || event.deltaY) * pixels / surface.clientWidth);
  else zoom(state, Math.exp(-event.deltaY * pixels / 300), shareAcross(event, surface));
}

/**
 * Puts an element over the part of its parent that a range covers, or hides it.
 * @param {HTMLElement} band
 * @param {?TimeRange} range
 * @param {TimeRange} shown
 */
function placeBand(band, range, shown) {
  band.hidden = !range;
  if (!range) return;
  const [left, right] = [range.from, range.to]
    .map(time => Math.max(-1, Math.min(100 * (time - shown.from) / (shown.to - shown.from), 101)));
  band.style.left = `${left}%`;
  band.style.width = `${right - left}%`;
}
