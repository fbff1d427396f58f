// The whole capture, with its lanes and lives sorted by what they belong to.

/** @typedef {Record<'running' | 'runnable' | 'io' | 'sleeping' | 'unknown', Lane[]>} Schedule */
/** @typedef {{leader: number, threads: number[]}} Process */

const IDLE_THREAD = 0;
const THREAD_STATES = /** @type {const} */ (['running', 'runnable', 'io', 'sleeping', 'unknown']);

/**
 * @template T, K
 * @param {Iterable<T>} items
 * @param {(item: T) => K} keyOf
 */
function groupBy(items, keyOf) {
  /** @type {Map<K, T[]>} */
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/**
 * The item with the highest score, which is the first of those that are level.
 * @template T
 * @param {T[]} items
 * @param {(item: T) => number} scoreOf
 * @returns {T | undefined}
 */
function bestOf(items, scoreOf) {
  const scores = items.map(scoreOf);
  return items[scores.reduce((best, score, i) => (score > scores[best] ? i : best), 0)];
}

/** @param {(state: keyof Schedule) => Lane[]} lanesIn */
function makeSchedule(lanesIn) {
  return /** @type {Schedule} */ (Object.fromEntries(THREAD_STATES.map(state => [state, lanesIn(state)])));
}

class Capture {
  /**
   * @param {Description} description
   * @param {BulkReader} bulk
   */
  constructor(description, bulk) {
    this.description = description;
    this.whole = { from: description.from, to: Math.max(description.to, description.from + 1) };
    const counterLanes = bulk.list(() => Lane.read(bulk));
    const coarseLanes = bulk.list(() => Lane.read(bulk));

    /** None if there were too many runs, and there are coarse lanes instead. */
    this.lives = bulk.list(() => new Life(bulk));
    this.livesByThread = groupBy(this.lives, life => life.thread);
    this.bySource = groupBy([...counterLanes, ...coarseLanes, ...this.lives.flatMap(life => life.makeLanes())],
      lane => lane.source);
    this.stacks = new Stacks(bulk, description);
    this.samples = this.stacks.samples[0];
    this.hasSamples = this.samples.times.length > 0;

    const polled = description.counters.findIndex(counter => counter.isRunningTime);
    this.running = polled >= 0
      ? this.lanesOf(Source.firstCounter + polled).filter(lane => lane.thread > IDLE_THREAD)
      : [Source.user, Source.system, Source.busy].flatMap(source => this.lanesOf(source));
    this.schedules = description.threads.map(() => makeSchedule(() => []));
    for (const state of THREAD_STATES) {
      const lanes = state === 'running' ? this.running : this.lanesOf(Source[state]);
      for (const lane of lanes) this.schedules[lane.thread][state].push(lane);
    }

    /** @type {{range: ?TimeRange, isBlind: boolean}} */
    this.blindness = { range: null, isBlind: false };

    /** The threads that did anything, busiest first. */
    this.threads = this.rankThreads();
    this.ranks = new Map(this.threads.map((thread, rank) => [thread, rank]));

    /** @type {Process[]} */
    this.processes = [...groupBy(this.threads, thread => description.threads[thread].leader)]
      .map(([leader, threads]) => ({ leader, threads }));
  }

  get isEmpty() {
    const { from, to, log, measures } = this.description;
    return !measures.length && !log.length && (from === to || !this.bySource.size);
  }

  /** @param {number} source */
  lanesOf(source) {
    return this.bySource.get(source) ?? [];
  }

  /**
   * @param {number} source
   * @param {number} core
   */
  lanesOn(source, core) {
    return this.lanesOf(source).filter(lane => lane.core === core);
  }

  /**
   * The share of a range in which nothing is known of a core. Where the page has every thread, that
   * includes the time before its first switch.
   * @param {number} core
   * @param {TimeRange} range
   */
  unknownShare(core, range) {
    const { hasAllThreads } = this.description;
    const sources = hasAllThreads ? [Source.user, Source.system, Source.busy, Source.idle] : [Source.gap];
    const share = sources.reduce((sum, source) => sum + amountOf(this.lanesOn(source, core), range), 0) / lengthOf(range);
    return Math.round(1e6 * (hasAllThreads ? 1 - share : share)) / 1e6;
  }

  /**
   * Whether switches were recorded, but tell nothing of a range. Every row asks, so the answer is kept.
   * @param {TimeRange} range
   */
  isBlindIn(range) {
    const { hasSwitches, cores } = this.description;
    if (this.blindness.range !== range) {
      this.blindness = { range, isBlind: hasSwitches && cores.every(core => this.unknownShare(core, range) >= 1) };
    }
    return this.blindness.isBlind;
  }

  /** @param {number[]} threads */
  livesOf(threads) {
    return threads.flatMap(thread => this.livesByThread.get(thread) ?? []);
  }

  /** A whole system has hundreds of threads that only sleep, but a program's own are worth a row. */
  rankThreads() {
    const { log, hasAllThreads, knowsWakeups } = this.description;
    const sleeping = knowsWakeups && !hasAllThreads ? this.lanesOf(Source.sleeping) : [];
    const switchedTo = this.lives.filter(life => life.kinds.some(kind => kind.isSwitch));
    const seen = new Set([this.running, switchedTo, this.lanesOf(Source.runnable), this.lanesOf(Source.io), sleeping, log]
      .flat().map(item => item.thread));
    for (const { tallies } of this.stacks.samples) new Set(tallies.threads).forEach(thread => seen.add(thread));
    const times = this.schedules.map(schedule => amountOf(schedule.running, this.whole));
    seen.delete(IDLE_THREAD);
    return [...seen].sort((a, b) => times[b] - times[a]);
  }

  /** @param {number[]} threads */
  scheduleOf(threads) {
    return makeSchedule(state => threads.flatMap(thread => this.schedules[thread][state]));
  }

  /** @param {number} thread */
  threadLabel(thread) {
    const { name, tid } = this.description.threads[thread];
    return name === String(tid) || thread === IDLE_THREAD ? name : `${name} ${tid}`;
  }

  /** @param {number} source of a thread's state */
  stateName(source) {
    const sleeping = this.description.knowsRunnable ? 'sleeping' : 'waiting';
    return ['running', 'waiting for a core', 'waiting for I/O', sleeping, 'unknown'][source - Source.running];
  }

  /** @param {Stretch} stretch */
  storyOf({ thread, source, from }) {
    return this.description.stories.find(story => story.thread === thread && story.source === source && story.from === from);
  }
}
