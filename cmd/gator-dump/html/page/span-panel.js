// The panel under the timeline that tells of the chosen run, wait or annotation, and steps from it.

class SpanPanel {
  /** @param {State} state */
  constructor(state) {
    this.state = state;
    this.facts = box('facts');
    this.toWaker = button('Waker', () => this.stepTo(this.wakersRun()), { title: 'The run that woke it (w)' });
    this.buttons = box('steps',
      button('Previous run', () => this.stepInThread(-1), { title: 'Of this thread (p), or on this core (P)' }),
      button('Next run', () => this.stepInThread(1), { title: 'Of this thread (n), or on this core (N)' }),
      this.toWaker);
    this.element = element('section', { className: 'chosen', ariaLabel: 'What is chosen', ariaLive: 'polite' },
      this.facts, this.buttons);
    this.shownFor = '';
  }

  /** @param {Span | null | undefined} span */
  stepTo(span) {
    const { state } = this;
    if (span) state[state.chosen.span ? 'set' : 'go'](towardsSpan(state, span));
  }

  /**
   * With nothing chosen, it starts from the edge of the view.
   * @param {Life[]} lives
   * @param {1 | -1} direction
   * @param {number} [core]
   */
  step(lives, direction, core) {
    const { span, view } = this.state;
    const [from, to] = direction > 0 ? [span?.to ?? view.from, Infinity] : [0, span?.from ?? view.to];
    const runs = lives.flatMap(life => life.runIn(from, to, direction, core) ?? []);
    this.stepTo(bestOf(runs, run => -direction * run.from));
  }

  /** @param {1 | -1} direction */
  stepInThread(direction) {
    const { capture, span } = this.state;
    const thread = span?.thread ?? capture.threads.find(one => this.state.hasThread(one));
    this.step(capture.livesOf(thread === undefined ? [] : [thread]), direction);
  }

  /** @param {1 | -1} direction */
  stepOnCore(direction) {
    const { capture, span, workingLives } = this.state;
    this.step(workingLives, direction, span instanceof Span ? span.kind.core : capture.description.cores[0]);
  }

  /** The wake-up of the chosen span, with the recorded thread that gave it, if any. */
  wakeup() {
    const { span, capture } = this.state;
    const wakeup = span instanceof Span ? span.wakeup : null;
    return wakeup && { time: wakeup.time, thread: capture.description.wakers[wakeup.waker].thread };
  }

  /** A wake-up on another core may arrive just after the waker has left its own. */
  wakersRun() {
    const wakeup = this.wakeup();
    if (wakeup?.thread === undefined) return undefined;
    return this.state.capture.livesOf([wakeup.thread])
      .flatMap(life => [life.spanAt(wakeup.time - 1), life.runIn(0, wakeup.time, -1)]).find(span => span?.isRun);
  }

  /** @returns {Content[]} */
  contents() {
    const { span, marker, capture } = this.state;
    if (span) {
      const isWait = span.source !== Source.running && span.source !== Source.unknown;
      return [...describeSpan(capture, span), ...(isWait ? [storyBox(capture, span)] : [])];
    }
    if (!marker) return [];
    /** @type {[string, string][]} */
    const facts = [['Thread', capture.threadLabel(marker.thread)], ['Time', `${formatSeconds(marker.time)} s`]];
    if (marker.channel !== null) facts.push(['Length', formatDuration(marker.end - marker.time)]);
    return [element('h2', {}, marker.text), factList(facts)];
  }

  /** @param {string} key changes with what is chosen */
  update(key) {
    if (key === this.shownFor) return;
    this.shownFor = key;
    this.facts.replaceChildren(...this.contents());
    this.element.hidden = !this.facts.children.length;
    this.buttons.hidden = !(this.state.span instanceof Span);
    this.toWaker.disabled = !this.wakersRun();
  }
}
