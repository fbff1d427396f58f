// What every view shares: the range, the threads, their totals and the overview strip.

const OVERVIEW_HEIGHT = 30;
const CHIPS_MAX = 5;
const THREAD_CHOICES_MAX = 1000;

/** @param {State} state */
function samplesByThread({ capture, eventRange }) {
  const counts = new Float64Array(capture.description.threads.length);
  const { threads } = capture.samples.tallies;
  capture.samples.weightsIn(eventRange).forEach((weight, tally) => { counts[threads[tally]] += weight; });
  return counts;
}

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
    byId('clear').onclick = () => clearFilters(state);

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
    this.canvas.onpointerdown = event => dragSelection(state, event, this.canvas, capture.whole, () => clearRange(state));
    this.selection = box('band selected');
    this.zoomed = box('band shown');
    byId('overview-plot').append(this.canvas, this.selection, this.zoomed);
  }

  /**
   * What is wrong with each box, if anything.
   * @param {number[]} times
   * @param {HTMLInputElement} changed
   */
  faultsIn([from, to], changed) {
    const { whole } = this.state.capture;
    /** @type {string[]} */
    const faults = [from, to].map(time => (Number.isNaN(time) ? 'Give a time such as 1.5, 250ms or 1:05.' : ''));
    if (from >= whole.to) faults[0] = `The capture ends at ${formatSeconds(whole.to)} s.`;
    if (to <= whole.from) faults[1] = `The capture starts at ${formatSeconds(whole.from)} s.`;
    if (from >= to && !faults.some(fault => fault)) faults[this.ends.indexOf(changed)] = 'From must be earlier than To.';
    return faults;
  }

  /** @param {string[]} faults */
  showFaults(faults) {
    this.ends.forEach((input, i) => { input.ariaInvalid = String(Boolean(faults[i])); });
    byId('range-fault').textContent = [...new Set(faults)].join(' ').trim();
  }

  /** @param {HTMLInputElement} changed */
  takeRange(changed) {
    const { whole } = this.state.capture;
    const times = this.ends.map(({ value }, i) => (value.trim() ? parseTime(value) : [whole.from, whole.to][i]));
    const faults = this.faultsIn(times, changed);
    this.showFaults(faults);
    if (faults.some(fault => fault)) return;
    this.rangeShown = this.state.within(times[0], times[1]);
    this.state.go({ range: this.rangeShown });
  }

  chips() {
    const { state } = this;
    const { threads } = state.capture.description;
    const { tids } = state.chosen;
    if (tids.length > CHIPS_MAX) return [button(`${tids.length} threads ×`, () => state.go({ tids: [] }))];
    const chosen = tids.map(tid => threads.findIndex(thread => thread.tid === tid));
    return chosen.map(thread => button(`${state.capture.threadLabel(thread)} ×`,
      () => state.toggleThreads([thread]), { title: 'Remove from the filter' }));
  }

  totals() {
    const { state } = this;
    const { capture, range } = state;
    const samples = samplesByThread(state).reduce((sum, count, thread) => sum + (state.hasThread(thread) ? count : 0), 0);
    const parts = [formatDuration(lengthOf(range))];
    const timeIn = (/** @type {Lane[]} */ lanes) => formatDuration(amountOf(lanes, range));
    if (capture.hasSamples) parts.push(formatCounted(samples, 'sample'));
    if (capture.isBlindIn(range)) return [...parts, 'no data on what ran'].join(' · ');
    if (capture.running.length) parts.push(`${timeIn(state.filter(capture.running))} running`);
    if (capture.description.knowsIdle && state.hasThread(IDLE_THREAD)) {
      parts.push(`${timeIn(capture.lanesOf(Source.idle))} idle`);
    }
    return parts.join(' · ');
  }

  drawOverview() {
    const { capture, chosen } = this.state;
    const key = JSON.stringify([chosen.tids, innerWidth, document.documentElement.dataset.theme]);
    if (key === this.drawnFor || !this.canvas.clientWidth) return;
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
    });
    this.showFaults([]);
  }

  update() {
    const { chosen, filterKey, capture: { whole } } = this.state;
    this.drawOverview();
    placeBand(this.selection, chosen.range, whole);
    placeBand(this.zoomed, chosen.tab === 'timeline' ? chosen.view : null, whole);
    if (filterKey === this.shownFor) return;
    this.shownFor = filterKey;
    this.showRange();
    refill(byId('chips'), ...this.chips());
    byId('clear').style.visibility = chosen.range || chosen.tids.length ? '' : 'hidden';
    byId('totals').textContent = this.totals();
  }
}
