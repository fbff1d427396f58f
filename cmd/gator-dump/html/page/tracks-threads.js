// The timeline's heat map of processes, which open into their threads.

/** So many processes, or threads of one, push nothing else far off the screen. */
const ROWS_AT_ONCE = 10;

/** So few processes start open. */
const OPEN_PROCESSES_MAX = 3;

/**
 * The states differ in place as well as in colour. Later ones are drawn over earlier ones.
 * @type {[state: keyof Schedule, colour: string, top: number, height: number][]}
 */
const STATE_BANDS = [
  ['sleeping', 'other', 11, 2], ['unknown', 'unknown', 3, 18], ['running', 'user', 3, 18],
  ['runnable', 'runnable', 15, 6], ['io', 'io', 3, 6],
];

/**
 * @param {State} state
 * @param {number[]} threads
 * @param {Content[]} label
 * @returns {Track}
 */
function scheduleTrack(state, threads, label) {
  const { capture } = state;
  const chosen = threads.filter(thread => state.hasThread(thread));
  const shown = chosen.length ? chosen : threads;
  const schedule = capture.scheduleOf(shown);
  const lives = capture.livesOf(shown);

  // Some thread of a process is nearly always asleep, which says nothing.
  if (shown.length > 1) schedule.sleeping = [];
  return {
    label,
    threads,
    height: 24,
    dimmed: !chosen.length,
    spanAt: pixel => runNear(lives, pixel) ?? (shown.length === 1 ? lives[0]?.spanAt(pixel.from) ?? null : null),
    draw(painter, view) {
      const columns = columnsOver(view, painter.width);
      for (const [name, colour, ...place] of STATE_BANDS) {
        painter.heat(ratesOf(schedule[name], columns), painter.theme(colour), ...place);
      }
    },
    read(range, atCursor) {
      const timeIn = (/** @type {keyof Schedule} */ name) => amountOf(schedule[name], range);
      const chief = bestOf([...THREAD_STATES], timeIn) ?? 'running';
      if (capture.isBlindIn(range) || (chief === 'unknown' && !timeIn('running'))) return [faint('no data')];
      if (!atCursor) return [`${formatDuration(timeIn('running'))} running`];
      if (!timeIn(chief)) return [faint('not running')];
      return [`${formatPercent(timeIn(chief) / lengthOf(range))} ${capture.stateName(Source[chief])}`];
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

/** @param {number} leader */
function processKey(leader) {
  return `process${leader}`;
}

/**
 * @param {State} state
 * @param {Process} process
 * @param {(thread: number) => boolean} isWanted however many come before it
 * @returns {Track[]}
 */
function processTracks(state, { leader, threads }, isWanted) {
  if (threads.length === 1) return [threadTrack(state, threads[0])];
  const { description, processes } = state.capture;
  const { name, pid } = description.threads[leader];
  const key = processKey(leader);
  const isOpen = state.isOpen(key, processes.length <= OPEN_PROCESSES_MAX);
  const { shown, footer } = firstPages(state, { key: `${key}-`, atOnce: ROWS_AT_ONCE }, isOpen ? threads : [], isWanted);
  const more = footer.hidden ? [] : [{ label: [footer], height: 32, draw() {}, read: () => [] }];
  return [
    scheduleTrack(state, threads,
      [twisty(isOpen, name, () => state.setOpen(key, !isOpen)), ...filterButton(state, threads, name, pid)]),
    ...[...shown.map(thread => threadTrack(state, thread)), ...more].map(track => ({ ...track, className: 'nested' })),
  ];
}

/**
 * @param {State} state
 * @param {number[]} involved the threads that must have a row, if only their process's
 * @returns {Section}
 */
function threadSection(state, involved) {
  const { capture, chosen: { tids } } = state;
  const { description, processes, running, ranks } = capture;
  const isInvolved = (/** @type {number} */ thread) => involved.includes(thread);
  const isWanted = (/** @type {number} */ thread) => isInvolved(thread) || state.named.threads.has(thread);
  const { shown, footer } = firstPages(state, { key: 'processes', atOnce: ROWS_AT_ONCE }, processes,
    process => process.threads.some(isWanted));
  const sleepers = [...description.threads.keys()]
    .filter(thread => thread !== IDLE_THREAD && !ranks.has(thread) && isWanted(thread));
  const tracks = [
    ...shown.flatMap(process => processTracks(state, process, tids.length > ROWS_AT_ONCE ? isInvolved : isWanted)),
    ...sleepers.map(thread => threadTrack(state, thread)),
  ];

  /** @type {Section['keys']} */
  const keys = [['user', 'Running']];
  if (description.knowsRunnable) keys.push(['runnable', 'Waiting for a core']);
  if (description.knowsIo) keys.push(['io', 'Waiting for I/O']);
  if (description.hasSwitches) keys.push(['other', description.knowsRunnable ? 'Sleeping' : 'Waiting']);
  if (capture.lanesOf(Source.unknown).length) keys.push(['unknown', 'Unknown']);
  return { title: 'Processes and threads', keys, tracks: running.length ? tracks : [], footer };
}
