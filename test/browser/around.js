// Getting around: jumps, searches, links, Back, typed times, sorting, the keyboard and narrow windows.
import assert from 'node:assert/strict';
import { FLAME_ROW_PX } from './report.js';

const focused = report => report.page.evaluate(() => document.activeElement.textContent);

/** For a log of 1 s on eight cores, in which t7 sets the marker "late" at 900 ms. */
export async function jumpFromLog(report) {
  await report.resize(1366, 330);
  await report.show('Log');
  await report.click('0.900000 s');
  const outline = report.page.locator('.outlined');
  assert.ok(await report.scrollOf('.timeline .scroller') > 0 && await report.isInSight(outline));
  assert.deepEqual(await report.span('view'), [0.875, 0.925]);
  const [[x, y], box] = [await report.placeOn('Markers', 0.5), await outline.boundingBox()];
  assert.ok(Math.abs(box.x - x) <= 2 && Math.abs(box.y + box.height / 2 - y) <= 2);
  assert.match(await report.facts(), /^late \| t7 \d+ \| 0.9 s$/);
}

/** Prints the texts that each search of the log leaves. */
export async function searchLog(report, ...searches) {
  for (const search of searches) {
    await report.load(`#tab=log&search=${search}`);
    console.log((await report.rows(['Text'])).join(' '));
  }
}

// The next four are for deep.apc.

export async function stepThroughMatches(report) {
  await report.show('Call paths');
  await report.press('/', ...'needle');
  for (const [keys, place, name, depth] of [
    [[], '1 of 2', 'needle_b', 62], [['Enter'], '2 of 2', 'needle_a', 32], [['Enter'], '1 of 2', 'needle_b', 62],
    [['Shift+Enter'], '2 of 2', 'needle_a', 32],
  ]) {
    await report.press(...keys);
    const row = report.page.locator('tr.current');
    assert.equal(await report.text('.steps .faint'), place);
    assert.ok((await row.textContent()).includes(name) && await report.isInSight(row));
    assert.match(await report.tipOfFrame(depth, 0.5), new RegExp(`^${name}`));
  }
  await report.click('Previous match');
  assert.equal(await report.text('.steps .faint'), '1 of 2');
}

export async function zoomOnDeepFrame(report) {
  await report.show('Call paths');
  const { height } = await report.page.locator('.flame').boundingBox();
  await report.scrollTo('.flame', 42 * FLAME_ROW_PX - height);
  await report.page.mouse.click(...await report.frame(41, 0.5));
  await report.settle();
  for (const depth of [41, 42, 45]) assert.match(await report.tipOfFrame(depth, 0.99), new RegExp(`^f${depth - 2} `));
}

export async function flameByKeyboard(report) {
  await report.show('Call paths');
  await report.tabTo(report.page.locator('.flame'));
  const entries = await report.historyLength();
  await report.press(...Array(13).fill('ArrowDown'));
  assert.match(await report.text('#tip'), /^f10 .*\n900 samples, 90.0%$/);
  await report.press('ArrowRight');
  assert.match(await report.text('#tip'), /^fork .*\n100 samples, 10.0%$/);
  assert.equal(await report.historyLength(), entries);
  await report.press('Enter');
  assert.match(await report.tipOfFrame(12, 0.01), /^fork /);
  await report.press('Backspace');
  assert.match(await report.tipOfFrame(12, 0.01), /^f10 /);
  await report.press('c');
  assert.match(await report.fragment(), /tab=code.*function=fork&/);
}

export async function linksKeepTheirPlace(report) {
  const shown = async () => [
    await report.page.getByRole('searchbox').inputValue(), await report.scrollOf('.flame'),
    await report.scrollOf('.flame + .scroller'), await report.page.locator('table').getAttribute('aria-rowcount'),
  ];
  await report.show('Call paths');
  await report.scrollTo('.flame + .scroller', 400);
  await report.scrollTo('.flame + .scroller', 900);
  await report.click('Expand f50');
  await report.scrollTo('.flame', 210);
  await report.scrollTo('.flame + .scroller', 800);

  // The heading, the process, the thread, f0 to f50, fork and needle_a.
  const expected = ['', 210, 800, '56'];
  assert.deepEqual(await shown(), expected);
  await report.load(await report.fragment());
  assert.deepEqual(await shown(), expected);
  await report.click('f35');
  await report.back();
  assert.deepEqual(await shown(), expected);

  await report.page.evaluate(() => { location.hash = '#tab=paths&search=fork'; });
  await report.page.locator('tr.match').waitFor();
  assert.equal((await shown())[0], 'fork');
  await report.back();
  assert.deepEqual(await shown(), expected);
}

// The next three are for relay.apc.

export async function backAfterStrayClick(report) {
  await report.click('Expand reader');
  await report.drag('.axis canvas', 0.1, 0.5);
  await report.page.mouse.click(...await report.point('#overview canvas', 0.8));
  assert.equal(await report.span('range'), null);
  await report.back();
  assert.deepEqual(await report.span('range'), [0.01, 0.05]);
  assert.equal(await report.page.locator('#range-to').inputValue(), '0.05');
  assert.deepEqual(await report.texts('.label.nested'), []);
  await report.back();
  assert.equal(await report.span('range'), null);
}

export async function arrowsAddNoHistory(report) {
  await report.show('Functions');
  await report.tabTo(report.button('spin'));
  let entries = await report.historyLength();
  await report.press('ArrowDown', 'ArrowDown');
  assert.equal(await focused(report), 'scan');
  assert.equal(await report.historyLength(), entries);
  await report.press('Enter');
  await report.tabTo(report.page.getByRole('combobox', { name: 'Function', exact: true }));
  entries = await report.historyLength();
  await report.press('ArrowUp');
  await report.press('ArrowUp');
  assert.match(await report.fragment(), /function=spin/);
  assert.equal(await report.historyLength(), entries);
}

export async function threadTable(report) {
  await report.show('Threads');
  const headings = Object.keys((await report.table())[0]);
  assert.deepEqual([headings.join(' | '), ...await report.rows(headings)].map(row => row.replaceAll('.000 ms', '')), [
    'Thread | Running | CPU | Runnable | Median | P99 | Worst | I/O wait | Sleeping | Life | Switches | Samples | Process',
    'hog 3 | 80 | 80.0% | 10 | 10 | 10 | 10 | 0 | 10 | 100 | 2 | 80 | reader 1',
    'writer 2 | 55 | 55.0% | 0 | 0 | 0 | 0 | 25 | 0 | 80 | 2 | 55 | reader 1',
    'idle | 37 | 37.0% |  |  |  |  |  |  |  | 2 | 0 | ',
    'reader 1 | 28 | 28.0% | 12 | 2 | 10 | 10 | 0 | 60 | 100 | 3 | 28 | reader 1',
  ]);
  for (const heading of headings.slice(2, -1)) {
    for (const sign of [-1, 1]) {
      await report.page.locator('th').getByRole('button', { name: heading }).click();
      await report.settle();
      const values = (await report.rows([heading])).filter(Boolean).map(parseFloat);
      assert.deepEqual(values, values.toSorted((a, b) => sign * (a - b)), heading);
    }
  }
  await report.click('Thread');
  assert.deepEqual(await report.rows(['Thread']), ['hog 3', 'idle', 'reader 1', 'writer 2']);
}

/** For a log of 100 s. */
export async function typedTimes(report) {
  const boxes = ['#range-from', '#range-to'].map(id => report.page.locator(id));
  async function type(...texts) {
    await report.load();
    for (const [i, text] of texts.entries()) await boxes[i].fill(text);
    await report.press('Enter');
    return Promise.all(boxes.map(async box => await box.getAttribute('aria-invalid') === 'true'));
  }
  for (const [from, to, ...range] of [
    ['250ms', '1:05', 0.25, 65], ['1,5', '1.5 min', 1.5, 90], ['400ns', ' 20US ', 4e-7, 2e-5], ['0:01:02.5', '', 62.5, 100],
  ]) {
    assert.deepEqual(await type(from, to), [false, false]);
    assert.deepEqual(await report.span('range'), range);
  }
  for (const [from, to, ...faults] of [
    ['soon', '2', true, false], ['1', '1:75', false, true], ['200', '300', true, false], ['5', '2', false, true],
  ]) {
    assert.deepEqual(await type(from, to), faults, `${from} to ${to}`);
    assert.notEqual(await report.text('#range-fault'), '');
  }
}

/** For a function template whose whole name is hundreds of characters long. */
export async function longNames(report) {
  const whole = /^std::map<std::__cxx11::basic_string<char, .*> > index_of<.*>\(.* const&\)/;
  await report.show('Functions');
  await report.tabTo(report.button('index_of'));
  assert.match(await report.text('#tip'), whole);
  await report.press('Enter');
  assert.match(await report.text('.whole-name'), whole);

  await report.tabTo(report.page.locator('.source tr[tabindex="0"]'));
  const line = () => report.page.evaluate(() => document.activeElement.cells[2].textContent);
  const first = Number(await line());
  await report.press('ArrowDown');
  assert.equal(Number(await line()), first + 1);
  await report.press('ArrowUp', 'ArrowRight');
  assert.equal(await report.page.locator('.disassembly tr.linked:focus').count(), 1);
  await report.press('ArrowLeft');
  assert.equal(Number(await line()), first);
}

/** In every view nothing sticks out of the window, and the names and the plots have room. */
export async function narrow(report) {
  for (const [width, plot, columns] of [[640, 280, 7], [375, 340, 3]]) {
    await report.resize(width, 700);
    const widthOf = async selector => (await report.page.locator(selector).first().boundingBox()).width;
    for (const tab of await report.tabs()) {
      await report.show(tab);
      assert.ok(await report.page.evaluate(() => document.documentElement.scrollWidth) <= width, tab);
      if (tab === 'Timeline') assert.ok(await widthOf('.tracks canvas') >= plot);
      if (tab === 'Functions') assert.equal(await report.page.locator('th:visible').count(), columns);
      if (!['Call paths', 'Functions', 'Callers'].includes(tab)) continue;
      const { x, width: wide } = await report.page.locator('td.main').first().boundingBox();
      assert.ok(wide >= 150 && x + wide <= width, `${tab} at ${width}: ${x} + ${wide}`);
    }
    await report.show('Timeline');
    await report.clickAt(/^reader 1$/, 0.55);
    assert.match(await report.facts(), /^reader 1, running on core 0 \| 0.05 s/);
    await report.press('Escape');
  }
}
