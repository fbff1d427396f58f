// The table of frames, and the samples and times that are laid to its stacks (see profiles.h).

/** @typedef {{threads: Uint32Array, frames: Uint32Array}} Tallies each is one thread's stack of addresses */

/** How the frames that are counted together came about. These are bits. */
const Inlining = { never: 1, always: 2, partly: 3 };

/**
 * @param {BulkReader} bulk
 * @returns {Tallies}
 */
function readTallies(bulk) {
  const threads = new Uint32Array(bulk.unsigned());
  const frames = new Uint32Array(threads.length);
  for (let i = 0, frame = 0; i < threads.length; i++) {
    threads[i] = bulk.unsigned();
    frames[i] = frame += bulk.signed();
  }
  return { threads, frames };
}

/** The samples of one measure, in order of time (see samples.h). */
class Samples {
  /**
   * @param {BulkReader} bulk
   * @param {Tallies} tallies
   */
  constructor(bulk, tallies) {
    this.tallies = tallies;
    this.times = bulk.fillSums(new Float64Array(bulk.unsigned()), bulk.unsigned());
    this.numbers = bulk.fill(new Uint32Array(this.times.length));

    /** Empty if each weighs 1. */
    this.weights = bulk.fill(new Float64Array(bulk.unsigned()));
    this.sums = new Float64Array(tallies.threads.length);
    this.summed = '';
  }

  /**
   * By tally. The result lasts until another range is asked for.
   * @param {TimeRange} range
   */
  weightsIn({ from, to }) {
    const { numbers, weights, sums } = this;
    const [first, end] = [firstAtLeast(this.times, from), firstAtLeast(this.times, to)];
    if (this.summed === `${first} ${end}`) return sums;
    this.summed = `${first} ${end}`;
    sums.fill(0);
    if (weights.length) for (let i = first; i < end; i++) sums[numbers[i]] += weights[i];
    else for (let i = first; i < end; i++) sums[numbers[i]]++;
    return sums;
  }
}

class Stacks {
  /**
   * @param {BulkReader} bulk
   * @param {Description} description
   */
  constructor(bulk, description) {
    this.description = description;

    /** The functions at each position in the code, innermost first. */
    this.positions = bulk.list(() => bulk.list(() => bulk.unsigned()));
    this.parents = new Uint32Array(bulk.unsigned() + 1);
    this.framePositions = new Uint32Array(this.parents.length);
    bulk.fill(this.parents.subarray(1));
    bulk.fill(this.framePositions.subarray(1));
    for (let frame = 1; frame < this.parents.length; frame++) this.parents[frame] = frame - this.parents[frame];

    /** Those of the runs and waits. */
    this.times = readTallies(bulk);

    /** Whose own each of those is. */
    this.places = Array.from(this.times.threads, () => ({ frame: bulk.unsigned(), function: bulk.unsigned() }));
    this.samples = bulk.list(() => readTallies(bulk)).map(tallies => new Samples(bulk, tallies));

    /** @type {?Uint32Array} */
    this.numbers = null;
  }

  /** One number for all the frames that are reached through the same functions. The timeline has no need of it. */
  get pathNumbers() {
    if (this.numbers) return this.numbers;
    const numbers = new Uint32Array(this.parents.length);
    /** @type {Map<number, number>} */
    const known = new Map();
    for (let frame = 1; frame < numbers.length; frame++) {
      const ids = this.positions[this.framePositions[frame]];
      numbers[frame] = numbers[this.parents[frame]];
      for (let level = ids.length - 1; level >= 0; level--) {
        const key = 2 * (numbers[frame] * this.description.functions.length + ids[level]) + Number(level + 1 < ids.length);
        numbers[frame] = known.get(key) ?? known.set(key, known.size + 1).size;
      }
    }
    return this.numbers = numbers;
  }

  /**
   * The functions of a stack, the leaf first, and how each was called.
   * @param {number} leaf
   */
  functionsOf(leaf) {
    const functions = [];
    const inlining = [];
    for (let frame = leaf; frame; frame = this.parents[frame]) {
      for (const id of this.positions[this.framePositions[frame]]) {
        functions.push(id);
        inlining.push(Inlining.always);
      }
      inlining[inlining.length - 1] = Inlining.never;
    }
    return { functions, inlining };
  }
}
