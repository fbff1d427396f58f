// The toolbars' controls. Each shows one of the choices, and syncControls() keeps it so.

/**
 * @param {State} state
 * @param {string} placeholder
 * @param {Partial<Choices>} undone by a new search
 */
function searchBox(state, placeholder, undone = {}) {
  const input = element('input', { type: 'search', placeholder, ariaLabel: `Search: ${placeholder}` });
  input.dataset.choice = 'search';
  input.oninput = () => state.set({ search: input.value, ...undone });
  input.addEventListener('keydown', event => takeKey(event, {
    Escape() {
      state.set({ search: '' });
      input.blur();
    },
  }));
  return input;
}

/**
 * @param {State} state
 * @param {typeof FLAG_CHOICES[number]} choice
 * @param {string} text
 * @param {Partial<HTMLButtonElement>} properties
 */
function toggleButton(state, choice, text, properties = {}) {
  const toggle = button(text, () => state.go({ [choice]: !state.chosen[choice] }), properties);
  toggle.dataset.choice = choice;
  return toggle;
}

/**
 * A list that drops down. The arrow keys choose at each step, so those choices add no history.
 * @param {State} state
 * @param {string} label
 * @param {(value: string) => Partial<Choices>} changesFor
 */
function choiceList(state, label, changesFor) {
  const list = element('select', { ariaLabel: label });
  let isStepping = false;
  list.onkeydown = event => { isStepping = !['Enter', ' '].includes(event.key); };
  list.onpointerdown = () => { isStepping = false; };
  list.onchange = () => state[isStepping ? 'set' : 'go'](changesFor(list.value));
  return list;
}

/** @param {State} state */
function idlerToggle(state) {
  const count = state.capture.description.threads.filter(thread => thread.isIdler).length;
  return toggleButton(state, 'withIdle', `With ${formatCounted(count, 'idle thread')}`,
    { title: 'These threads seem to sit idle, and would hide the waits that matter' });
}

/**
 * What stacks are weighed by.
 * @param {State} state
 */
function measureControls(state) {
  const { measures } = state.capture.description;
  const list = choiceList(state, 'Measure', measure => ({ measure }));
  list.append(...measures.map(({ name, title }) => new Option(`By ${title}`, name)));
  list.dataset.choice = 'measure';
  list.hidden = measures.length < 2 && measures[0].name === 'samples';
  return [list, idlerToggle(state)];
}

/**
 * @param {State} state
 * @param {HTMLElement} parent
 * @param {boolean} showsWaits
 */
function syncControls(state, parent, showsWaits) {
  const { chosen, capture: { description: { threads } } } = state;
  /** @type {NodeListOf<HTMLInputElement | HTMLSelectElement | HTMLButtonElement>} */
  const controls = parent.querySelectorAll('[data-choice]');
  for (const control of controls) {
    const choice = /** @type {keyof Choices} */ (control.dataset.choice);
    const value = String(choice === 'measure' ? state.measure.name : chosen[choice]);
    if (control instanceof HTMLButtonElement) control.ariaPressed = value;
    else if (control.value !== value) control.value = value;
    if (choice === 'withIdle') control.hidden = !showsWaits || chosen.tids.length > 0 || !threads.some(one => one.isIdler);
  }
}
