// Tables, whose rows are made as they are scrolled into sight.

/**
 * @template T
 * @typedef {object} Column
 * @property {Content} heading
 * @property {string} kind its cells' class, which decides its width
 * @property {(item: T) => Content} cell
 * @property {boolean} [isMinor] a phone does without it
 * @property {{key: string, by: (item: T) => number | string}} [sort] a value that is not known is NaN
 * @property {string} [order] in which the table now is, if that is by this column
 */

const ROW_HEIGHT_MIN_PX = 24;

/** Of rows that are made beyond the edge, so that there is something to scroll to. */
const SPARE_PX = 72;
const NOTHING_MATCHES = 'Nothing matches the filters.';

/** @param {{kind: string, isMinor?: boolean}} column */
function classOf({ kind, isMinor }) {
  return isMinor ? `${kind} minor` : kind;
}

/**
 * @template T
 * @param {Column<T>[]} columns
 * @param {T} item
 */
function tableRow(columns, item) {
  return element('tr', {}, ...columns.map(column => {
    const content = column.cell(item);
    const cell = element('td', { className: classOf(column) }, content);
    if (column.kind === 'percent') cell.style.setProperty('--share', String(content));
    return cell;
  }));
}

/**
 * It scrolls sideways rather than squeeze a column out.
 * @template T
 * @param {Column<T>[]} columns
 * @param {HTMLElement} body
 */
function tableOf(columns, body) {
  const headings = columns.map(column => (
    element('th', { className: classOf(column), ariaSort: column.order ?? null }, column.heading)));
  const table = element('table', {}, element('thead', {}, element('tr', {}, ...headings)), body);
  const widths = columns.map(({ kind, isMinor }) => `var(--${kind}) * ${isMinor ? 'var(--minor)' : 1}`);
  table.style.minWidth = `calc(${widths.join(' + ')})`;
  return table;
}

/**
 * Moves the focus to the same column of the next row that has a button there.
 * @param {EventTarget | null} from
 * @param {number} step
 */
function focusNextRow(from, step) {
  const cell = from instanceof Element ? from.closest('td') : null;
  const rows = cell?.closest('tbody')?.rows;
  for (let i = (cell?.closest('tr')?.sectionRowIndex ?? 0) + step; cell && rows?.[i]; i += step) {
    const next = [...rows[i].cells[cell.cellIndex]?.querySelectorAll('button') ?? []].at(-1);
    if (next) return next.focus();
  }
}

/**
 * Replaces what is in the scroller, and keeps its position unless it must show one item.
 * @template T
 * @param {HTMLElement} scroller
 * @param {Column<T>[]} columns
 * @param {T[]} items
 * @param {{rowsOf?: (item: T) => HTMLTableRowElement[], reveal?: number}} options
 */
function showTable(scroller, columns, items, { rowsOf = item => [tableRow(columns, item)], reveal = -1 } = {}) {
  const body = element('tbody');
  const table = tableOf(columns, body);
  let made = 0;

  /** @param {number} pixels */
  function extend(pixels) {
    for (; made < Math.min(pixels / ROW_HEIGHT_MIN_PX, items.length); made++) body.append(...rowsOf(items[made]));
  }

  table.ariaRowCount = String(items.length + 1);
  extend(Math.max(scroller.scrollTop, reveal * ROW_HEIGHT_MIN_PX) + scroller.clientHeight + SPARE_PX);
  scroller.onscroll = () => extend(scroller.scrollTop + 3 * innerHeight);
  body.onkeydown = event => takeKey(event, {
    ArrowUp: () => focusNextRow(event.target, -1),
    ArrowDown: () => focusNextRow(event.target, 1),
  });
  refill(scroller, items.length ? table : box('empty', NOTHING_MATCHES));
  body.rows[reveal]?.scrollIntoView({ block: 'nearest' });
}

/**
 * Numbers start with the largest and names with the first. A minus sign in the state reverses that.
 * @template T
 * @param {State} state
 * @param {HTMLElement} scroller
 * @param {Column<T>[]} columns
 * @param {T[]} items
 * @param {string} [usualKey] without one, the items keep their order until the reader sorts them
 */
function showSortedTable(state, scroller, columns, items, usualKey) {
  const isReversed = state.chosen.sort.startsWith('-');
  const [active] = [state.chosen.sort.replace('-', ''), usualKey]
    .flatMap(key => columns.filter(({ sort }) => sort?.key === key));
  const valued = items.map(item => ({ item, value: active?.sort?.by(item) ?? 0 }));
  const ascends = (typeof valued[0]?.value === 'string') !== isReversed;
  valued.sort(({ value: a }, { value: b }) => (
    Number(Number.isNaN(a)) - Number(Number.isNaN(b)) || (ascends ? 1 : -1) * (Number(a > b) - Number(a < b))));

  const headed = columns.map(column => {
    const { heading, sort } = column;
    if (!sort) return column;
    const isActive = column === active;
    const resort = () => state.set({ sort: isActive && !isReversed ? `-${sort.key}` : sort.key });
    return {
      ...column,
      heading: button(isActive ? `${heading} ${ascends ? '▴' : '▾'}` : String(heading), resort, { className: 'plain' }),
      order: isActive ? (ascends ? 'ascending' : 'descending') : undefined,
    };
  });
  showTable(scroller, headed, valued.map(({ item }) => item));
}
