// A run of intervals that do not overlap (see lanes.h), and how it falls into columns.

/** What a lane or a span is of, as in lanes.h. `gap` is a core's, and `unknown` a thread's. */
const Source = {
  user: 0, system: 1, idle: 2, busy: 3, gap: 4, running: 5, runnable: 6, io: 7, sleeping: 8, unknown: 9, firstCounter: 10,
};
const LaneForm = { time: 0, amounts: 1, levels: 2, means: 3 };
const MEAN_SCALE = 1024;
const BEFORE_CAPTURE = -1;
const FEW_PER_COLUMN = 8;

/** @typedef {{from: number, step: number, count: number}} Columns */
/** @typedef {{exact: number, whole: number, isEstimate: boolean}} Share as in observer.h */
/** @typedef {{sum: Float64Array, held: Float64Array, low: Float64Array, high: Float64Array}} Levels */

class Lane {
  /**
   * @param {{source: number, core: number, thread: number}} owner
   * @param {number} count
   */
  constructor({ source, core, thread }, count) {
    this.source = source;
    this.core = core;
    this.thread = thread;
    this.starts = new Float64Array(count);
    this.ends = new Float64Array(count);

    /** A level's values; otherwise the sum of the amounts before each interval. */
    this.values = new Float64Array(count + 1);
  }

  /** @param {BulkReader} bulk */
  static read(bulk) {
    const owner = { source: bulk.unsigned(), core: bulk.signed(), thread: bulk.signed() };
    const form = bulk.unsigned();
    const lane = new Lane(owner, bulk.unsigned());
    const { starts, ends, values } = lane;
    for (let i = 0, time = BEFORE_CAPTURE; i < starts.length; i++) {
      starts[i] = time += bulk.unsigned();
      ends[i] = time += bulk.unsigned();
      const value = form === LaneForm.time ? time - starts[i] : bulk.signed();
      if (form === LaneForm.levels) values[i] = value;
      else if (form === LaneForm.means) values[i] = value / MEAN_SCALE;
      else values[i + 1] = values[i] + value;
    }
    return lane;
  }

  /**
   * @param {number} time
   * @param {number} i the first interval that ends at or after `time`
   */
  amountBefore(time, i = firstAtLeast(this.ends, time)) {
    const { starts, ends, values } = this;
    if (i === starts.length || time <= starts[i]) return values[i];
    return values[i] + (values[i + 1] - values[i]) * (time - starts[i]) / (ends[i] - starts[i]);
  }

  /** @param {TimeRange} range */
  amountIn({ from, to }) {
    return this.amountBefore(to) - this.amountBefore(from);
  }

  /**
   * A counter's share of a range, by the rule of amount_share() in readings.c, which cannot know
   * what the reader will select.
   * @param {TimeRange} range
   * @param {boolean} hasEnd whether what happened at the very end is inside
   * @returns {Share}
   */
  shareOf({ from, to }, hasEnd) {
    const { starts, ends, values } = this;
    const first = firstAtLeast(ends, from);
    const last = firstAtLeast(ends, hasEnd ? to + 1 : to);
    const [before, after] = [this.amountBefore(from, first), this.amountBefore(to, last)];
    const isCut = (/** @type {number} */ i) => (
      starts[i] < to && ends[i] > from && ends[i] - starts[i] > to - from && values[i + 1] !== values[i]);
    return {
      exact: after - before,
      whole: Math.round(after) - (from > 0 ? Math.round(before) : 0),
      isEstimate: isCut(first) || isCut(firstAtLeast(ends, from + 1)) || isCut(last),
    };
  }

  /**
   * Goes interval by interval where they are few, and otherwise column by column.
   * @param {Columns} columns
   * @param {Float64Array} amounts
   */
  addAmounts(columns, amounts) {
    const first = firstAtLeast(this.ends, columns.from);
    const end = firstAtLeast(this.starts, columns.from + columns.step * columns.count, first);
    if (end - first > FEW_PER_COLUMN * columns.count) this.addByColumn(columns, amounts, first);
    else this.addByInterval(columns, amounts, first, end);
  }

  /**
   * @param {Columns} columns
   * @param {Float64Array} amounts
   * @param {number} first
   * @param {number} end
   */
  addByInterval({ from, step, count }, amounts, first, end) {
    const { starts, ends, values } = this;
    for (let i = first; i < end; i++) {
      const left = (starts[i] - from) / step;
      const right = (ends[i] - from) / step;
      const amount = values[i + 1] - values[i];
      let column = Math.min(Math.max(left, 0), count - 1) | 0;
      if (left >= 0 && right <= column + 1) {
        amounts[column] += amount;
        continue;
      }
      for (; column < right && column < count; column++) {
        amounts[column] += amount * (Math.min(right, column + 1) - Math.max(left, column)) / (right - left);
      }
    }
  }

  /**
   * Costs a search for each column that has something, however many intervals there are.
   * @param {Columns} columns
   * @param {Float64Array} amounts
   * @param {number} i the first interval that reaches them
   */
  addByColumn({ from, step, count }, amounts, i) {
    const { starts, ends } = this;
    let before = this.amountBefore(from, i);
    for (let column = 0; i < starts.length; column++) {
      column = Math.max(column, Math.floor((starts[i] - from) / step));
      if (column >= count) break;
      const end = from + (column + 1) * step;
      let reach = 1;
      while (i + reach < ends.length && ends[i + reach] < end) reach *= 2;
      i = firstAtLeast(ends, end, i, Math.min(i + reach, ends.length));
      const after = this.amountBefore(end, i);
      amounts[column] += after - before;
      before = after;
    }
  }

  /**
   * @param {Columns} columns
   * @param {Levels} levels
   */
  addLevels({ from, step, count }, { sum, held, low, high }) {
    const { starts, ends, values } = this;
    for (let i = firstAtLeast(ends, from); i < ends.length && starts[i] <= from + step * count; i++) {
      const start = (starts[i] - from) / step;
      const end = (ends[i] - from) / step;
      const isInstant = start === end;
      let column = Math.min(Math.max(Math.floor(start), 0), count - 1);
      for (const last = isInstant ? column + 1 : Math.min(end, count); column < last; column++) {
        const share = isInstant ? 1e-12 : Math.min(end, column + 1) - Math.max(start, column);
        if (share <= 0) continue;
        low[column] = held[column] ? Math.min(low[column], values[i]) : values[i];
        high[column] = held[column] ? Math.max(high[column], values[i]) : values[i];
        sum[column] += values[i] * share;
        held[column] += share;
      }
    }
  }
}

/**
 * The lanes' amounts in each column, for each nanosecond.
 * @param {Lane[]} lanes
 * @param {Columns} columns
 */
function ratesOf(lanes, columns, factor = 1) {
  const rates = new Float64Array(columns.count);
  for (const lane of lanes) lane.addAmounts(columns, rates);
  for (let i = 0; i < rates.length; i++) rates[i] *= factor / columns.step;
  return rates;
}

/**
 * A level in each column as its display says, or NaN where it has no value.
 * @param {Lane[]} lanes
 * @param {Columns} columns
 * @param {string} display
 * @param {number} factor
 */
function levelsOf(lanes, columns, display, factor) {
  const [sum, held, low, high] = [0, 1, 2, 3].map(() => new Float64Array(columns.count));
  for (const lane of lanes) lane.addLevels(columns, { sum, held, low, high });
  const extreme = display === 'maximum' ? high : display === 'minimum' ? low : null;
  return sum.map((total, i) => (held[i] ? factor * (extreme ? extreme[i] : total / held[i]) : NaN));
}

/**
 * @param {Lane[]} lanes
 * @param {TimeRange} range
 */
function amountOf(lanes, range) {
  return lanes.reduce((sum, lane) => sum + lane.amountIn(range), 0);
}

/**
 * @param {TimeRange} range
 * @param {number} count
 * @returns {Columns}
 */
function columnsOver({ from, to }, count) {
  return { from, step: Math.max(to - from, 1) / count, count };
}

/** @param {TimeRange} range */
function lengthOf({ from, to }) {
  return to - from;
}
