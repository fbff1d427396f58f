// The page's frame: tabs, notices, theme, keys and scrolling. It starts everything else.

/**
 * `shows` has the kinds of figure that a doubt may touch.
 * @typedef {{id: string, title: string, shows: string[], open: (state: State) => View}} Tab
 */

/**
 * Only the views that have something to show.
 * @param {Capture} capture
 * @returns {Tab[]}
 */
function tabsFor({ isEmpty, running, description: { log, measures, stories, baseline } }) {
  const series = ['times', 'modes', 'counters', 'energy'];
  const profile = { shows: ['samples', 'stacks', 'names'], shown: measures.length > 0 };
  /** @type {(Tab & {shown: boolean})[]} */
  const tabs = [
    { id: 'timeline', title: 'Timeline', shows: series, open: state => new TimelineView(state), shown: !isEmpty },
    { id: 'threads', title: 'Threads', shows: ['times', 'samples'], open: threadsView, shown: running.length > 0 },
    { id: 'stalls', title: 'Stalls', shows: ['times', 'stacks', 'names'], open: stallsView, shown: stories.length > 0 },
    { id: 'paths', title: 'Call paths', open: callPathsView, ...profile },
    { id: 'functions', title: 'Functions', open: functionsView, ...profile },
    { id: 'callers', title: 'Callers', open: callersView, ...profile },
    { id: 'code', title: 'Code', open: state => new CodeView(state), ...profile },
    { id: 'compare', title: 'Compare', shows: [...series, ...profile.shows], open: compareView, shown: Boolean(baseline) },
    { id: 'log', title: 'Log', shows: ['annotations'], open: logView, shown: log.length > 0 },
    { id: 'details', title: 'Details', shows: [], open: detailsView, shown: true },
  ];
  return tabs.filter(tab => tab.shown);
}

/** @param {Capture} capture */
function showOmissions({ isEmpty, description: { omissions } }) {
  if (isEmpty) byId('notices').append(box('notice', 'Nothing was recorded in the times and threads asked for.'));
  if (omissions.length) {
    byId('notices').append(box('notice',
      `This capture is large, so ${omissions.join('; ')}. For the detail, run gator-dump html with --from and --to.`));
  }
}

/**
 * Puts the doubts that touch a view, and the range that it shows, below that view.
 * @param {string[]} shows
 * @param {Measure | undefined} measure that the view weighs stacks by
 * @param {State} state
 */
function showDoubts(shows, measure, { range, capture }) {
  const kinds = measure?.isTime ? [...shows, 'times'] : shows;
  const doubts = capture.description.doubts
    .filter(({ touches, counter }) => touches.some(kind => kinds.includes(kind)) || counter === (measure?.counter ?? ''))
    .filter(({ from_ns: from, to_ns: to }) => (from ?? -Infinity) < range.to && (to ?? Infinity) > range.from);
  const line = byId('doubts');
  line.hidden = !doubts.length;
  line.textContent = doubts.map(({ text }) => text).join(' · ');
  line.title = doubts.map(doubtWithRemedy).join('\n');
}

/**
 * What a pointer would be told, the keyboard is told too.
 * @param {FocusEvent} event
 */
function showTitleOfFocus({ target }) {
  if (!(target instanceof HTMLElement) || !target.title || !target.matches(':focus-visible')) return;
  requestAnimationFrame(() => {
    const { left, bottom } = target.getBoundingClientRect();
    if (target === document.activeElement) showTip([target.title], left, bottom - 10);
  });
}

class Page {
  /** @param {Capture} capture */
  constructor(capture) {
    const { title, doubts, isFiltered } = capture.description;
    this.tabs = tabsFor(capture);
    this.state = new State(capture, this.tabs.map(tab => tab.id), () => this.requestUpdate());
    this.filterBar = new FilterBar(this.state);
    this.tabButtons = this.tabs.map(tab => button(tab.title, () => this.choose(tab), { role: 'tab' }));
    /** @type {?{tab: Tab, view: View}} */
    this.current = null;
    this.isUpdateDue = false;
    this.systemIsDark = matchMedia('(prefers-color-scheme: dark)');

    document.title = byId('title').textContent = baseName(title);
    if (isFiltered) byId('title').append(faint(', filtered'));
    byId('tabs').append(...this.tabButtons);
    if (doubts.length) {
      const badge = element('span', { className: 'badge', title: doubts.map(({ text }) => text).join('\n') },
        String(doubts.length));
      this.tabButtons.at(-1)?.append(badge);
    }
    showOmissions(capture);
    this.listen();
  }

  listen() {
    // A click leaves the arrow keys to the view.
    byId('tabs').onpointerup = () => this.tabButtons.forEach(one => one.blur());
    byId('tabs').onkeydown = event => takeKey(event, {
      ArrowLeft: () => this.stepTab(event, -1),
      ArrowRight: () => this.stepTab(event, 1),
    });
    byId('theme').onclick = () => this.state.set({ theme: this.isDark ? 'light' : 'dark' });
    byId('view').addEventListener('scroll', () => this.noteScroll(), { capture: true });
    this.systemIsDark.onchange = () => this.requestUpdate();
    addEventListener('resize', () => this.requestUpdate());
    addEventListener('keydown', event => this.takeKey(event));
    addEventListener('focusin', showTitleOfFocus);
    addEventListener('focusout', () => showTip([]));
  }

  get tab() {
    return this.tabs[this.state.tabs.indexOf(this.state.chosen.tab)];
  }

  get isDark() {
    const { theme } = this.state.chosen;
    return theme ? theme === 'dark' : this.systemIsDark.matches;
  }

  /** @param {Tab} tab */
  choose(tab) {
    this.state.go(this.state.towards(tab.id));
  }

  /**
   * @param {KeyboardEvent} event
   * @param {number} step
   */
  stepTab(event, step) {
    const { length } = this.tabs;
    const next = (this.tabButtons.findIndex(one => one === event.target) + step + length) % length;
    this.tabButtons[next].focus();
    this.state.set(this.state.towards(this.tabs[next].id));
  }

  /** @param {KeyboardEvent} event */
  takeKey(event) {
    const { target } = event;
    if (target instanceof HTMLInputElement || target instanceof HTMLSelectElement) {
      if (event.key === 'Escape') target.blur();
      return;
    }
    takeKey(event, {
      ...Object.fromEntries(this.tabs.map((tab, i) => [i + 1, () => this.choose(tab)])),
      'Escape': () => clearFilters(this.state),
      '/': () => byId('view').querySelector('input')?.focus(),
      ...this.current?.view.keys,
    });
  }

  get scrollers() {
    return [...byId('view').querySelectorAll('.scroller')];
  }

  noteScroll() {
    if (this.state.isRestoring || this.current?.tab !== this.tab) return;
    const scroll = this.scrollers.map(scroller => Math.round(scroller.scrollTop));
    this.state.note({ scroll: scroll.some(top => top) ? scroll : [] });
  }

  /** A table makes more rows each time that it is scrolled. */
  restoreScroll() {
    const { scroll } = this.state.chosen;
    this.scrollers.slice(0, scroll.length).forEach((scroller, i) => {
      for (let reached = -1; reached !== scroller.scrollTop;) {
        reached = scroller.scrollTop;
        scroller.scrollTop = scroll[i];
        scroller.dispatchEvent(new Event('scroll'));
      }
    });
  }

  requestUpdate() {
    if (!this.isUpdateDue) requestAnimationFrame(() => this.update());
    this.isUpdateDue = true;
  }

  /** @param {Tab} tab */
  updateFrame(tab) {
    const { state } = this;
    document.documentElement.dataset.theme = this.isDark ? 'dark' : 'light';
    byId('theme').textContent = this.isDark ? 'Light theme' : 'Dark theme';
    byId('complaints').replaceChildren(...state.complaints.map(text => box('notice', text)));
    byId('filters').hidden = byId('overview').hidden = state.capture.isEmpty || tab.id === 'compare';
    this.tabButtons.forEach((one, i) => { one.ariaSelected = String(this.tabs[i] === tab); });
  }

  /** A view is opened afresh for a link or for Back, so that nothing but the state decides what it shows. */
  update() {
    const { state, tab } = this;
    this.isUpdateDue = false;
    this.updateFrame(tab);
    if (this.current?.tab !== tab || state.isRestoring) {
      const hadFocus = byId('view').contains(document.activeElement);
      this.current = { tab, view: tab.open(state) };
      byId('view').replaceChildren(...this.current.view.elements);
      if (hadFocus) byId('view').focus({ preventScroll: true });
      showTip([]);
    }
    const measure = byId('view').querySelector('[data-choice=measure]') ? state.measure : undefined;
    syncControls(state, byId('view'), measure?.isTime ?? true);
    showDoubts(tab.shows, measure, state);
    this.filterBar.update();
    this.current.view.update();
    if (state.isRestoring) this.restoreScroll();
    state.isRestoring = false;
  }
}

addEventListener('DOMContentLoaded', async () => {
  try {
    const bulk = await BulkReader.open(byId('bulk').textContent ?? '');
    new Page(new Capture(JSON.parse(byId('description').textContent ?? ''), bulk)).update();
    document.body.dataset.ready = 'yes';
  } catch (error) {
    byId('notices').append(box('notice', `This page is damaged, or the browser is too old for it. ${error}`));
    throw error;
  }
});
