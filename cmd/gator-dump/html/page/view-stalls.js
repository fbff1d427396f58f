// The longest waits, each with its story and a way to its place on the timeline.

const STALLS_MAX = 100;
const STALL_STATES = /** @type {const} */ (['runnable', 'io', 'sleeping']);

/** @typedef {{span: Stretch, length: number}} Stall `length` is its part in the range */

/**
 * @param {Life[]} lives
 * @param {TimeRange} range
 * @param {(thread: number) => number[]} sourcesOf
 * @returns {Stall[]} in no order, and with some that are not among the longest
 */
function longWaits(lives, range, sourcesOf) {
  /** @type {Stall[]} */
  const found = [];
  let least = 0;
  for (const life of lives) {
    const sources = sourcesOf(life.thread);
    const [first, end] = life.indexesIn(range);
    for (let i = life.nextLongerThan(least, first, end); i < end; i = life.nextLongerThan(least, i + 1, end)) {
      if (!sources.includes(life.kindAt(i).source)) continue;
      if (found.push({ span: new Span(life, i), length: life.lengthIn(i, range) }) < 2 * STALLS_MAX) continue;
      found.sort((a, b) => b.length - a.length).length = STALLS_MAX;
      least = found[STALLS_MAX - 1].length;
    }
  }
  return found;
}

/**
 * @param {State} state
 * @param {TimeRange} range
 * @returns {Stall[]}
 */
function findStalls(state, range) {
  const { lives, description: { stories } } = state.capture;
  const only = STALL_STATES.filter(name => name === state.chosen.state);
  const sources = (only.length ? only : STALL_STATES).map(name => Source[name]);

  // It is only an idler's sleeps that do not matter.
  const sourcesOf = (/** @type {number} */ thread) => (
    state.hasWaitsOf(thread) ? sources : sources.filter(source => source !== Source.sleeping));
  const told = state.filter(stories).filter(story => sources.includes(story.source))
    .map(span => ({ span, length: Math.min(span.to, range.to) - Math.max(span.from, range.from) }));
  return (lives.length ? longWaits(state.filter(lives), range, sourcesOf) : told).filter(({ length }) => length > 0)
    .sort((a, b) => b.length - a.length || a.span.from - b.span.from).slice(0, STALLS_MAX);
}

/**
 * @param {State} state
 * @param {TimeRange} range
 * @param {(stall: Stall) => HTMLElement} toggleOf
 * @returns {Column<Stall>[]}
 */
function stallColumns(state, range, toggleOf) {
  const { capture } = state;
  const jump = (/** @type {Stretch} */ span) => state.go(
    { ...state.towards('timeline'), ...towardsSpan(state, span), view: viewAround(state, span, 2 * lengthOf(span)) });
  const place = (/** @type {Stall} */ { span }) => {
    const id = span instanceof Span ? placeOfWait(capture, span) : null;
    return id === null ? '' : functionLink(state, id);
  };
  const waker = (/** @type {Stall} */ { span }) => (
    span instanceof Span && span.wakeup ? wakerText(capture, span.wakeup.waker) : '');

  // Rounded up, as in a story.
  const start = (/** @type {Stall} */ { span }) => (
    `${(Math.ceil(Math.max(span.from, range.from) / 1e3) / 1e6).toFixed(6)} s`);
  const length = (/** @type {Stall} */ stall) => (
    `${stall.span.isCut || stall.length < lengthOf(stall.span) ? '>' : ''}${formatDuration(stall.length)}`);
  const causes = capture.stacks.places.length > 0
    ? [{ heading: 'In', cell: place }, { heading: 'Woken by', cell: waker }]
    : [{ heading: '', cell: () => '' }];
  return [
    {
      heading: 'At', kind: 'moment',
      cell: stall => box('branch', toggleOf(stall), button(start(stall), () => jump(stall.span),
        { className: 'plain link', title: 'Show on the timeline' })),
    },
    { heading: 'Length', kind: 'number', cell: length },
    { heading: 'Thread', kind: 'name', cell: ({ span }) => capture.threadLabel(span.thread) },
    { heading: 'State', kind: 'name', isMinor: true, cell: ({ span }) => capture.stateName(span.source) },
    ...causes.map(cause => ({ ...cause, kind: 'rest', isMinor: true })),
  ];
}

/**
 * @param {State} state
 * @returns {View}
 */
function stallsView(state) {
  const { capture } = state;
  const { knowsRunnable, knowsIo, knowsWakeups, wakers, adviceOnWaits } = capture.description;
  const scroller = box('scroller');
  const status = box('aside');
  const states = choiceList(state, 'State', name => ({ state: name }));
  states.dataset.choice = 'state';
  states.hidden = !knowsRunnable;
  states.append(new Option('Any wait', ''), new Option('Sleeping', 'sleeping'), new Option('Waiting for a core', 'runnable'),
    ...(knowsIo ? [new Option('Waiting for I/O', 'io')] : []));

  // After a jump the range is that one stall, and the reader has come back for the others.
  function update() {
    const { span: chosen } = state;
    const range = chosen ? capture.whole : state.range;
    const stalls = findStalls(state, range);
    const keyOf = (/** @type {Stall} */ { span }) => `stall${span.thread}-${span.from}`;
    const isOpen = (/** @type {Stall} */ stall) => state.isOpen(keyOf(stall), stall === stalls[0]);
    const columns = stallColumns(state, range,
      stall => twisty(isOpen(stall), 'its story', () => state.setOpen(keyOf(stall), !isOpen(stall))));

    /** @param {Stall} stall */
    function rowsOf(stall) {
      const row = tableRow(columns, stall);
      row.classList.toggle('current', stall.span.thread === chosen?.thread && stall.span.from === chosen.from);
      if (!isOpen(stall)) return [row];
      const story = element('td', { colSpan: columns.length }, storyBox(capture, stall.span));
      return [row, element('tr', { className: 'told' }, story)];
    }

    status.textContent = `The longest ${formatCounted(stalls.length, 'wait')}${chosen ? ' of the whole capture' : ''}`;
    showTable(scroller, columns, stalls, { rowsOf });
  }

  const lack = wakers.length ? 'only some wake-ups, so it is not always' : 'no wake-ups, so it is not';
  const caveat = box('absences',
    element('p', {}, `The capture has ${lack} known what ended a sleep. Remedy: ${adviceOnWaits}.`));
  caveat.hidden = knowsWakeups;
  return { elements: [box('toolbar', states, idlerToggle(state), status), caveat, scroller], update };
}
