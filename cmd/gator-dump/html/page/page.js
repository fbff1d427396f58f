// The page's frame: tabs, theme and keys. It starts everything else.

/**
 * `shows` has the kinds of figure that a doubt may touch.
 * @typedef {{id: string, title: string, shows: string[], open: (state: State) => View}} Tab
 */

/**
 * Only the views that have something to show.
 * @param {Capture} capture
 * @returns {Tab[]}
 */
function tabsFor({ isEmpty, hasSamples, running, description: { log } }) {
  const series = ['times', 'modes', 'counters', 'energy'];
  const profile = ['samples', 'stacks', 'names'];
  /** @type {(Tab & {shown: boolean})[]} */
  const tabs = [
    { id: '', title: 'Timeline', shows: series, open: state => new TimelineView(state), shown: !isEmpty },
    { id: 'threads', title: 'Threads', shows: ['times', 'samples'], open: threadsView, shown: running.length > 0 },
    { id: 'paths', title: 'Call paths', shows: profile, open: state => new CallPathsView(state), shown: hasSamples },
    { id: 'functions', title: 'Functions', shows: profile, open: functionsView, shown: hasSamples },
    { id: 'code', title: 'Code', shows: profile, open: state => new CodeView(state), shown: hasSamples },
    { id: 'log', title: 'Log', shows: ['annotations'], open: logView, shown: log.length > 0 },
    { id: 'details', title: 'Details', shows: [], open: detailsView, shown: true },
  ];
  return tabs.filter(tab => tab.shown);
}

/** @param {Capture} capture */
function showNotices({ isEmpty, description: { omissions } }) {
  byId('filters').hidden = byId('overview').hidden = isEmpty;
  if (isEmpty) byId('notices').append(box('notice', 'Nothing was recorded in the times and threads asked for.'));
  if (omissions.length) {
    byId('notices').append(box('notice',
      `This capture is large, so ${omissions.join('; ')}. For the detail, run gator-dump html with --from and --to.`));
  }
}

/**
 * Puts the doubts that touch a view, and the range that it shows, below that view.
 * @param {Tab} tab
 * @param {State} state
 */
function showDoubts({ shows }, { range, capture }) {
  const doubts = capture.description.doubts.filter(({ touches, from_ns: from, to_ns: to }) => (
    touches.some(kind => shows.includes(kind)) && (from ?? -Infinity) < range.to && (to ?? Infinity) > range.from));
  const line = byId('doubts');
  line.hidden = !doubts.length;
  line.textContent = doubts.map(({ text }) => text).join(' · ');
  line.title = doubts.map(doubtWithRemedy).join('\n');
}

class Page {
  /** @param {Capture} capture */
  constructor(capture) {
    const { title, doubts } = capture.description;
    this.state = new State(capture, () => this.requestUpdate());
    this.filterBar = new FilterBar(this.state);
    this.tabs = tabsFor(capture);
    this.tabButtons = this.tabs.map(tab => button(tab.title, () => this.choose(tab), { role: 'tab' }));
    /** @type {?{tab: Tab, view: View}} */
    this.current = null;
    this.isUpdateDue = false;
    this.systemIsDark = matchMedia('(prefers-color-scheme: dark)');

    document.title = byId('title').textContent = title.replace(/\/+$/, '').replace(/.*\//, '');
    byId('tabs').append(...this.tabButtons);
    // A click leaves the arrow keys to the view.
    byId('tabs').onpointerup = () => this.tabButtons.forEach(one => one.blur());
    byId('tabs').onkeydown = event => this.stepTab(event);
    if (doubts.length) {
      const badge = element('span', { className: 'badge', title: doubts.map(({ text }) => text).join('\n') },
        String(doubts.length));
      this.tabButtons.at(-1)?.append(badge);
    }
    showNotices(capture);
    byId('theme').onclick = () => this.state.set({ theme: this.isDark ? 'light' : 'dark' });
    this.systemIsDark.onchange = () => this.requestUpdate();
    addEventListener('resize', () => this.requestUpdate());
    addEventListener('keydown', event => this.takeKey(event));
  }

  get isDark() {
    const { theme } = this.state.chosen;
    return theme ? theme === 'dark' : this.systemIsDark.matches;
  }

  /** @param {Tab} tab */
  choose(tab) {
    this.state.set({ tab: tab.id, search: '' });
  }

  /** @param {KeyboardEvent} event */
  stepTab(event) {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!step || event.altKey) return;
    const next = this.tabButtons.at((this.tabButtons.findIndex(one => one === event.target) + step) % this.tabs.length);
    event.stopPropagation();
    next?.focus();
    next?.click();
  }

  /** @param {KeyboardEvent} event */
  takeKey(event) {
    const { target } = event;
    if (target instanceof HTMLInputElement || target instanceof HTMLSelectElement) {
      if (event.key === 'Escape') target.blur();
      return;
    }

    // Control with Alt is how some keyboards type a bracket.
    if (event.metaKey || event.ctrlKey !== event.altKey) return;
    const view = this.current?.view;
    const tab = this.tabs[Number(event.key) - 1];
    let action = view instanceof TimelineView ? view.actionFor(event.key) : undefined;
    if (tab) action = () => this.choose(tab);
    if (event.key === 'Escape') this.state.set({ range: null, tids: [] });
    if (event.key === '/') action = () => byId('view').querySelector('input')?.focus();
    if (!action) return;
    event.preventDefault();
    action();
  }

  requestUpdate() {
    if (!this.isUpdateDue) requestAnimationFrame(() => this.update());
    this.isUpdateDue = true;
  }

  update() {
    const tab = this.tabs.find(({ id }) => id === this.state.chosen.tab) ?? this.tabs[0];
    this.isUpdateDue = false;
    document.documentElement.dataset.theme = this.isDark ? 'dark' : 'light';
    byId('theme').textContent = this.isDark ? 'Light theme' : 'Dark theme';
    this.tabButtons.forEach((one, i) => { one.ariaSelected = String(this.tabs[i] === tab); });
    if (this.current?.tab !== tab) {
      this.current = { tab, view: tab.open(this.state) };
      byId('view').replaceChildren(...this.current.view.elements);
    }
    showDoubts(tab, this.state);
    this.filterBar.update();
    this.current.view.update();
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
