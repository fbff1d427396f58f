// One thread's runs and waits, end to end (see lives.h).

/**
 * @typedef {object} SpanKind
 * @property {number} source
 * @property {number} core
 * @property {boolean} isSwitch
 * @property {boolean} isCut
 * @property {number} waker counts from 1
 * @property {number} tally among the stacks' times, or -1
 */

/** @type {SpanKind} of the time in which a life has nothing to tell */
const NO_KIND = { source: -1, core: -1, isSwitch: false, isCut: false, waker: 0, tally: -1 };

const SHORT_STRIDE = 32;

/** @param {number} source */
function isRunning(source) {
  return source >= 0 && source <= Source.running;
}

/** A whole run, whatever its modes, or one stretch of a wait. */
class Span {
  /**
   * @param {Life} life
   * @param {number} index of any of its parts
   */
  constructor(life, index) {
    this.life = life;
    this.thread = life.thread;
    this.first = this.last = index;
    while (life.continuesRun(this.first)) this.first--;
    while (life.continuesRun(this.last + 1)) this.last++;
    this.kind = life.kindAt(this.first);
    this.source = isRunning(this.kind.source) ? Source.running : this.kind.source;
    this.from = life.times[this.first];
    this.to = life.times[this.last + 1];
  }

  get isRun() {
    return this.source === Source.running;
  }

  /** Whether it is known to have begun earlier, or not known to have ended. The page's end may cut a run too. */
  get isCut() {
    return this.isRun ? !this.kind.isSwitch || this.next?.source === Source.unknown : this.kind.isCut;
  }

  /** These two are null unless something is known of the moment just before, or just after. */
  get previous() {
    return this.life.span(this.first - 1);
  }

  get next() {
    return this.life.span(this.last + 1);
  }

  /**
   * The wake-up that led to a run, or that is part of a wait.
   * @returns {?{waker: number, time: number}}
   */
  get wakeup() {
    const wait = this.isRun ? this.previous : this;
    if (!wait?.kind.waker) return null;
    return { waker: wait.kind.waker - 1, time: wait.source === Source.runnable ? wait.from : wait.to };
  }
}

class Life {
  /** @param {BulkReader} bulk */
  constructor(bulk) {
    this.thread = bulk.unsigned();
    this.kinds = [NO_KIND, ...bulk.list(() => ({
      source: bulk.unsigned(), core: bulk.signed(), isSwitch: bulk.unsigned() > 0, isCut: bulk.unsigned() > 0,
      waker: bulk.unsigned(), tally: bulk.signed(),
    }))];
    this.numbers = bulk.fill(new Uint32Array(bulk.unsigned()));

    /** Span `i` lasts from this time to the next. */
    this.times = new Float64Array(this.numbers.length + 1);
    bulk.fillSums(this.times.subarray(1));
  }

  /** Its spans again, sorted by source and core, for drawing and adding up. */
  makeLanes() {
    const { kinds, numbers, times, thread } = this;
    const groups = [...groupBy(kinds.keys(), number => `${kinds[number].source} ${kinds[number].core}`).values()];
    const laneOfKind = new Uint32Array(kinds.length);
    groups.forEach((group, lane) => group.forEach(number => { laneOfKind[number] = lane; }));
    const counts = new Uint32Array(groups.length);
    for (let i = 0; i < numbers.length; i++) counts[laneOfKind[numbers[i]]]++;
    const lanes = groups.map(([number], lane) => new Lane({ ...kinds[number], thread }, counts[lane]));
    counts.fill(0);
    for (let i = 0; i < numbers.length; i++) {
      const lane = laneOfKind[numbers[i]];
      const { starts, ends, values } = lanes[lane];
      const place = counts[lane]++;
      starts[place] = times[i];
      ends[place] = times[i + 1];
      values[place + 1] = values[place] + times[i + 1] - times[i];
    }
    return lanes.filter(({ source }) => source !== NO_KIND.source && source !== Source.running);
  }

  /** @param {number} index */
  kindAt(index) {
    return this.kinds[this.numbers[index] ?? 0];
  }

  /** @param {number} index */
  continuesRun(index) {
    const [before, kind] = [this.kindAt(index - 1), this.kindAt(index)];
    return isRunning(kind.source) && !kind.isSwitch && isRunning(before.source) && before.core === kind.core;
  }

  /**
   * @param {number} index
   * @returns {?Span}
   */
  span(index) {
    return this.kindAt(index) === NO_KIND ? null : new Span(this, index);
  }

  /** @param {number} time */
  spanAt(time) {
    return this.span(firstAtLeast(this.times, Math.floor(time) + 1) - 1);
  }

  /**
   * The first and the end of the indexes of the spans that are in a range, for however short a time.
   * @param {TimeRange} range
   */
  indexesIn({ from, to }) {
    const first = firstAtLeast(this.times, from);
    const end = Math.min(firstAtLeast(this.times, to), this.numbers.length);
    return [this.times[first] === from ? first : Math.max(first - 1, 0), end];
  }

  /**
   * The first run that starts between two times; or, backwards, the last that ends between them.
   * @param {number} from
   * @param {number} to
   * @param {1 | -1} direction
   * @param {number} [core] the only one that counts
   */
  runIn(from, to, direction, core) {
    const { times, kinds, numbers } = this;
    const isForwards = direction > 0;
    const start = isForwards ? firstAtLeast(times, from) : firstAtLeast(times, Math.floor(to) + 1) - 2;
    for (let i = start; i >= 0 && i < numbers.length && times[i] <= to && times[i + 1] >= from; i += direction) {
      const kind = kinds[numbers[i]];
      if (!isRunning(kind.source) || (core ?? kind.core) !== kind.core || times[i] === times[i + 1]) continue;
      if (!this.continuesRun(isForwards ? i : i + 1)) return this.span(i);
    }
    return null;
  }

  /**
   * When the thread took or left a core, on each side of a time.
   * @param {number} time
   */
  switchesAround(time) {
    const span = this.spanAt(time);
    if (span?.isRun) return [span.from, span.to];
    return [this.runIn(0, time, -1)?.to ?? -Infinity, this.runIn(time, Infinity, 1)?.from ?? Infinity];
  }

  /**
   * How much of a span is in a range that it reaches.
   * @param {number} index
   * @param {TimeRange} range
   */
  lengthIn(index, { from, to }) {
    return Math.min(this.times[index + 1], to) - Math.max(this.times[index], from);
  }

  /**
   * The index of the first such span from `first` on, or else `end`.
   * @param {number} length
   * @param {number} first
   * @param {number} end
   */
  nextLongerThan(length, first, end) {
    const { times } = this;
    let i = first;

    // Spans that are no longer than that together can be passed over together.
    while (i < end && times[i + 1] - times[i] <= length) {
      i += times[i + SHORT_STRIDE] - times[i] <= length ? SHORT_STRIDE : 1;
    }
    return Math.min(i, end);
  }

  /** @param {TimeRange} range */
  switchesIn({ from, to }) {
    const { numbers, times } = this;
    const counts = Uint8Array.from(this.kinds, kind => Number(kind.isSwitch));
    const end = Math.min(firstAtLeast(times, to), numbers.length);
    let sum = 0;
    for (let i = firstAtLeast(times, from); i < end; i++) sum += counts[numbers[i]];
    return sum;
  }

  /** @param {TimeRange} range */
  timesByKind(range) {
    const sums = new Float64Array(this.kinds.length);
    const [first, end] = this.indexesIn(range);
    for (let i = first; i < end; i++) sums[this.numbers[i]] += this.lengthIn(i, range);
    return sums;
  }
}
