// The whole capture, with its lanes sorted by what they belong to.

/** @typedef {{running: Lane[], runnable: Lane[], io: Lane[]}} Schedule */
/** @typedef {{leader: number, threads: number[]}} Process */

const IDLE_THREAD = 0;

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

class Capture {
  /**
   * @param {Description} description
   * @param {BulkReader} bulk
   */
  constructor(description, bulk) {
    this.description = description;
    this.whole = { from: description.from, to: Math.max(description.to, description.from + 1) };
    this.bySource = groupBy(bulk.list(() => new Lane(bulk)), lane => lane.source);
    this.profile = new Profile(bulk, description);
    this.hasSamples = this.profile.times.length > 0;

    const polled = description.counters.findIndex(counter => counter.isRunningTime);
    this.running = polled >= 0
      ? this.lanesOf(Activity.count + polled).filter(lane => lane.thread > IDLE_THREAD)
      : [Activity.user, Activity.system, Activity.busy].flatMap(activity => this.lanesOf(activity));
    this.schedules = description.threads.map(
      () => /** @type {Schedule} */ ({ running: [], runnable: [], io: [] }));
    for (const lane of this.running) this.schedules[lane.thread].running.push(lane);
    for (const lane of this.lanesOf(Activity.runnable)) this.schedules[lane.thread].runnable.push(lane);
    for (const lane of this.lanesOf(Activity.io)) this.schedules[lane.thread].io.push(lane);

    /** The threads that did anything, busiest first. */
    this.threads = this.rankThreads();
    this.ranks = new Map(this.threads.map((thread, rank) => [thread, rank]));

    /** @type {Process[]} */
    this.processes = [...groupBy(this.threads, thread => description.threads[thread].leader)]
      .map(([leader, threads]) => ({ leader, threads }));
  }

  get isEmpty() {
    const { from, to, log } = this.description;
    return !this.hasSamples && !log.length && (from === to || !this.bySource.size);
  }

  /** @param {number} source */
  lanesOf(source) {
    return this.bySource.get(source) ?? [];
  }

  rankThreads() {
    const seen = new Set([...this.running, ...this.profile.paths, ...this.description.log]
      .map(item => item.thread));
    const times = this.schedules.map(schedule => amountOf(schedule.running, this.whole));
    seen.delete(IDLE_THREAD);
    return [...seen].sort((a, b) => times[b] - times[a]);
  }

  /**
   * @param {number[]} threads
   * @returns {Schedule}
   */
  scheduleOf(threads) {
    const schedules = threads.map(thread => this.schedules[thread]);
    return {
      running: schedules.flatMap(schedule => schedule.running),
      runnable: schedules.flatMap(schedule => schedule.runnable),
      io: schedules.flatMap(schedule => schedule.io),
    };
  }

  /** @param {number} thread */
  threadLabel(thread) {
    const { name, tid } = this.description.threads[thread];
    return name === String(tid) || thread === IDLE_THREAD ? name : `${name} ${tid}`;
  }
}
