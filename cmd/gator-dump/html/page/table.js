// Tables that show their first rows, and more on request.

/** @typedef {{heading: Content, kind?: string, sort?: string}} Column `kind` is its cells' class */

const ROWS_AT_ONCE = 200;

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
 * @template T
 * @param {Column[]} columns
 * @param {T[]} items
 * @param {(item: T, index: number) => HTMLTableRowElement} makeRow
 * @returns {HTMLElement}
 */
function pagedTable(columns, items, makeRow, atOnce = ROWS_AT_ONCE) {
  if (!items.length) return box('empty', 'Nothing matches the filters.');
  const headings = columns.map(({ heading, kind, sort }) => (
    element('th', { className: kind ?? '', ariaSort: sort ?? null }, heading)));
  const body = element('tbody');
  const more = button('', showMore, { className: 'more' });

  function showMore() {
    const shown = body.rows.length;
    items.slice(shown, shown + atOnce).forEach((item, i) => body.append(makeRow(item, shown + i)));
    more.hidden = body.rows.length === items.length;
    more.textContent = `Show more (${formatCount(items.length - body.rows.length)} left)`;
  }

  showMore();
  return box('', element('table', {}, element('thead', {}, element('tr', {}, ...headings)), body), more);
}

/**
 * @param {State} state
 * @param {number} id
 */
function functionLink(state, id) {
  const { name } = state.capture.description.functions[id];
  return button(name, () => state.openFunction(id), { className: 'plain', title: name });
}
