// The timeline's heat map of processes, which open into their threads.

const PROCESSES_AT_ONCE = 40;

/** @typedef {{open: Set<number>, shown: number, changed: () => void}} Outline */

/**
 * The three states differ in place as well as in colour.
 * @param {State} state
 * @param {number[]} threads
 * @param {Content[]} label
 * @returns {Track}
 */
function scheduleTrack(state, threads, label) {
  const chosen = threads.filter(thread => state.hasThread(thread));
  const { running, runnable, io } = state.capture.scheduleOf(chosen.length ? chosen : threads);
  return {
    label,
    height: 24,
    dimmed: !chosen.length,
    draw(painter, view) {
      const columns = columnsOver(view, painter.width);
      painter.heat(ratesOf(running, columns), painter.theme('user'), 3, 18);
      painter.heat(ratesOf(runnable, columns), painter.theme('runnable'), 15, 6);
      painter.heat(ratesOf(io, columns), painter.theme('io'), 3, 6);
    },
    read(range, atCursor) {
      const times = [running, runnable, io].map(lanes => amountOf(lanes, range));
      if (!atCursor) return [`${formatDuration(times[0])} running`];
      const most = Math.max(...times);
      const name = ['running', 'waiting for a core', 'waiting for I/O'][times.indexOf(most)];
      return [most ? `${formatPercent(most / (range.to - range.from))} ${name}` : faint('not running')];
    },
  };
}

/**
 * @param {State} state
 * @param {number[]} threads
 * @param {string} name
 * @param {number} id
 */
function filterButton(state, threads, name, id) {
  const isChosen = state.chosen.tids.length > 0 && threads.every(thread => state.hasThread(thread));
  return [
    button(name, () => state.toggleThreads(threads),
      { className: 'plain', title: `Filter by ${name}`, ariaPressed: String(isChosen) }),
    faint(name === String(id) ? '' : ` ${id}`),
  ];
}

/**
 * @param {State} state
 * @param {number} thread
 */
function threadLabelParts(state, thread) {
  const { name, tid } = state.capture.description.threads[thread];
  return [swatch(threadColour(state.capture, thread)), ...filterButton(state, [thread], name, tid)];
}

/**
 * @param {State} state
 * @param {number} thread
 */
function threadTrack(state, thread) {
  return scheduleTrack(state, [thread], threadLabelParts(state, thread));
}

/**
 * @param {State} state
 * @param {Outline} outline
 * @param {Process} process
 * @returns {Track[]}
 */
function processTracks(state, outline, { leader, threads }) {
  if (threads.length === 1) return [threadTrack(state, threads[0])];
  const { name, pid } = state.capture.description.threads[leader];
  const isOpen = outline.open.has(leader);
  const toggle = twisty(isOpen, name, () => {
    if (!outline.open.delete(leader)) outline.open.add(leader);
    outline.changed();
  });
  return [
    scheduleTrack(state, threads, [toggle, ...filterButton(state, threads, name, pid)]),
    ...(isOpen ? threads : []).map(thread => ({ ...threadTrack(state, thread), className: 'nested' })),
  ];
}

/**
 * @param {State} state
 * @param {Outline} outline
 * @returns {Section}
 */
function threadSection(state, outline) {
  const { description, processes, running } = state.capture;
  const isChosen = (/** @type {Process} */ process) => (
    state.chosen.tids.length && process.threads.some(thread => state.hasThread(thread)));
  const shown = processes.filter((process, rank) => rank < outline.shown || isChosen(process));
  const footer = button(`Show more (${formatCount(processes.length - shown.length)} left)`, () => {
    outline.shown += PROCESSES_AT_ONCE;
    outline.changed();
  }, { className: 'more', hidden: shown.length === processes.length });

  /** @type {Section['keys']} */
  const keys = [['user', 'Running']];
  if (description.knowsRunnable) keys.push(['runnable', 'Waiting for a core']);
  if (description.knowsIo) keys.push(['io', 'Waiting for I/O']);
  const tracks = running.length ? shown.flatMap(process => processTracks(state, outline, process)) : [];
  return { title: 'Processes and threads', keys, tracks, footer };
}
