// The timeline: rows of tracks under one time axis, with a cursor that reads them off.

const AXIS_HEIGHT = 24;
const TICK_SPACING_PX = 110;
const SCROLL_STEP_PX = 75;
const CURSOR_STEP = 0.05;

class TimelineView {
  /** @param {State} state */
  constructor(state) {
    const { capture } = state;
    this.state = state;
    /** @type {?number} a share of the width */
    this.cursor = null;
    /** @type {TrackRow[]} */
    this.rows = [];
    this.builtFor = '';
    this.revealed = '';
    this.axis = element('canvas');
    this.axis.style.height = `${AXIS_HEIGHT}px`;
    this.axisLabel = box('label faint');
    this.axisReading = box('reading faint');
    this.marks = new TimelineMarks(state);
    this.panel = new SpanPanel(state);
    this.tracks = box('tracks');
    this.scroller = box('scroller', this.tracks);
    this.toRange = button('Zoom to range', () => zoomToRange(state), { title: 'Zoom to the selected range (z)' });
    const perCore = toggleButton(state, 'perCore', 'Counters per core',
      { hidden: !capture.description.counters.some((counter, i) => counter.perCore && hasChart(capture, counter, i)) });
    const axisRow = box('axis', box('track', this.axisLabel, box('plot', this.axis), this.axisReading));
    const timeline = box('timeline', axisRow, this.scroller);
    this.elements = [this.toolbar(perCore), timeline, this.panel.element];
    this.listen(timeline);
  }

  /** @param {HTMLElement} perCore */
  toolbar(perCore) {
    const { state } = this;
    return box('toolbar',
      button('+', () => zoom(state, ZOOM_STEP), { ariaLabel: 'Zoom in', title: 'Zoom in (+)' }),
      button('−', () => zoom(state, 1 / ZOOM_STEP), { ariaLabel: 'Zoom out', title: 'Zoom out (-)' }),
      button('Fit', () => state.set({ view: null }), { title: 'Show the whole capture (0)' }),
      this.toRange, perCore,
      box('aside hints', keyHint('Zoom: wheel or', '+', '−'), keyHint('Pan: drag or', '←', '→'),
        keyHint('Select: Shift-drag or', '[', ']'), state.capture.lives.length ? keyHint('Run: click or', 'n', 'p') : ''));
  }

  /** @param {HTMLElement} timeline */
  listen(timeline) {
    const { state, axis } = this;
    const isOnPlot = (/** @type {Event} */ { target }) => target instanceof Element && target.closest('.plot') !== null;
    timeline.addEventListener('wheel', event => isOnPlot(event) && turnWheel(state, event, axis), { passive: false });
    timeline.onpointerdown = event => {
      if (!isOnPlot(event) || event.button) return;
      const threads = this.trackAt(event)?.threads;
      const click = event.target === axis ? () => clearRange(state) : () => this.choose(this.spanAt(event));
      if (!event.shiftKey && event.target !== axis) dragView(state, event, axis, click);
      else dragSelection(state, event, axis, state.view, click, threads && state.capture.livesOf(threads));
    };
    timeline.onpointermove = event => {
      const span = isOnPlot(event) && !event.buttons ? this.spanAt(event) : null;
      showTip(span ? describeSpan(state.capture, span) : [], event.clientX, event.clientY);
      this.moveCursor(isOnPlot(event) ? shareAcross(event, axis) : null);
    };
    timeline.onpointerleave = () => {
      showTip([]);
      this.moveCursor(null);
    };
    this.scroller.onscroll = () => state.onChange();
  }

  /** @param {PointerEvent} event */
  trackAt({ target }) {
    return this.rows.find(row => row.canvas === target)?.track;
  }

  /** @param {PointerEvent} event */
  spanAt(event) {
    return this.trackAt(event)?.spanAt?.(this.pixelAt(shareAcross(event, this.axis))) ?? null;
  }

  /**
   * What was clicked is in sight, so nothing scrolls.
   * @param {?Span} span
   */
  choose(span) {
    if (!span) return;
    this.state.go(towardsSpan(this.state, span));
    this.revealed = this.chosenKey;
  }

  get chosenKey() {
    const { span, range, marker } = this.state.chosen;
    return JSON.stringify([span, span && range, marker]);
  }

  /** @returns {Record<string, Action>} */
  get keys() {
    const { state, panel } = this;
    const anchor = this.cursor ?? 0.5;
    const { range, view } = state;
    const at = (/** @type {number} */ share) => view.from + lengthOf(view) * (this.cursor ?? share);
    const select = (/** @type {number[]} */ ...ends) => (
      state.go({ range: rangeBetween(state, ends, lengthOf(view) / this.axis.clientWidth) }));
    return {
      '+': () => zoom(state, ZOOM_STEP, anchor),
      '=': () => zoom(state, ZOOM_STEP, anchor),
      '-': () => zoom(state, 1 / ZOOM_STEP, anchor),
      '0': () => state.set({ view: null }),
      'z': () => zoomToRange(state),
      'Z': () => zoomToRange(state),
      'ArrowLeft': () => pan(state, -PAN_STEP),
      'ArrowRight': () => pan(state, PAN_STEP),
      '[': () => select(at(0), at(0) < range.to ? range.to : Infinity),
      ']': () => select(at(1) > range.from ? range.from : 0, at(1)),
      'ArrowUp': () => this.scroller.scrollBy(0, -SCROLL_STEP_PX),
      'ArrowDown': () => this.scroller.scrollBy(0, SCROLL_STEP_PX),
      ',': () => this.moveCursor(anchor - CURSOR_STEP / 10),
      '.': () => this.moveCursor(anchor + CURSOR_STEP / 10),
      '<': () => this.moveCursor(anchor - CURSOR_STEP),
      '>': () => this.moveCursor(anchor + CURSOR_STEP),
      'n': () => panel.stepInThread(1),
      'p': () => panel.stepInThread(-1),
      'N': () => panel.stepOnCore(1),
      'P': () => panel.stepOnCore(-1),
      'w': () => panel.stepTo(panel.wakersRun()),
      'Escape': () => {
        this.moveCursor(null);
        clearFilters(state);
      },
    };
  }

  /** @param {?number} share */
  moveCursor(share) {
    this.cursor = share === null ? null : Math.max(0, Math.min(share, 1));
    this.state.onChange();
  }

  /** @param {Track} track */
  addRow(track) {
    const row = { track, canvas: element('canvas'), scale: box('scale'), reading: box('reading'), drawn: '' };
    row.canvas.style.height = `${track.height}px`;
    this.rows.push(row);
    return box(`track ${track.dimmed ? 'dimmed' : ''}`,
      box('', box(`label ${track.className ?? ''}`, ...track.label), row.scale), box('plot', row.canvas), row.reading);
  }

  /** @param {number[]} involved */
  sections(involved) {
    const { state } = this;
    return [
      ...(state.capture.description.hasSwitches ? [activitySection(state), coreMapSection(state)] : []),
      annotationSection(state), threadSection(state, involved), metricSection(state), ...counterSections(state),
      memorySection(state),
    ].filter(section => section.tracks.length);
  }

  /** @param {number[]} involved */
  build(involved) {
    this.rows = [];
    const sections = this.sections(involved).map(({ title, keys, tracks, footer }) => element('section', {},
      title && box('heading', element('h2', {}, title),
        ...keys.map(([colour, meaning]) => box('key', swatch(`var(--${colour})`), meaning))),
      ...tracks.map(track => this.addRow(track)), footer ?? ''));
    refill(this.tracks, ...sections, this.marks.element);
  }

  /** @param {Painter} painter */
  drawAxis(painter) {
    const { from, to } = this.state.view;
    const step = Math.max(roundStep((to - from) * TICK_SPACING_PX / painter.width), 1);
    for (let time = Math.ceil(from / step) * step; time < to; time += step) {
      const x = Math.round((time - from) / (to - from) * painter.width);
      const label = formatMoment(time, step);
      if (x + 5 + painter.context.measureText(label).width > painter.width) break;
      painter.rectangle(painter.theme('other'), x, 8, 1, AXIS_HEIGHT);
      painter.text(label, x + 5, 13, painter.theme('faint'));
    }
  }

  /** @param {number} share of the width */
  pixelAt(share) {
    const { from, to } = this.state.view;
    const pixel = (to - from) / this.axis.clientWidth;
    const start = Math.min(from + (to - from) * share, to - pixel);
    return { from: start, to: start + pixel };
  }

  visibleRows() {
    const { top, bottom } = this.scroller.getBoundingClientRect();
    return this.rows.filter(row => {
      const place = row.canvas.getBoundingClientRect();
      return place.bottom > top && place.top < bottom;
    });
  }

  /** @param {?TimeRange} cursor */
  drawRows(cursor) {
    const { view, range } = this.state;
    const [rows, width, theme] = [this.visibleRows(), this.axis.clientWidth, currentTheme()];
    const picture = JSON.stringify([view, width, theme('page'), devicePixelRatio]);
    this.drawAxis(new Painter(this.axis, width, AXIS_HEIGHT, theme));
    for (const row of rows) {
      if (row.drawn !== picture) {
        row.scale.textContent = row.track.draw(new Painter(row.canvas, width, row.track.height, theme), view) ?? '';
      }
      row.drawn = picture;
      row.reading.replaceChildren(...row.track.read(cursor ?? range, Boolean(cursor)).map(line => box('', line)));
    }
  }

  update() {
    const { capture, chosen, view, range, span } = this.state;
    const wakeup = this.panel.wakeup();
    const involved = [span?.thread ?? [], wakeup?.thread ?? []].flat();

    // Only the lesser threads may be without a row.
    const lesser = involved.filter(thread => (capture.ranks.get(thread) ?? Infinity) >= ROWS_AT_ONCE);
    const key = JSON.stringify([chosen.tids, chosen.perCore, chosen.open, chosen.closed, lesser]);
    if (key !== this.builtFor) this.build(lesser);
    this.builtFor = key;
    this.panel.update(this.chosenKey);
    if (this.revealed !== this.chosenKey) this.marks.chosenRow(this.rows)?.canvas.scrollIntoView({ block: 'nearest' });
    this.revealed = this.chosenKey;
    if (!this.axis.clientWidth) return;

    const cursor = this.cursor === null ? null : this.pixelAt(this.cursor);
    this.drawRows(cursor);
    this.marks.update(this.rows, cursor, wakeup);
    this.toRange.disabled = !chosen.range;
    this.axisLabel.textContent = `Showing ${formatDuration(lengthOf(view))}`;
    this.axisReading.textContent = cursor
      ? `At ${formatMoment(Math.round(cursor.from), lengthOf(cursor))}`
      : `${chosen.range ? 'Selected' : 'Whole'}: ${formatDuration(lengthOf(range))}`;
  }
}
