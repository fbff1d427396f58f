// Zooming, panning and selecting, by pointer and by keyboard.

const ZOOM_STEP = 2;
const PAN_STEP = 0.2;

/**
 * @param {State} state
 * @param {number} from
 * @param {number} length
 */
function showSpan(state, from, length) {
  const { whole } = state.capture;
  const start = Math.round(Math.max(whole.from, Math.min(from, whole.to - length)));
  state.set({ view: state.within(start, start + Math.round(length)) });
}

/**
 * @param {State} state
 * @param {number} factor above 1 to zoom in
 * @param {number} anchor the share of the width that stays still
 */
function zoom(state, factor, anchor = 0.5) {
  const { from, to } = state.view;
  const length = Math.max((to - from) / factor, state.capture.description.resolution);
  showSpan(state, from + (to - from - length) * anchor, length);
}

/**
 * @param {State} state
 * @param {number} share of the width
 */
function pan(state, share, { from, to } = state.view) {
  showSpan(state, from + (to - from) * share, to - from);
}

/** @param {State} state */
function zoomToRange(state) {
  const { from, to } = state.range;
  showSpan(state, from, Math.max(to - from, state.capture.description.resolution));
}

/**
 * Ends fall on round times, and never between two microseconds, where samples are not told apart.
 * @param {State} state
 * @param {number[]} ends
 * @param {number} precision
 */
function selectBetween(state, ends, precision) {
  const step = Math.max(10 ** Math.floor(Math.log10(precision)), 1000);
  const { whole } = state.capture;
  const [from, to] = ends.map(time => (time > whole.from && time < whole.to ? Math.round(time / step) * step : time))
    .sort((a, b) => a - b);
  state.set({ range: state.within(from, to) });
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
 */
function dragSelection(state, down, surface, { from, to }) {
  const timeOf = (/** @type {PointerEvent} */ event) => from + (to - from) * shareAcross(event, surface);
  followDrag(down,
    event => selectBetween(state, [timeOf(down), timeOf(event)], (to - from) / surface.clientWidth),
    () => state.set({ range: null }));
}

/**
 * @param {State} state
 * @param {PointerEvent} down
 * @param {Element} surface
 */
function dragView(state, down, surface) {
  const { view } = state;
  followDrag(down, event => pan(state, (down.clientX - event.clientX) / surface.clientWidth, view), () => {});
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
