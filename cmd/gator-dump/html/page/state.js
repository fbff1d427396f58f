// The one state that every view is drawn from. It lives in the URL's fragment, so that a link
// reproduces the view.

/** @typedef {Span | Story} Stretch a story stands in for its span where the page has no lives */

/** Browsers limit how often the history may be rewritten. */
const FRAGMENT_DELAY_MS = 150;

class State {
  /**
   * @param {Capture} capture
   * @param {() => void} onChange
   */
  constructor(capture, onChange) {
    this.capture = capture;
    this.onChange = onChange;
    this.timer = 0;
    /** @type {Map<Measure, Profile>} */
    this.profiles = new Map();
    /** @type {string[]} what a link asked for that the page does not have */
    this.complaints = [];
    /** The choices came from the address, and the view has yet to be scrolled as they say. */
    this.isRestoring = true;
    this.chosen = parseChoices(location.hash);
    this.dropUnknown();
    addEventListener('hashchange', () => {
      this.isRestoring = true;
      this.set(parseChoices(location.hash));
      this.dropUnknown();
    });
  }

  dropUnknown() {
    const { chosen, capture: { whole, description: { threads, measures, log } } } = this;
    const isKnown = (/** @type {number} */ tid) => threads.some(thread => thread.tid === tid && thread.name);
    const lacks = chosen.tids.filter(tid => !isKnown(tid)).map(tid => `thread ${tid}`);
    const { range, view } = chosen;
    if (range && !(range.from < Math.min(range.to, whole.to) && range.to > whole.from)) lacks.push('such range');
    chosen.tids = chosen.tids.filter(isKnown);
    chosen.range = range && this.within(range.from, range.to);
    chosen.view = view && this.within(view.from, view.to);
    if (chosen.measure && !measures.some(({ name }) => name === chosen.measure)) lacks.push(`measure ${chosen.measure}`);
    if (chosen.span && !this.span) lacks.push(`such run or wait of thread ${chosen.span}`);
    if (chosen.marker && !log[Number(chosen.marker)]) lacks.push('such annotation');
    this.complaints = lacks.map(lack => `This page has no ${lack}, so that part of the link is ignored.`);
  }

  /** @param {'replaceState' | 'pushState'} how */
  store(how) {
    clearTimeout(this.timer);
    history[how](null, '', formatChoices(this.chosen));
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
    const before = formatChoices(this.chosen);
    if (document.body.dataset.unsaved) this.store('replaceState');
    this.complaints = [];
    this.set(changes);
    const hasChanged = formatChoices(this.chosen) !== before;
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

  /** @param {number} thread -1 for data that belongs to none, which no filter removes */
  hasThread(thread) {
    const { tids } = this.chosen;
    return thread < 0 || !tids.length || tids.includes(this.capture.description.threads[thread].tid);
  }

  /** @param {number} leader */
  hasProcess(leader) {
    const { threads } = this.capture.description;
    return this.hasThread(leader) || threads.some((thread, i) => thread.leader === leader && this.hasThread(i));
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

  /** @param {number[]} threads */
  toggleThreads(threads) {
    const tids = threads.map(thread => this.capture.description.threads[thread].tid);
    const others = this.chosen.tids.filter(tid => !tids.includes(tid));
    const wereChosen = tids.every(tid => this.chosen.tids.includes(tid));
    this.go({ tids: wereChosen ? others : [...others, ...tids] });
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
