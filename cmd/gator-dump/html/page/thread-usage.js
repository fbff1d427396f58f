// How a thread spent a range: the figures of usage.h, which cannot know what the reader will select.

/** @typedef {{switches: number, median: number, p99: number, worst: number}} Turns NaN where there is none */

/** As in durations.h, lengths that agree in their first eight bits are counted as the longest of them. */
class Durations {
  constructor() {
    this.length = new Float64Array(1);
    this.words = new Uint32Array(this.length.buffer);
    this.counts = new Uint32Array(64 << 7);
    this.longest = new Float64Array(this.counts.length);
    /** @type {number[]} */
    this.classes = [];
    this.count = 0;
  }

  /** @param {number} ns */
  add(ns) {
    // The upper word of a number has its exponent and its first bits. Every browser is little-endian.
    this.length[0] = ns;
    const key = ns < 1 ? 0 : (this.words[1] >>> 13) - (1022 << 7);
    if (!this.counts[key]++) this.classes.push(key);
    if (ns > this.longest[key]) this.longest[key] = ns;
    this.count++;
  }

  /**
   * Takes each interval's length within the range.
   * @param {Lane} lane
   * @param {TimeRange} range
   */
  addLane({ starts, ends }, { from, to }) {
    const end = firstAtLeast(starts, to);
    for (let i = firstAtLeast(ends, from); i < end; i++) {
      if (ends[i] > from || starts[i] === from) this.add(Math.min(ends[i], to) - Math.max(starts[i], from));
    }
  }

  /**
   * For each share, the shortest that so many do not exceed. It leaves the set empty.
   * @param {number[]} percents
   */
  take(...percents) {
    const { counts, longest, classes, count } = this;
    classes.sort((a, b) => a - b);
    const found = percents.map(percent => {
      let passed = 0;
      return longest[classes.find(key => 100 * (passed += counts[key]) >= percent * count) ?? -1] ?? NaN;
    });
    for (const key of classes.splice(0)) counts[key] = longest[key] = 0;
    this.count = 0;
    return found;
  }
}

/**
 * How often a thread got a core, and how long it had waited for one.
 * @param {Capture} capture
 * @param {number} thread
 * @param {TimeRange} range
 * @param {Durations} waits to work in
 * @returns {Turns}
 */
function countTurns(capture, thread, range, waits) {
  const switches = capture.livesOf([thread]).reduce((sum, life) => sum + life.switchesIn(range), 0);
  for (const lane of capture.schedules[thread].runnable) waits.addLane(lane, range);
  const [median, p99, worst] = waits.take(50, 99, 100);
  return { switches, median, p99, worst: worst || 0 };
}
