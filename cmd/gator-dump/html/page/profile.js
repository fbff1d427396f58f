// The samples (see samples.h), and their sums for a range and a choice of threads.

/** @typedef {{thread: number, frame: number, functions: ?number[], samples: number}} Tally */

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

    /** @type {Tally[]} */
    this.tallies = bulk.list(() => (
      { thread: bulk.unsigned(), frame: bulk.unsigned(), functions: null, samples: 0 }));
    this.times = new Float64Array(bulk.unsigned());
    this.sampleTallies = new Uint32Array(this.times.length);
    for (let i = 0, time = 0; i < this.times.length; i++) {
      this.times[i] = time += bulk.unsigned() * 1000;
      this.sampleTallies[i] = bulk.unsigned();
    }

    /** @type {Tally[]} those with samples that the filter leaves */
    this.selected = [];
    this.samples = 0;
  }

  /**
   * @param {TimeRange} range
   * @param {(thread: number) => boolean} hasThread
   */
  select({ from, to }, hasThread) {
    const counts = new Uint32Array(this.tallies.length);
    const end = firstAtLeast(this.times, to);
    for (let i = firstAtLeast(this.times, from); i < end; i++) counts[this.sampleTallies[i]]++;
    this.tallies.forEach((tally, i) => { tally.samples = counts[i] * this.description.stride; });
    this.selected = this.tallies.filter(tally => tally.samples && hasThread(tally.thread));
    this.samples = this.selected.reduce((sum, tally) => sum + tally.samples, 0);
  }

  /**
   * From the leaf outwards.
   * @param {Tally} tally
   */
  positionsOf(tally) {
    const positions = [];
    for (let frame = tally.frame; frame; frame = this.parents[frame]) {
      positions.push(this.framePositions[frame]);
    }
    return positions;
  }

  /** @param {Tally} tally */
  functionsOf(tally) {
    if (!tally.functions) {
      tally.functions = [];
      for (const position of this.positionsOf(tally)) {
        for (const id of this.positions[position]) tally.functions.push(id);
      }
    }
    return tally.functions;
  }

  /** Most self samples first. */
  countFunctions() {
    const rows = this.description.functions.map((known, id) => ({ ...known, id, ...noHits() }));
    for (const tally of this.selected) {
      this.functionsOf(tally).forEach((id, depth) => addHit(rows[id], tally, depth === 0));
    }
    return rows.filter(row => row.total).sort((a, b) => b.self - a.self || b.total - a.total);
  }

  /** @param {Listing} listing */
  countCode(listing) {
    const sites = new Map(listing.sites);
    const lines = listing.lines.map(noHits);
    const instructions = listing.instructions.map(noHits);
    for (const tally of this.selected) {
      this.positionsOf(tally).forEach((position, depth) => {
        const instruction = sites.get(position);
        if (instruction === undefined) return;
        const line = listing.instructions[instruction][2];
        const isSelf = depth === 0 && this.positions[position][0] === listing.function;
        addHit(instructions[instruction], tally, isSelf);
        if (line >= 0) addHit(lines[line], tally, isSelf);
      });
    }
    return { lines, instructions };
  }
}

/** @typedef {{self: number, total: number, last: ?Tally}} Hits */

/** @returns {Hits} */
function noHits() {
  return { self: 0, total: 0, last: null };
}

/**
 * Recursion counts once in the total.
 * @param {Hits} hits
 * @param {Tally} tally
 * @param {boolean} isSelf
 */
function addHit(hits, tally, isSelf) {
  if (isSelf) hits.self += tally.samples;
  if (hits.last !== tally) hits.total += tally.samples;
  hits.last = tally;
}
