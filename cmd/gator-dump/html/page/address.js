// What is shown and chosen, and its spelling in the URL's fragment. gator-html(7) lists the fields.

/**
 * @typedef {object} Choices
 * @property {string} tab
 * @property {?TimeRange} view null for the whole capture
 * @property {?TimeRange} range
 * @property {number[]} tids none for all
 * @property {string} span the tid whose run or wait the range is
 * @property {string} marker a place in the log
 * @property {string} state of the stalls that are listed
 * @property {string} measure
 * @property {string} search
 * @property {string} function
 * @property {string} image of that function
 * @property {string} flame the call path that fills the flame graph
 * @property {string} path the call path that is marked
 * @property {string} sort
 * @property {string} theme empty to follow the system
 * @property {boolean} inverted
 * @property {boolean} perCore
 * @property {boolean} withIdle
 * @property {string[]} open the keys of what the reader has opened
 * @property {string[]} closed likewise
 * @property {number[]} scroll in pixels, for each of the view's scrollers
 */

const TEXT_CHOICES = /** @type {const} */ ([
  'tab', 'span', 'marker', 'state', 'measure', 'search', 'function', 'image', 'flame', 'path', 'sort', 'theme']);
const RANGE_CHOICES = /** @type {const} */ (['view', 'range']);
const FLAG_CHOICES = /** @type {const} */ (['inverted', 'perCore', 'withIdle']);
const NUMBER_LIST_CHOICES = /** @type {const} */ (['tids', 'scroll']);
const KEY_LIST_CHOICES = /** @type {const} */ (['open', 'closed']);

/** @param {string} fragment */
function parseChoices(fragment) {
  const fields = new URLSearchParams(fragment.slice(1));
  const chosen = /** @type {Choices} */ ({});
  for (const key of TEXT_CHOICES) chosen[key] = fields.get(key) ?? '';
  for (const key of FLAG_CHOICES) chosen[key] = fields.has(key);
  for (const key of NUMBER_LIST_CHOICES) chosen[key] = (fields.get(key)?.match(/[^\s,+]+/g) ?? []).map(Number);
  for (const key of KEY_LIST_CHOICES) chosen[key] = fields.get(key)?.match(/\S+/g) ?? [];
  for (const key of RANGE_CHOICES) {
    const [from, to] = (fields.get(key) ?? '').split('-').map(parseTime);
    chosen[key] = fields.get(key) ? { from, to } : null;
  }
  return chosen;
}

/** @param {Choices} chosen */
function formatChoices(chosen) {
  const fields = new URLSearchParams();
  for (const key of TEXT_CHOICES) if (chosen[key]) fields.set(key, chosen[key]);
  for (const key of FLAG_CHOICES) if (chosen[key]) fields.set(key, 'yes');
  for (const key of RANGE_CHOICES) {
    const range = chosen[key];
    if (range) fields.set(key, `${formatSeconds(range.from)}-${formatSeconds(range.to)}`);
  }
  for (const key of [...NUMBER_LIST_CHOICES, ...KEY_LIST_CHOICES]) {
    if (chosen[key].length) fields.set(key, chosen[key].join(' '));
  }
  return `#${String(fields).replaceAll('%2F', '/')}`;
}
