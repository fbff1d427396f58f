// Each gesture and key. The timeline's are for the log that helpers.bash writes, which lasts 1 s.
import assert from 'node:assert/strict';
import { count } from './figures.js';

async function assertSpan(report, key, expected) {
  const span = await report.span(key);
  assert.ok(expected.every((time, i) => Math.abs(span?.[i] - time) < 0.003), `${key} is ${span}, not ${expected}`);
}

export async function mouse(report) {
  await report.wheel(0.5, -300 * Math.LN2);
  await assertSpan(report, 'view', [0.25, 0.75]);
  await report.drag('.tracks canvas', 0.6, 0.4);
  await assertSpan(report, 'view', [0.35, 0.85]);
  await report.page.keyboard.down('Shift');
  await report.drag('.tracks canvas', 0.7, 0.3);
  await report.page.keyboard.up('Shift');
  await assertSpan(report, 'range', [0.5, 0.7]);
  await report.click('Zoom to range');
  await assertSpan(report, 'view', [0.5, 0.7]);
  await report.click('Fit');
  await report.drag('#overview canvas', 0.1, 0.2);
  await assertSpan(report, 'range', [0.1, 0.2]);
  await report.page.mouse.click(...await report.point('#overview canvas', 0.5));
  assert.equal(await report.fragment(), '');

  await report.page.mouse.move(...await report.point('.tracks canvas', 0.502));
  assert.equal(await report.reading('sensor'), '100.0% running');
  assert.equal(await report.reading('radio'), '100.0% waiting');
  assert.equal(await report.reading('queue'), '50');
  await report.show('Log');
  await report.click('0.500000 s');
  await assertSpan(report, 'view', [0.475, 0.525]);
}

export async function keyboard(report) {
  await report.press('+', 'ArrowRight');
  await assertSpan(report, 'view', [0.35, 0.85]);
  await report.press('<', '<', '[', '>', '>', '>', '>', ']', 'z');
  await assertSpan(report, 'range', [0.55, 0.65]);
  await assertSpan(report, 'view', [0.55, 0.65]);
  await report.press('0', 'Escape');
  assert.equal(await report.fragment(), '');

  await report.tabTo(report.page.getByRole('tab', { name: 'Timeline' }));
  await report.press('ArrowRight');
  assert.equal(await report.fragment(), '#tab=threads');
  await report.tabTo(report.page.locator('#range-from'));
  await report.press('.', '2', 'Tab', '.', '4', 'Enter', 'Escape', '1');
  await report.tabTo(report.button('radio'));
  await report.press('Enter');
  assert.equal(await report.text('#totals'), '200.000 ms · 50.000 ms running');
  await report.press('Enter', '4');
  await report.press('/', '3');
  assert.deepEqual((await report.table()).map(row => row.Text), ['frame 3']);
}

/** The two ways of filling columns agree with the sums that the tables use. */
export async function columns(report) {
  const worst = await report.page.evaluate(`(async () => {
    const bulk = await BulkReader.open(byId('bulk').textContent);
    const lanes = new Capture(JSON.parse(byId('description').textContent), bulk).running;
    return Math.max(...lanes.flatMap(lane => [3, 7, 1000].flatMap(count => {
      const { from, step } = columnsOver({ from: 101234567, to: 902345678 }, count);
      return [...ratesOf([lane], { from, step, count })].map((rate, i) => (
        Math.abs(rate * step - lane.amountIn({ from: from + i * step, to: from + (i + 1) * step }))));
    })));
  })()`);
  assert.ok(worst >= 0 && worst < 0.01, `a column is ${worst} ns out`);
}

/** Prints the narrowest view. */
export async function deepestZoom(report) {
  await report.press(...'+'.repeat(25));
  console.log(await report.text('.axis .label'));
}

export async function badFragments(report) {
  for (const fragment of ['#view=9-1&range=x-y&tids=,&tab=none&sort=--', '#range=5-6&view=-1', '#%', '#tab=code']) {
    await report.load(fragment);
    assert.equal(await report.text('.axis .label'), 'Showing 1.000 s');
    assert.match(await report.text('#totals'), /^1.000 s/);
  }
}

// The rest are for a recording of the demo.

export async function callPaths(report) {
  const names = async () => (await report.table()).map(row => row['Call path'].slice(1));
  await report.show('Call paths');
  await report.click('Expand filter');
  assert.ok(!(await names()).includes('blur'));
  await report.press('Enter');
  assert.ok((await names()).includes('blur'));
  await report.press('/', ...'checks');
  assert.deepEqual((await names()).filter(name => ['blur', 'checksum'].includes(name)), ['checksum']);

  await report.page.mouse.click(...await report.point('.flame canvas', 0.1, 28));
  await report.load(await report.fragment());
  assert.match(await report.tipOfFrame(1, 0.95), /^filter /);
  await report.click('Zoom out');
  await report.click('Invert');
  await report.page.mouse.dblclick(...await report.point('.flame canvas', 0.1, 47));
  assert.match(await report.fragment(), /tab=code.*function=blur/);
}

export async function functionsAndCode(report) {
  await report.show('Functions');
  await report.click('Total');
  const totals = (await report.table()).map(row => count(row.Total));
  assert.deepEqual(totals, totals.toSorted((a, b) => b - a));
  await report.click('Function');
  await report.press('Enter');
  const names = (await report.table()).map(row => row.Function);
  assert.deepEqual(names, names.toSorted().reverse());

  const listing = await report.fragment();
  await report.click('checksum');
  await report.tabTo(report.page.locator('.source .hottest').first());
  assert.ok((await report.texts('.disassembly .linked')).length);
  await report.back();
  assert.equal(await report.text('[role=tab][aria-selected=true]'), 'Functions');
  assert.equal(await report.fragment(), listing);
}

export async function processes(report) {
  const labels = () => report.texts('.tracks .label.nested');
  assert.equal((await labels()).length, 4);
  await report.click('Expand demo');
  assert.deepEqual(await labels(), []);
  await report.page.locator('#thread-choice').selectOption({ index: 1 });
  await report.settle();
  assert.match(await report.text('#chips'), /^filter \d+ ×$/);
}
