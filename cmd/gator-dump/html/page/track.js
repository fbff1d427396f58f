// What the timeline's rows have in common.

/**
 * @typedef {object} Track
 * @property {Content[]} label
 * @property {number} height
 * @property {(painter: Painter, view: TimeRange) => string | void} draw may say what the full height stands for
 * @property {(range: TimeRange, atCursor: boolean) => Content[]} read lines for the right-hand column
 * @property {(pixel: TimeRange) => ?Span} [spanAt] what a pointer there is at
 * @property {number[]} [threads] whose runs and waits it shows
 * @property {LogEntry[]} [entries] that it shows
 * @property {string} [className] of the label
 * @property {boolean} [dimmed]
 */

/** @typedef {{title: string, keys: [colour: string, meaning: string][], tracks: Track[], footer?: HTMLElement}} Section */

/** A chart has as many columns in any window, so that its peak is the same. A map's are single pixels. */
const CHART_COLUMNS = 300;

/** What is thin can be pointed at from so far away. */
const REACH_PX = 3;

/** @param {TimeRange} pixel */
function withinReach(pixel) {
  const reach = REACH_PX * lengthOf(pixel);
  return { from: pixel.from - reach, to: pixel.to + reach };
}

/**
 * The run at a pixel, or else the nearest within reach.
 * @param {Life[]} lives
 * @param {TimeRange} pixel
 * @param {number} [core]
 */
function runNear(lives, pixel, core) {
  const { from, to } = withinReach(pixel);
  const runs = lives
    .flatMap(life => [life.spanAt(pixel.from), life.runIn(from, pixel.from, -1), life.runIn(pixel.from, to, 1)])
    .flatMap(span => (span?.isRun && (core ?? span.kind.core) === span.kind.core ? span : []));
  return bestOf(runs, run => -Math.max(run.from - pixel.from, pixel.from - (run.to - 1), 0)) ?? null;
}

/**
 * The first of many items, and a button that shows four times as many.
 * @template T
 * @param {State} state
 * @param {{key: string, atOnce: number}} pages
 * @param {T[]} items
 * @param {(item: T) => boolean} isWanted wherever it is
 */
function firstPages(state, { key, atOnce }, items, isWanted) {
  let pages = 1;
  while (state.isOpen(`${key}${pages}`, false)) pages++;
  const shown = items.filter((item, rank) => rank < atOnce * 4 ** (pages - 1) || isWanted(item));
  const footer = button(`Show more (${formatCount(items.length - shown.length)} left)`,
    () => state.setOpen(`${key}${pages}`, true), { className: 'more', hidden: shown.length === items.length });
  return { shown, footer };
}
