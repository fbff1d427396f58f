// Tables, whose rows are made as they are scrolled into sight.

/** @typedef {{heading: Content, kind?: string, sort?: string}} Column `kind` is its cells' class */

const ROW_HEIGHT_MIN_PX = 24;
const NOTHING_MATCHES = 'Nothing matches the filters.';

/**
 * @param {Column[]} columns
 * @param {Content[]} contents
 */
function tableRow(columns, contents) {
  return element('tr', {}, ...contents.map((content, i) => {
    const cell = element('td', { className: columns[i].kind ?? '' }, content);
    if (columns[i].kind === 'share') cell.style.setProperty('--share', String(content));
    return cell;
  }));
}

/**
 * @param {Column[]} columns
 * @param {HTMLElement} body
 */
function tableOf(columns, body) {
  const headings = columns.map(({ heading, kind, sort }) => (
    element('th', { className: kind ?? '', ariaSort: sort ?? null }, heading)));
  return element('table', {}, element('thead', {}, element('tr', {}, ...headings)), body);
}

/**
 * Replaces what is in the scroller, and keeps its position.
 * @template T
 * @param {HTMLElement} scroller
 * @param {Column[]} columns
 * @param {T[]} items
 * @param {(item: T) => HTMLTableRowElement} makeRow
 */
function showTable(scroller, columns, items, makeRow) {
  const body = element('tbody');
  const table = tableOf(columns, body);

  /** @param {number} screens */
  function extend(screens) {
    const wanted = Math.ceil((scroller.scrollTop + screens * innerHeight) / ROW_HEIGHT_MIN_PX);
    for (const item of items.slice(body.rows.length, wanted)) body.append(makeRow(item));
  }

  table.ariaRowCount = String(items.length + 1);
  extend(1);
  scroller.onscroll = () => extend(3);
  refill(scroller, items.length ? table : box('empty', NOTHING_MATCHES));
}

/** @param {number} inlining */
function inliningMark(inlining) {
  if (inlining === Inlining.partly) return ' [partly inlined]';
  return inlining === Inlining.always ? ' [inlined]' : '';
}

/**
 * The whole name, and where it is declared.
 * @param {ProfiledFunction} described
 */
function functionTitle({ wholeName, file, line }) {
  return file ? `${wholeName}\n${file}${line ? `:${line}` : ''}` : wholeName;
}

/**
 * @param {State} state
 * @param {number} id
 * @param {number} inlining
 */
function functionLink(state, id, inlining) {
  const described = state.capture.description.functions[id];
  const link = new DocumentFragment();
  link.append(button(described.name, () => state.openFunction(id), { className: 'plain', title: functionTitle(described) }));
  if (inlining !== Inlining.never) link.append(element('span', { className: 'faint mark' }, inliningMark(inlining)));
  return link;
}
