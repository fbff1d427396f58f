// What every view shares: the range, the threads, their totals and the overview strip.

const OVERVIEW_HEIGHT = 30;
const CHIPS_MAX = 5;
const THREAD_CHOICES_MAX = 1000;

class FilterBar {
  /** @param {State} state */
  constructor(state) {
    const { capture } = state;
    this.state = state;
    this.shownFor = '';
    this.drawnFor = '';
    /** @type {TimeRange | null | undefined} what the boxes say, which must not change under the reader's fingers */
    this.rangeShown = undefined;
    this.ends = ['range-from', 'range-to'].map(id => /** @type {HTMLInputElement} */ (byId(id)));
    for (const input of this.ends) input.onchange = () => this.takeRange(input);
    byId('clear').onclick = () => state.set({ range: null, tids: [] });

    const choice = /** @type {HTMLSelectElement} */ (byId('thread-choice'));
    choice.append(new Option('Filter by thread…', ''), ...capture.threads.slice(0, THREAD_CHOICES_MAX)
      .map(thread => new Option(capture.threadLabel(thread), String(thread))));
    choice.hidden = !capture.threads.length;
    choice.onkeydown = event => {
      // On a closed list, these would choose the first thread unseen.
      if (!event.key.startsWith('Arrow') || !choice.showPicker) return;
      event.preventDefault();
      choice.showPicker();
    };
    choice.onchange = () => {
      if (choice.value) state.toggleThreads([Number(choice.value)]);
      choice.value = '';
      choice.blur();
    };

    this.canvas = element('canvas');
    this.canvas.style.height = `${OVERVIEW_HEIGHT}px`;
    this.canvas.onpointerdown = event => dragSelection(state, event, this.canvas, capture.whole);
    this.selection = box('band selected');
    this.zoomed = box('band shown');
    byId('overview-plot').append(this.canvas, this.selection, this.zoomed);
  }

  /** @param {HTMLInputElement} changed */
  takeRange(changed) {
    const { whole } = this.state.capture;
    const [from, to] = this.ends.map(({ value }, i) => (
      value.trim() ? Math.round(Number(value.replace(',', '.')) * 1e6) * 1e3 : [whole.from, whole.to][i]));
    const isValid = from < to && from < whole.to && to > whole.from;
    for (const input of this.ends) input.setCustomValidity('');
    if (isValid) {
      this.rangeShown = this.state.within(from, to);
      this.state.set({ range: this.rangeShown });
    } else {
      changed.setCustomValidity('Give seconds within the capture, the earlier first.');
      if (changed === document.activeElement) changed.reportValidity();
    }
  }

  chips() {
    const { state } = this;
    const chosen = state.chosen.tids.length ? state.capture.threads.filter(thread => state.hasThread(thread)) : [];
    if (chosen.length > CHIPS_MAX) return [button(`${chosen.length} threads ×`, () => state.set({ tids: [] }))];
    return chosen.map(thread => button(`${state.capture.threadLabel(thread)} ×`,
      () => state.toggleThreads([thread]), { title: 'Remove from the filter' }));
  }

  totals() {
    const { capture, range } = this.state;
    const parts = [formatDuration(range.to - range.from)];
    if (capture.hasSamples) parts.push(formatCounted(capture.profile.samples, 'sample'));
    if (capture.running.length) parts.push(`${formatDuration(amountOf(this.state.filter(capture.running), range))} running`);
    if (capture.description.knowsIdle && this.state.hasThread(IDLE_THREAD)) {
      parts.push(`${formatDuration(amountOf(capture.lanesOf(Activity.idle), range))} idle`);
    }
    return parts.join(' · ');
  }

  drawOverview() {
    const { capture, chosen } = this.state;
    const key = JSON.stringify([chosen.tids, innerWidth, document.documentElement.dataset.theme]);
    if (key === this.drawnFor) return;
    this.drawnFor = key;
    const painter = new Painter(this.canvas, this.canvas.clientWidth, OVERVIEW_HEIGHT, currentTheme());
    const load = ratesOf(this.state.filter(capture.running), columnsOver(capture.whole, Math.ceil(painter.width / 6)));
    const peak = Math.max(...load);
    painter.bars(load.map(value => value / peak), painter.theme('other'), 0.7);
  }

  showRange() {
    const { chosen: { range }, capture: { whole } } = this.state;
    if (range === this.rangeShown) return;
    this.rangeShown = range;
    this.ends.forEach((input, i) => {
      input.placeholder = formatSeconds(Math.round([whole.from, whole.to][i] / 1e3) * 1e3);
      input.value = range ? formatSeconds([range.from, range.to][i]) : '';
      input.setCustomValidity('');
    });
  }

  update() {
    const { chosen, filterKey, capture: { whole } } = this.state;
    this.drawOverview();
    placeBand(this.selection, chosen.range, whole);
    placeBand(this.zoomed, chosen.tab ? null : chosen.view, whole);
    if (filterKey === this.shownFor) return;
    this.shownFor = filterKey;
    this.showRange();
    refill(byId('chips'), ...this.chips());
    byId('clear').hidden = !chosen.range && !chosen.tids.length;
    byId('totals').textContent = this.totals();
  }
}
