// Making elements. Text from the capture only ever becomes text nodes, never markup.

/** @typedef {Node | string} Content */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[NoInfer<Tag>]>} properties
 * @param {Content[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
function element(tag, properties = {}, ...children) {
  const made = document.createElement(tag);
  Object.assign(made, properties);
  made.append(...children);
  return made;
}

/**
 * @param {string} className
 * @param {Content[]} children
 */
function box(className, ...children) {
  return element('div', { className }, ...children);
}

/** @param {string} text */
function faint(text) {
  return element('span', { className: 'faint' }, text);
}

/**
 * @param {string} text
 * @param {() => void} onclick
 * @param {Partial<HTMLButtonElement>} properties
 */
function button(text, onclick, properties = {}) {
  return element('button', { type: 'button', onclick, ...properties }, text);
}

/**
 * @param {boolean} isOpen
 * @param {string} name of what it opens
 * @param {() => void} toggle
 */
function twisty(isOpen, name, toggle) {
  return button(isOpen ? '▾' : '▸', toggle,
    { className: 'plain twisty', ariaExpanded: String(isOpen), ariaLabel: `Expand ${name}` });
}

/** @param {string} colour any CSS colour */
function swatch(colour) {
  const made = element('span', { className: 'swatch' });
  made.style.background = colour;
  return made;
}

/**
 * @param {string} text
 * @param {string[]} keys
 */
function keyHint(text, ...keys) {
  return element('span', { className: 'hint' }, text, ...keys.map(key => element('kbd', {}, key)));
}

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @param {State} state
 * @param {string} placeholder
 */
function searchBox(state, placeholder) {
  const input = element('input', { type: 'search', placeholder, ariaLabel: placeholder, size: 30 });
  input.value = state.chosen.search;
  input.oninput = () => state.set({ search: input.value });
  return input;
}

/**
 * Replaces the children, and leaves the keyboard's focus on the button in the same place.
 * @param {HTMLElement} parent
 * @param {Content[]} children
 */
function refill(parent, ...children) {
  const place = [...parent.querySelectorAll('button')].findIndex(one => one === document.activeElement);
  parent.replaceChildren(...children);
  parent.querySelectorAll('button')[place]?.focus({ preventScroll: true });
}

/**
 * Calls `move` until the pointer is released, once it has gone far enough not to be a click.
 * @param {PointerEvent} down
 * @param {(event: PointerEvent) => void} move
 * @param {() => void} click
 */
function followDrag(down, move, click) {
  const ended = new AbortController();
  let hasMoved = false;
  addEventListener('pointermove', event => {
    hasMoved ||= Math.abs(event.clientX - down.clientX) > 3;
    if (hasMoved) move(event);
  }, ended);
  addEventListener('pointercancel', () => ended.abort(), ended);
  addEventListener('pointerup', () => {
    ended.abort();
    if (!hasMoved) click();
  }, ended);
}
