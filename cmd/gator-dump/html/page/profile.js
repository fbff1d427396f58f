// The samples (see samples.h), and their sums for a range and a choice of threads.

/**
 * @typedef {object} CallPath
 * @property {number} thread
 * @property {number[]} functions the leaf is first
 * @property {number[]} inlining of each of those
 * @property {number} samples
 */

/** @typedef {{frame: number, path: CallPath}} Tally one thread's stack of addresses */

/** How the frames that are counted together came about. These are bits. */
const Inlining = { never: 1, always: 2, partly: 3 };

class Profile {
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
    for (let frame = 1; frame < this.parents.length; frame++) {
      this.parents[frame] = frame - bulk.unsigned();
      this.framePositions[frame] = bulk.unsigned();
    }

    /** @type {CallPath[]} far fewer than the tallies, which differ by address */
    this.paths = [];
    this.tallies = this.readTallies(bulk);
    this.times = new Float64Array(bulk.unsigned());
    this.sampleTallies = new Uint32Array(this.times.length);
    this.weights = new Uint32Array(this.times.length);
    for (let i = 0, time = 0; i < this.times.length; i++) {
      this.times[i] = time += bulk.unsigned() * 1000;
      this.sampleTallies[i] = bulk.unsigned();
      this.weights[i] = description.stride > 1 ? bulk.unsigned() : 1;
    }

    /** The samples that the filter leaves, by tally. */
    this.counts = new Uint32Array(this.tallies.length);
    /** @type {CallPath[]} those that have any */
    this.selected = [];
    this.samples = 0;
  }

  /** Gives one number to all the frames that are reached through the same functions. */
  numberPaths() {
    const numbers = new Uint32Array(this.parents.length);
    /** @type {Map<number, number>} */
    const known = new Map();
    for (let frame = 1; frame < numbers.length; frame++) {
      numbers[frame] = this.positions[this.framePositions[frame]].reduceRight((caller, id, level, ids) => {
        const key = 2 * (caller * this.description.functions.length + id) + Number(level + 1 < ids.length);
        return known.get(key) ?? known.set(key, known.size + 1).size;
      }, numbers[this.parents[frame]]);
    }
    return numbers;
  }

  /**
   * @param {BulkReader} bulk
   * @returns {Tally[]}
   */
  readTallies(bulk) {
    const numbers = this.numberPaths();
    /** @type {Map<number, CallPath>} */
    const paths = new Map();
    const tallies = bulk.list(() => {
      const [thread, frame] = [bulk.unsigned(), bulk.unsigned()];
      const key = numbers[frame] * this.description.threads.length + thread;
      const path = paths.get(key) ?? this.pathFrom(frame, thread);
      paths.set(key, path);
      return { frame, path };
    });
    this.paths = [...paths.values()];
    return tallies;
  }

  /**
   * @param {number} leaf
   * @param {number} thread
   * @returns {CallPath}
   */
  pathFrom(leaf, thread) {
    const functions = [];
    const inlining = [];
    for (let frame = leaf; frame; frame = this.parents[frame]) {
      for (const id of this.positions[this.framePositions[frame]]) {
        functions.push(id);
        inlining.push(Inlining.always);
      }
      inlining[inlining.length - 1] = Inlining.never;
    }
    return { thread, functions, inlining, samples: 0 };
  }

  /**
   * @param {TimeRange} range
   * @param {(thread: number) => boolean} hasThread
   */
  select({ from, to }, hasThread) {
    const { counts, sampleTallies, weights } = this;
    const end = firstAtLeast(this.times, to);
    const isChosen = this.description.threads.map((_, thread) => hasThread(thread));
    counts.fill(0);
    for (let i = firstAtLeast(this.times, from); i < end; i++) counts[sampleTallies[i]] += weights[i];
    for (const path of this.paths) path.samples = 0;
    this.tallies.forEach(({ path }, i) => {
      if (isChosen[path.thread]) path.samples += counts[i];
      else counts[i] = 0;
    });
    this.selected = this.paths.filter(path => path.samples);
    this.samples = samplesOf(this.selected);
  }

  /** Most self samples first. */
  countFunctions() {
    const rows = this.description.functions.map(
      ({ name, image }, id) => ({ name, image, id, inlining: 0, self: 0, total: 0, last: -1 }));
    this.selected.forEach(({ functions, inlining, samples }, stack) => {
      for (let depth = 0; depth < functions.length; depth++) {
        const row = rows[functions[depth]];
        addHit(row, stack, samples, depth === 0);
        row.inlining |= inlining[depth];
      }
    });
    return rows.filter(row => row.total).sort((a, b) => b.self - a.self || b.total - a.total);
  }

  /** @param {Listing} listing */
  countCode(listing) {
    const { parents, framePositions, counts } = this;
    const sites = new Int32Array(this.positions.length).fill(-1);
    const lines = listing.lines.map(noHits);
    const instructions = listing.instructions.map(noHits);
    for (const [position, instruction] of listing.sites) sites[position] = instruction;
    this.tallies.forEach(({ frame: leaf, path }, stack) => {
      for (let frame = counts[stack] ? leaf : 0; frame; frame = parents[frame]) {
        const instruction = sites[framePositions[frame]];
        if (instruction < 0) continue;
        const line = listing.instructions[instruction][2];
        const isSelf = frame === leaf && path.functions[0] === listing.function;
        addHit(instructions[instruction], stack, counts[stack], isSelf);
        if (line >= 0) addHit(lines[line], stack, counts[stack], isSelf);
      }
    });
    return { lines, instructions };
  }
}

/** @param {CallPath[]} paths */
function samplesOf(paths) {
  let sum = 0;
  for (let i = 0; i < paths.length; i++) sum += paths[i].samples;
  return sum;
}

/** @typedef {{self: number, total: number, last: number}} Hits `last` is the stack that was counted last */

/** @returns {Hits} */
function noHits() {
  return { self: 0, total: 0, last: -1 };
}

/**
 * Recursion counts once in the total.
 * @param {Hits} hits
 * @param {number} stack
 * @param {number} samples
 * @param {boolean} isSelf
 */
function addHit(hits, stack, samples, isSelf) {
  if (isSelf) hits.self += samples;
  if (hits.last !== stack) hits.total += samples;
  hits.last = stack;
}
