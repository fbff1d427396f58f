// One measure's weights, added up by call path for a range and a choice of threads.

/**
 * @typedef {object} CallPath
 * @property {number} index among its profile's
 * @property {number} thread
 * @property {number[]} functions the leaf is first
 * @property {number[]} inlining of each of those
 * @property {number} own the function that has its weight as self: a sample's leaf, or a wait's place
 * @property {number} weight
 */

/** @typedef {{id: number, name: string, image: string, inlining: number} & Hits} FunctionCount */

class Profile {
  /**
   * @param {Capture} capture
   * @param {Measure} measure
   */
  constructor(capture, measure) {
    const { stacks } = capture;
    this.capture = capture;
    this.measure = measure;
    /** @type {Samples | undefined} */
    this.samples = stacks.samples[measure.samples];

    /** The tallies of time come first, and then the samples'. */
    this.firstSampled = measure.isTime ? stacks.times.threads.length : 0;
    this.weights = new Float64Array(this.firstSampled + (this.samples?.tallies.threads.length ?? 0));
    this.frames = new Uint32Array(this.weights.length);
    this.threads = new Uint32Array(this.weights.length);
    if (measure.isTime) this.addTallies(stacks.times, 0);
    if (this.samples) this.addTallies(this.samples.tallies, this.firstSampled);

    /** @type {CallPath[]} far fewer than the tallies, which differ by address */
    this.paths = [];
    this.pathOfTally = this.findPaths();

    /** @type {CallPath[]} those that the filter leaves any weight */
    this.selected = [];
    this.total = 0;
    this.selectedFor = '';
  }

  /**
   * @param {Tallies} tallies
   * @param {number} first
   */
  addTallies({ threads, frames }, first) {
    this.threads.set(threads, first);
    this.frames.set(frames, first);
  }

  findPaths() {
    const { stacks, description } = this.capture;
    const { pathNumbers } = stacks;
    /** @type {Map<number, number>} */
    const known = new Map();
    return this.frames.map((frame, tally) => {
      const thread = this.threads[tally];
      const key = pathNumbers[frame] * description.threads.length + thread;
      const index = known.get(key) ?? this.paths.length;
      if (index < this.paths.length) return index;
      const { functions, inlining } = stacks.functionsOf(frame);
      const own = tally < this.firstSampled ? stacks.places[tally].function : functions[0];
      known.set(key, index);
      this.paths.push({ index, thread, functions, inlining, own, weight: 0 });
      return index;
    });
  }

  /**
   * By the rules of profile-time.c, which cannot know what the reader will select: the switches say
   * how long a thread ran, and its samples only how that time is shared out.
   * @param {TimeRange} range
   */
  weighTimes(range) {
    const { weights, threads, firstSampled, capture } = this;
    const isWall = this.measure.name === 'wall';
    const [running, sampled] = [0, 1].map(() => new Float64Array(capture.description.threads.length));
    for (let i = firstSampled; i < weights.length; i++) sampled[threads[i]] += weights[i];
    for (const life of capture.lives) {
      const times = life.timesByKind(range);
      life.kinds.forEach(({ source, tally }, number) => {
        if (tally < 0 || (!isWall && (isRunning(source) || source === Source.unknown))) return;
        if (isRunning(source) && sampled[life.thread]) running[life.thread] += times[number];
        else weights[tally] += times[number];
      });
    }
    for (let i = firstSampled; i < weights.length; i++) {
      if (weights[i]) weights[i] *= running[threads[i]] / sampled[threads[i]];
    }
  }

  /**
   * @param {TimeRange} range
   * @param {(thread: number) => boolean} hasThread
   */
  select(range, hasThread) {
    const { weights, threads, pathOfTally, measure: { scale } } = this;
    const factors = Float64Array.from(this.capture.description.threads, (_, thread) => (hasThread(thread) ? scale : 0));
    const sums = new Float64Array(this.paths.length);
    weights.fill(0);
    if (this.samples) weights.set(this.samples.weightsIn(range), this.firstSampled);
    if (this.measure.isTime) this.weighTimes(range);
    for (let i = 0; i < weights.length; i++) sums[pathOfTally[i]] += weights[i] *= factors[threads[i]];
    for (const path of this.paths) path.weight = sums[path.index];
    this.selected = this.paths.filter(path => path.weight);
    this.total = weightOf(this.selected);
  }

  /** @param {number} weight */
  format(weight) {
    return formatWeight(weight, this.measure.units);
  }

  /** @param {number} weight */
  formatWithUnits(weight) {
    const { name, units, isTime } = this.measure;
    if (isTime || units === 'ns') return `${this.format(weight)}${isTime ? ` ${name}` : ''}`;
    return `${this.format(weight)} ${weight === 1 ? units.replace(/s$/, '') : units}`;
  }

  /** @returns {FunctionCount[]} the most self weight first */
  countFunctions() {
    const rows = this.capture.description.functions.map(
      ({ name, image }, id) => ({ name, image, id, inlining: 0, self: 0, total: 0, last: -1 }));
    for (const { index, functions, inlining, own, weight } of this.selected) {
      rows[own].self += weight;
      for (let depth = 0; depth < functions.length; depth++) {
        const row = rows[functions[depth]];
        addHit(row, index, weight, false);
        row.inlining |= inlining[depth];
      }
    }
    return rows.filter(row => row.total).sort((a, b) => b.self - a.self || b.total - a.total);
  }

  /** @param {Listing} listing */
  countCode(listing) {
    const { parents, framePositions, positions, places } = this.capture.stacks;
    const { weights, frames, paths, pathOfTally } = this;
    const sites = new Int32Array(positions.length).fill(-1);
    const lines = listing.lines.map(noHits);
    const instructions = listing.instructions.map(noHits);
    const passesThrough = paths.map(path => path.weight > 0 && path.functions.includes(listing.function));
    for (const [position, instruction] of listing.sites) sites[position] = instruction;
    for (let tally = 0; tally < weights.length; tally++) {
      if (!weights[tally] || !passesThrough[pathOfTally[tally]]) continue;
      const ownFrame = tally < this.firstSampled ? places[tally].frame : frames[tally];
      for (let frame = frames[tally]; frame; frame = parents[frame]) {
        const instruction = sites[framePositions[frame]];
        if (instruction < 0) continue;
        const line = listing.instructions[instruction][2];
        const isSelf = frame === ownFrame && paths[pathOfTally[tally]].own === listing.function;
        addHit(instructions[instruction], tally, weights[tally], isSelf);
        if (line >= 0) addHit(lines[line], tally, weights[tally], isSelf);
      }
    }
    return { lines, instructions };
  }
}

/** @param {CallPath[]} paths */
function weightOf(paths) {
  let sum = 0;
  for (let i = 0; i < paths.length; i++) sum += paths[i].weight;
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
 * @param {number} weight
 * @param {boolean} isSelf
 */
function addHit(hits, stack, weight, isSelf) {
  if (isSelf) hits.self += weight;
  if (hits.last !== stack) hits.total += weight;
  hits.last = stack;
}
