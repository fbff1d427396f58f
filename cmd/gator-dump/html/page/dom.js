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
 * Shows the one tooltip near a point of the window, or hides it if there is nothing to say.
 * @param {Content[]} contents
 */
function showTip(contents, x = 0, y = 0) {
  const tip = byId('tip');
  tip.hidden = !contents.length;
  tip.replaceChildren(...contents);
  if (tip.hidden) return;
  const margin = 14;
  const isAbove = y + margin + tip.offsetHeight > innerHeight;
  const left = Math.max(Math.min(x + margin, innerWidth - tip.offsetWidth - margin), 0);
  tip.style.translate = `${left}px ${Math.max(isAbove ? y - 2 * margin - tip.offsetHeight : y + margin, 0)}px`;
}

/**
 * Does what the key stands for, if anything, and then keeps it from the rest of the page.
 * @param {KeyboardEvent} event
 * @param {Record<string, Action>} actions
 */
function takeKey(event, actions) {
  // Control with Alt is how some keyboards type a bracket.
  const action = event.metaKey || event.ctrlKey !== event.altKey ? undefined : actions[event.key];
  if (!action) return;
  event.preventDefault();
  event.stopPropagation();
  action();
}

/** @param {[term: string, text: Content][]} facts */
function factList(facts) {
  return element('dl', {}, ...facts.map(([term, text]) => box('', element('dt', {}, term), element('dd', {}, text))));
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
