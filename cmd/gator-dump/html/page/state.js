// What is shown and chosen. It lives in the URL's fragment, so that a link reproduces the view.

/**
 * @typedef {object} Choices
 * @property {string} tab
 * @property {?TimeRange} view null for the whole capture
 * @property {?TimeRange} range
 * @property {number[]} tids none for all
 * @property {string} search
 * @property {string} function
 * @property {string} image of that function
 * @property {string} flame the call path that fills the flame graph
 * @property {string} sort
 * @property {string} theme empty to follow the system
 * @property {boolean} inverted
 * @property {boolean} perCore
 */

const TEXT_CHOICES = /** @type {const} */ (['tab', 'search', 'function', 'image', 'flame', 'sort', 'theme']);
const RANGE_CHOICES = /** @type {const} */ (['view', 'range']);
const FLAG_CHOICES = /** @type {const} */ (['inverted', 'perCore']);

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
    this.chosen = this.parse();
    this.timer = 0;
    this.storedPlace = this.place;
    this.filterKey = '';
    this.applyFilter();
    addEventListener('hashchange', () => {
      this.set(this.parse());
      this.storedPlace = this.place;
    });
  }

  /** @returns {Choices} */
  parse() {
    const fields = new URLSearchParams(location.hash.slice(1));
    /** @type {Choices} */
    const chosen = {
      tab: '', search: '', function: '', image: '', flame: '', sort: '', theme: '',
      view: null, range: null, inverted: false, perCore: false,
      tids: (fields.get('tids')?.match(/-?\d+/g) ?? []).map(Number),
    };
    for (const key of TEXT_CHOICES) chosen[key] = fields.get(key) ?? '';
    for (const key of FLAG_CHOICES) chosen[key] = fields.has(key);
    for (const key of RANGE_CHOICES) {
      const [from, to] = (fields.get(key) ?? '').split('-').map(text => Math.round(Number(text) * 1e9));
      chosen[key] = this.within(from, to);
    }
    return chosen;
  }

  /** Back and Forward step through these, and not through every zoom. */
  get place() {
    return JSON.stringify([this.chosen.tab, this.chosen.function]);
  }

  store() {
    const { chosen } = this;
    const fields = new URLSearchParams();
    for (const key of TEXT_CHOICES) if (chosen[key]) fields.set(key, chosen[key]);
    for (const key of FLAG_CHOICES) if (chosen[key]) fields.set(key, 'yes');
    for (const key of RANGE_CHOICES) {
      const range = chosen[key];
      if (range) fields.set(key, `${formatSeconds(range.from)}-${formatSeconds(range.to)}`);
    }
    if (chosen.tids.length) fields.set('tids', chosen.tids.join(' '));
    history[this.place === this.storedPlace ? 'replaceState' : 'pushState'](null, '', `#${fields}`);
    this.storedPlace = this.place;
    delete document.body.dataset.unsaved;
  }

  /** @param {Partial<Choices>} changes */
  set(changes) {
    Object.assign(this.chosen, changes);
    this.applyFilter();
    document.body.dataset.unsaved = 'yes';
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.store(), FRAGMENT_DELAY_MS);
    this.onChange();
  }

  /**
   * The part of a range that is in the capture, or null if that is none or all of it.
   * @param {number} from
   * @param {number} to
   */
  within(from, to) {
    const { whole } = this.capture;
    const range = { from: Math.max(from, whole.from), to: Math.min(to, whole.to) };
    return range.from < range.to && range.to - range.from < whole.to - whole.from ? range : null;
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

  /** @param {number} thread -1 for data that belongs to none, which no filter removes */
  hasThread(thread) {
    const { tids } = this.chosen;
    return thread < 0 || !tids.length || tids.includes(this.capture.description.threads[thread].tid);
  }

  /** @param {Lane[]} lanes */
  filter(lanes) {
    return this.chosen.tids.length ? lanes.filter(lane => this.hasThread(lane.thread)) : lanes;
  }

  /** @param {number[]} threads */
  toggleThreads(threads) {
    const tids = threads.map(thread => this.capture.description.threads[thread].tid);
    const others = this.chosen.tids.filter(tid => !tids.includes(tid));
    const wereChosen = tids.every(tid => this.chosen.tids.includes(tid));
    this.set({ tids: wereChosen ? others : [...others, ...tids] });
  }

  /** @param {number} id */
  openFunction(id) {
    const { wholeName, image } = this.capture.description.functions[id];
    this.set({ tab: 'code', function: wholeName, image });
  }

  /** @param {string} text */
  matches(text) {
    return text.toLowerCase().includes(this.chosen.search.toLowerCase());
  }

  /** @param {number} id */
  matchesFunction(id) {
    const { name, wholeName } = this.capture.description.functions[id];
    return this.matches(name) || this.matches(wholeName);
  }

  applyFilter() {
    const key = JSON.stringify([this.chosen.range, this.chosen.tids]);
    if (key !== this.filterKey) this.capture.profile.select(this.eventRange, thread => this.hasThread(thread));
    this.filterKey = key;
  }
}
