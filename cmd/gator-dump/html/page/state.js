// The one state that every view is drawn from. It lives in the URL's fragment, so that a link
// reproduces the view.

/** @typedef {Span | Story} Stretch a story stands in for its span where the page has no lives */

/** Browsers limit how often the history may be rewritten. */
const FRAGMENT_DELAY_MS = 150;

class State {
  /**
   * @param {Capture} capture
   * @param {string[]} tabs
   * @param {() => void} onChange
   */
  constructor(capture, tabs, onChange) {
    this.capture = capture;
    this.tabs = tabs;
    this.firstTab = tabs.includes('compare') ? 'compare' : tabs[0];
    this.onChange = onChange;
    this.timer = 0;
    /** @type {Map<Measure, Profile>} */
    this.profiles = new Map();
    /** @type {string[]} what a link asked for that the page does not have */
    this.complaints = [];
    /** The choices came from the address, and the view has yet to be scrolled as they say. */
    this.isRestoring = true;
    /** @type {{tids: number[], threads: Set<number>, leaders: Set<number>}} */
    this.resolved = { tids: [], threads: new Set(), leaders: new Set() };
    this.chosen = parseChoices(location.hash);
    this.dropUnknown();
    addEventListener('hashchange', () => {
      const linked = parseChoices(location.hash);
      this.isRestoring = true;
      this.set({ ...linked, theme: this.chosen.theme || linked.theme });
      this.dropUnknown();
    });
  }

  dropUnknown() {
    const { chosen, capture: { whole, description: { threads, measures, log } } } = this;
    const known = new Set(threads.filter(thread => !thread.isLeftOut).map(thread => thread.tid));
    const lacks = chosen.tids.filter(tid => !known.has(tid))
      .map(tid => (Number.isNaN(tid) ? 'such thread' : `thread ${tid}`));
    chosen.tids = chosen.tids.filter(tid => known.has(tid));
    for (const key of RANGE_CHOICES) {
      const range = chosen[key];
      if (range && !(range.from < Math.min(range.to, whole.to) && range.to > whole.from)) lacks.push('such range');
      chosen[key] = range && this.within(range.from, range.to);
    }
    if (chosen.tab && !this.tabs.includes(chosen.tab)) lacks.push(`view ${chosen.tab}`);
    if (!this.tabs.includes(chosen.tab)) chosen.tab = this.firstTab;
    if (chosen.measure && !measures.some(({ name }) => name === chosen.measure)) lacks.push(`measure ${chosen.measure}`);
    if (chosen.span && !this.span) lacks.push(`such run or wait of thread ${chosen.span}`);
    if (chosen.marker && !log[Number(chosen.marker)]) lacks.push('such annotation');
    this.complaints = [...new Set(lacks)].map(lack => `This page has no ${lack}, so that part of the link is ignored.`);
  }

  get address() {
    return formatChoices({ ...this.chosen, tab: this.chosen.tab === this.firstTab ? '' : this.chosen.tab });
  }

  /** @param {'replaceState' | 'pushState'} how */
  store(how) {
    clearTimeout(this.timer);
    history[how](null, '', this.address);
    delete document.body.dataset.unsaved;
  }

  /**
   * For what the screen shows already.
   * @param {Partial<Choices>} changes
   */
  note(changes) {
    Object.assign(this.chosen, 'range' in changes ? { span: '' } : {}, changes);
    document.body.dataset.unsaved = 'yes';
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.store('replaceState'), FRAGMENT_DELAY_MS);
  }

  /**
   * For a change that Back does not undo, such as a zoom or a step through a list.
   * @param {Partial<Choices>} changes
   */
  set(changes) {
    this.note(changes);
    this.onChange();
  }

  /**
   * For a change that Back undoes. Returns whether it changed anything.
   * @param {Partial<Choices>} changes
   */
  go(changes) {
    const before = this.address;
    if (document.body.dataset.unsaved) this.store('replaceState');
    this.complaints = [];
    this.set(changes);
    const hasChanged = this.address !== before;
    if (hasChanged) this.store('pushState');
    return hasChanged;
  }

  /**
   * The changes that lead to a view, without what belonged to the last one.
   * @param {string} tab
   * @returns {Partial<Choices>}
   */
  towards(tab) {
    return tab === this.chosen.tab ? {} : { tab, search: '', sort: '', scroll: [] };
  }

  /**
   * @param {string} tab
   * @param {number} id
   * @returns {Partial<Choices>}
   */
  towardsFunction(tab, id) {
    const { wholeName, image } = this.capture.description.functions[id];
    return { ...this.towards(tab), function: wholeName, image };
  }

  /**
   * The part of a range that is in the capture, or null if that is none or all of it.
   * @param {number} from
   * @param {number} to
   */
  within(from, to) {
    const { whole } = this.capture;
    const range = { from: Math.max(from, whole.from), to: Math.min(to, whole.to) };
    return range.from < range.to && lengthOf(range) < lengthOf(whole) ? range : null;
  }

  get view() {
    return this.chosen.view ?? this.capture.whole;
  }

  get range() {
    return this.chosen.range ?? this.capture.whole;
  }

  /** The range for picking out events, which may be at the capture's very ends. */
  get eventRange() {
    const { range, capture: { whole } } = this;
    return { from: range.from > whole.from ? range.from : 0, to: range.to < whole.to ? range.to : Infinity };
  }

  get filterKey() {
    return JSON.stringify([this.chosen.range, this.chosen.tids, this.chosen.withIdle]);
  }

  /** @returns {?Stretch} the run or wait that is chosen */
  get span() {
    const { chosen, range, capture: { lives, description: { threads, stories } } } = this;
    if (!chosen.span) return null;
    const isOwn = (/** @type {{thread: number}} */ { thread }) => String(threads[thread].tid) === chosen.span;
    return [...lives.filter(isOwn).map(life => life.spanAt(range.from)), ...stories.filter(isOwn)]
      .find(span => span?.from === range.from && span.to === range.to) ?? null;
  }

  /** @returns {LogEntry | undefined} */
  get marker() {
    return this.chosen.marker ? this.capture.description.log[Number(this.chosen.marker)] : undefined;
  }

  get measure() {
    const { measures, measure } = this.capture.description;
    return bestOf(measures, ({ name }) => [measure, this.chosen.measure].lastIndexOf(name)) ?? measures[0];
  }

  /** Of the chosen measure, as the filter leaves it. */
  get profile() {
    const { measure, filterKey } = this;
    const profile = this.profiles.get(measure) ?? new Profile(this.capture, measure);
    this.profiles.set(measure, profile);
    if (profile.selectedFor !== filterKey) {
      profile.select(this.eventRange, thread => (measure.isTime ? this.hasWaitsOf(thread) : this.hasThread(thread)));
    }
    profile.selectedFor = filterKey;
    return profile;
  }

  /** The threads that the filter names, and their processes' leaders. */
  get named() {
    const { chosen: { tids }, capture: { description: { threads } } } = this;
    if (this.resolved.tids === tids) return this.resolved;
    const wanted = new Set(tids);
    const found = [...threads.keys()].filter(thread => wanted.has(threads[thread].tid));
    return this.resolved = { tids, threads: new Set(found), leaders: new Set(found.map(thread => threads[thread].leader)) };
  }

  /** @param {number} thread -1 for data that belongs to none, which no filter removes */
  hasThread(thread) {
    return thread < 0 || !this.chosen.tids.length || this.named.threads.has(thread);
  }

  /** @param {number} leader */
  hasProcess(leader) {
    return this.hasThread(leader) || this.named.leaders.has(leader);
  }

  /**
   * Threads that sit idle would hide every wait that matters, so they count only when asked for.
   * @param {number} thread
   */
  hasWaitsOf(thread) {
    const { tids, withIdle } = this.chosen;
    return tids.length ? this.hasThread(thread) : withIdle || !this.capture.description.threads[thread].isIdler;
  }

  /**
   * @template {{thread: number}} T
   * @param {T[]} items
   */
  filter(items) {
    return this.chosen.tids.length ? items.filter(item => this.hasThread(item.thread)) : items;
  }

  /** Those of the chosen threads, without the idle one. */
  get workingLives() {
    return this.filter(this.capture.lives).filter(life => life.thread !== IDLE_THREAD);
  }

  /** @param {number[]} threads */
  toggleThreads(threads) {
    const tids = new Set(threads.map(thread => this.capture.description.threads[thread].tid));
    const others = this.chosen.tids.filter(tid => !tids.has(tid));
    this.go({ tids: threads.every(thread => this.named.threads.has(thread)) ? others : [...others, ...tids] });
  }

  /**
   * @param {string} key
   * @param {boolean} unlessToggled
   */
  isOpen(key, unlessToggled) {
    return this.chosen.open.includes(key) || (unlessToggled && !this.chosen.closed.includes(key));
  }

  /**
   * @param {string} key
   * @param {boolean} isOpen
   */
  setOpen(key, isOpen) {
    const [open, closed] = [this.chosen.open, this.chosen.closed].map(keys => keys.filter(other => other !== key));
    (isOpen ? open : closed).push(key);
    this.set({ open, closed });
  }

  /** @param {(string | null)[]} texts */
  matches(...texts) {
    const search = this.chosen.search.trim().toLowerCase();
    return texts.some(text => text?.toLowerCase().includes(search));
  }

  /** @param {{name: string, wholeName: string, image: ?string}} described */
  matchesFunction({ name, wholeName, image }) {
    return this.matches(name, wholeName, image);
  }
}
