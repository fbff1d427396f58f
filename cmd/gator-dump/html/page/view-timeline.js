// The timeline: rows of tracks under one time axis, with a cursor that reads them off.

const AXIS_HEIGHT = 24;
const TICK_SPACING_PX = 110;
const SCROLL_STEP_PX = 75;
const CURSOR_STEP = 0.05;

/** @typedef {{track: Track, canvas: HTMLCanvasElement, scale: HTMLElement, reading: HTMLElement, drawn: string}} TrackRow */

class TimelineView {
  /** @param {State} state */
  constructor(state) {
    this.state = state;
    /** @type {?number} a share of the width */
    this.cursor = null;
    /** @type {TrackRow[]} */
    this.rows = [];
    this.builtFor = '';
    const { processes, description } = state.capture;
    /** @type {Outline} */
    this.outline = {
      open: new Set(processes.length <= 3 ? processes.map(process => process.leader) : []),
      shown: PROCESSES_AT_ONCE,
      changed: () => this.update(true),
    };
    this.axis = element('canvas');
    this.axis.style.height = `${AXIS_HEIGHT}px`;
    this.axisLabel = box('label faint');
    this.axisReading = box('reading faint');
    this.selection = box('band selected');
    this.cursorLine = box('band cursor');
    this.tracks = box('tracks');
    this.scroller = box('scroller', this.tracks);
    this.perCore = button('Counters per core', () => state.set({ perCore: !state.chosen.perCore }),
      { hidden: !description.counters.some((counter, i) => counter.perCore && hasChart(state.capture, counter, i)) });
    this.toRange = button('Zoom to range', () => zoomToRange(state), { title: 'Zoom to the selected range (Z)' });
    const axisRow = box('axis', box('track', this.axisLabel, box('plot', this.axis), this.axisReading));
    const timeline = box('timeline', axisRow, this.scroller);
    this.elements = [this.toolbar(), timeline];
    this.listen(timeline);
  }

  toolbar() {
    const { state } = this;
    return box('toolbar',
      button('+', () => zoom(state, ZOOM_STEP), { ariaLabel: 'Zoom in', title: 'Zoom in (+)' }),
      button('−', () => zoom(state, 1 / ZOOM_STEP), { ariaLabel: 'Zoom out', title: 'Zoom out (-)' }),
      button('Fit', () => state.set({ view: null }), { title: 'Show the whole capture (0)' }),
      this.toRange, this.perCore,
      box('aside', keyHint('Zoom: wheel or', '+', '−'), keyHint('Pan: drag or', '←', '→'),
        keyHint('Select: Shift-drag or', '[', ']'), keyHint('Cursor:', '<', '>')));
  }

  /** @param {HTMLElement} timeline */
  listen(timeline) {
    const { state, axis } = this;
    const isOnPlot = (/** @type {MouseEvent} */ event) => Math.abs(shareAcross(event, axis) - 0.5) <= 0.5;
    timeline.addEventListener('wheel', event => isOnPlot(event) && turnWheel(state, event, axis), { passive: false });
    timeline.onpointerdown = event => {
      if (!isOnPlot(event) || event.button) return;
      if (event.shiftKey || event.target === axis) dragSelection(state, event, axis, state.view);
      else dragView(state, event, axis);
    };
    timeline.onpointermove = event => this.moveCursor(isOnPlot(event) ? shareAcross(event, axis) : null);
    timeline.onpointerleave = () => this.moveCursor(null);
    this.scroller.onscroll = () => this.update();
  }

  /**
   * @param {string} key
   * @returns {(() => void) | undefined}
   */
  actionFor(key) {
    const { state } = this;
    const anchor = this.cursor ?? 0.5;
    const { range, view: { from, to } } = state;
    const precision = (to - from) / this.axis.clientWidth;
    const at = (/** @type {number} */ share) => from + (to - from) * (this.cursor ?? share);
    return {
      '+': () => zoom(state, ZOOM_STEP, anchor),
      '=': () => zoom(state, ZOOM_STEP, anchor),
      '-': () => zoom(state, 1 / ZOOM_STEP, anchor),
      '0': () => state.set({ view: null }),
      'escape': () => this.moveCursor(null),
      'z': () => zoomToRange(state),
      'arrowleft': () => pan(state, -PAN_STEP),
      'arrowright': () => pan(state, PAN_STEP),
      '[': () => selectBetween(state, [at(0), at(0) < range.to ? range.to : Infinity], precision),
      ']': () => selectBetween(state, [at(1) > range.from ? range.from : 0, at(1)], precision),
      'arrowup': () => this.scroller.scrollBy(0, -SCROLL_STEP_PX),
      'arrowdown': () => this.scroller.scrollBy(0, SCROLL_STEP_PX),
      ',': () => this.moveCursor(anchor - CURSOR_STEP / 10),
      '.': () => this.moveCursor(anchor + CURSOR_STEP / 10),
      '<': () => this.moveCursor(anchor - CURSOR_STEP),
      '>': () => this.moveCursor(anchor + CURSOR_STEP),
    }[key.toLowerCase()];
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

  /** Threads come before the counters where they are few, as they then push nothing off the screen. */
  sections() {
    const { state } = this;
    const cores = state.capture.description.hasSwitches ? [activitySection(state), coreMapSection(state)] : [];
    const threads = threadSection(state, this.outline);
    const rest = state.capture.threads.length <= 16
      ? [threads, ...counterSections(state)]
      : [...counterSections(state), threads];
    return [...cores, annotationSection(state), ...rest].filter(section => section.tracks.length);
  }

  build() {
    this.rows = [];
    const sections = this.sections().map(({ title, keys, tracks, footer }) => element('section', {},
      title && box('heading', element('h2', {}, title),
        ...keys.map(([colour, meaning]) => box('key', swatch(`var(--${colour})`), meaning))),
      ...tracks.map(track => this.addRow(track)), footer ?? ''));
    refill(this.tracks, ...sections, box('overlay', this.selection, this.cursorLine));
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

  /** The pixel under the cursor, or else null. */
  cursorRange() {
    if (this.cursor === null) return null;
    const { from, to } = this.state.view;
    const pixel = (to - from) / this.axis.clientWidth;
    const start = Math.min(from + (to - from) * this.cursor, to - pixel);
    return { from: start, to: start + pixel };
  }

  visibleRows() {
    const { top, bottom } = this.scroller.getBoundingClientRect();
    return this.rows.filter(row => {
      const place = row.canvas.getBoundingClientRect();
      return place.bottom > top && place.top < bottom;
    });
  }

  update(mustBuild = false) {
    const { chosen, view, range } = this.state;
    const key = JSON.stringify([chosen.tids, chosen.perCore]);
    if (mustBuild || key !== this.builtFor) this.build();
    this.builtFor = key;

    const [rows, width, theme, cursor] = [this.visibleRows(), this.axis.clientWidth, currentTheme(), this.cursorRange()];
    const picture = JSON.stringify([view, width, theme('page'), devicePixelRatio]);
    if (!width) return;
    this.drawAxis(new Painter(this.axis, width, AXIS_HEIGHT, theme));
    for (const row of rows) {
      if (row.drawn !== picture) {
        row.scale.textContent = row.track.draw(new Painter(row.canvas, width, row.track.height, theme), view) ?? '';
      }
      row.drawn = picture;
      row.reading.replaceChildren(...row.track.read(cursor ?? range, Boolean(cursor)).map(line => box('', line)));
    }
    this.showChoices(cursor);
  }

  /** @param {?TimeRange} cursor */
  showChoices(cursor) {
    const { chosen, view, range } = this.state;
    this.toRange.disabled = !chosen.range;
    placeBand(this.selection, chosen.range, view);
    placeBand(this.cursorLine, cursor, view);
    this.perCore.ariaPressed = String(chosen.perCore);
    this.axisLabel.textContent = `Showing ${formatDuration(view.to - view.from)}`;
    this.axisReading.textContent = cursor
      ? `At ${formatMoment(Math.round(cursor.from), cursor.to - cursor.from)}`
      : `${chosen.range ? 'Selected' : 'Whole'}: ${formatDuration(range.to - range.from)}`;
  }
}
