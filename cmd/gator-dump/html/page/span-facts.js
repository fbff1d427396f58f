// A run or a wait, put into words.

/**
 * Where a wait was spent, or null if it has no stack.
 * @param {Capture} capture
 * @param {Span} wait
 */
function placeOfWait({ stacks, description }, { kind }) {
  const id = stacks.places[kind.tally]?.function;
  return id === undefined || description.functions[id].isNote ? null : id;
}

/**
 * @param {Capture} capture
 * @param {number} index
 */
function wakerText({ description: { wakers, functions } }, index) {
  const { name, tid, thread, function: id, isExit } = wakers[index];
  const place = id === undefined ? '' : `, in ${functions[id].name}`;
  if (tid === undefined) return name ? `${name === 'timer' ? 'a' : 'an'} ${name}${place}` : 'something unknown';
  return `${name ?? 'thread'} ${tid}${thread === undefined ? ' (not recorded)' : ''}${isExit ? ', by exiting' : place}`;
}

/**
 * @param {Capture} capture
 * @param {Span} run
 */
function endOfRun(capture, run) {
  const { threads, knowsRunnable, to } = capture.description;
  const { next } = run;
  if ((threads[run.thread].end ?? Infinity) <= run.to && !next) return 'it exited';
  if (run.to >= to) return 'still running at the end';
  if (!next || next.source === Source.unknown) return 'not known';
  if (next.isRun) return next.kind.core === run.kind.core ? 'it ran on' : `it moved to core ${next.kind.core}`;
  if (!knowsRunnable && next.source === Source.sleeping) return 'it left the core; the capture does not say why';
  const id = placeOfWait(capture, next);
  const place = id === null ? '' : ` in ${capture.description.functions[id].name}`;
  if (next.source === Source.io) return `it waited for I/O${place}`;
  return next.source === Source.runnable && !next.wakeup ? `it was preempted${place}` : `it slept${place}`;
}

/**
 * @param {Capture} capture
 * @param {Span} span
 */
function wakerOfSpan(capture, span) {
  const { wakeup } = span;
  const wait = span.isRun ? span.previous : span;
  if (wakeup) {
    const delay = span.isRun && span.from > wakeup.time ? `, ${formatDuration(span.from - wakeup.time)} earlier` : '';
    return wakerText(capture, wakeup.waker) + delay;
  }
  if (wait?.source === Source.runnable && wait.previous?.isRun) return 'nobody; it had been preempted';
  if (wait?.source === Source.runnable && !wait.previous && wait.from > capture.whole.from) return 'nobody; it was new';
  if (!span.isRun && !span.next) return span.to < capture.whole.to ? 'nobody' : 'still waiting at the end';
  return capture.description.knowsWakeups ? 'not known' : 'not recorded';
}

/**
 * @param {Capture} capture
 * @param {Stretch} span
 * @returns {Content[]}
 */
function describeSpan(capture, span) {
  const core = span instanceof Span && span.kind.core >= 0 ? span.kind.core : null;
  let doing = capture.stateName(span.source);
  if (core !== null && span.source === Source.running) doing = `running on core ${core}`;
  if (core !== null && span.source === Source.runnable) doing = `waiting for core ${core}`;

  const isCut = span.isCut || (span.source === Source.running && span.to >= capture.whole.to);
  /** @type {[string, string][]} */
  const facts = [
    ['Start', `${formatSeconds(span.from)} s`], ['Length', `${isCut ? 'at least ' : ''}${formatDuration(lengthOf(span))}`],
  ];
  if (span instanceof Span && span.source !== Source.unknown) {
    const id = placeOfWait(capture, span);
    if (span.isRun) facts.push(['Ended', endOfRun(capture, span)]);
    else if (id !== null) facts.push(['In', capture.description.functions[id].name]);
    facts.push(['Woken by', wakerOfSpan(capture, span)]);
  }
  return [element('h2', {}, `${capture.threadLabel(span.thread)}, ${doing}`), factList(facts)];
}

/**
 * The page has the stories of the longest stalls. For any other wait it gives the command.
 * @param {Capture} capture
 * @param {Stretch} wait
 */
function storyBox(capture, wait) {
  const { title, threads } = capture.description;
  const lines = capture.storyOf(wait)?.lines ?? [];
  if (lines.length) return box('story', ...lines.map(({ text, isCalls }) => box(isCalls ? 'calls' : '', text)));
  const path = /^[\w./][\w./@+-]*$/.test(title) ? title : 'CAPTURE';
  return box('story faint', 'For its story, run: ',
    element('code', {}, `gator-dump why --tid ${threads[wait.thread].tid} --at ${formatSeconds(wait.from)} ${path}`));
}
