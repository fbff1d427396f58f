// Measures, metrics, memory, callers and the comparison, against the figures that the captures were made of.
import assert from 'node:assert/strict';
import { FLAME_ROW_PX } from './report.js';

async function functionRows(report, ...names) {
  await report.show('Functions');
  const rows = await report.rows(['Function', 'Self', 'Total']);
  return names.map(name => rows.find(row => row.startsWith(`${name} |`)));
}

/** For relay.apc. The threads are off the cores for 72, 25 and 20 ms, and live 100, 80 and 100. */
export async function times(report) {
  await report.show('Call paths');
  await report.choose('Measure', 'By off-cpu');
  assert.match(await report.tipOfFrame(1, 0.1), /^reader \(thread 1\)\n72.000 ms off-cpu, 61.5%$/);
  const tree = await report.rows(['Call path', 'Total']);
  assert.ok(['await_data | 40.000 ms', '[runnable] | 10.000 ms', 'save | 25.000 ms'].every(row => tree.includes(row)), tree);
  assert.deepEqual(await functionRows(report, 'await_data', 'consume', 'spin'),
    ['await_data | 40.000 ms | 40.000 ms', 'consume | 0 | 72.000 ms', 'spin | 10.000 ms | 10.000 ms']);
  await report.choose('Measure', 'By wall');
  assert.deepEqual(await functionRows(report, 'spin', 'consume', 'copy'),
    ['spin | 90.000 ms | 90.000 ms', 'consume | 0 | 100.000 ms', 'copy | 35.000 ms | 35.000 ms']);
  await report.load('#measure=wall&range=0.0355-0.055&tids=1');
  assert.deepEqual(await functionRows(report, 'await_data', 'parse'),
    ['await_data | 14.500 ms | 14.500 ms', 'parse | 5.000 ms | 5.000 ms']);
}

/** "misses" has 7,000 refills and 1,000 cycles, and "computes" 1,000 and 9,000. */
export async function charges(report, measure) {
  await report.show('Call paths');
  assert.equal(await report.page.getByRole('combobox', { name: 'Measure' }).inputValue(), measure);
  assert.match(await report.tipOfFrame(2, 0.5), /^misses.*\n7,000 events, 87.5%$/s);
  assert.deepEqual((await report.rows(['Call path', 'Total'])).slice(2), ['misses | 7,000', 'computes | 1,000']);
  await report.click('misses');
  assert.match((await report.rows(['Self', 'Line'], '.source')).join(), /^7,000 \| 1$/);
  assert.equal((await report.rows(['Self'], '.disassembly'))[0], '7,000');
  await report.page.getByRole('combobox', { name: 'Measure' }).selectOption({ index: 0 });
  assert.deepEqual(await functionRows(report, 'misses', 'computes'), ['misses | 1,000 | 1,000', 'computes | 9,000 | 9,000']);
}

/** For a recording of the demo with its waits. Its first thread sleeps for nearly all of the second. */
export async function codeOfWait(report) {
  await report.load('#tab=code&function=main&measure=off-cpu');
  const { Self: self } = (await report.table('.source')).find(row => row['demo.c'].includes('usleep'));
  assert.match(self, /^(9\d\d\.\d+ ms|[\d.]+ s)$/);
}

/** The first half second has 1,000 cycles and 2,000 instructions, and the second 3,000 and 1,000. */
export async function metrics(report) {
  for (const [range, ipc] of [
    ['0-1', '0.75 per cycle'], ['0-0.5', '2 per cycle'], ['0.5-1', '0.3333 per cycle'],
    ['0.6-0.7', '0.3333 per cycle, an estimate'],
  ]) {
    await report.load(`#range=${range}`);
    assert.equal(await report.reading(/^ipc/), ipc);
  }
  assert.match(await (await report.track(/^ipc/)).locator('.scale').textContent(), /^peak 2\b/);
}

/** Each truth is a process's name and its own account of its peak. */
export async function memory(report, ...truths) {
  for (const [name, peak] of truths.map(truth => truth.split(' '))) {
    const [, shown] = (await report.reading(name, 'last')).match(/^([\d.]+) MB peak, /);
    assert.ok(Math.abs(shown * 1e6 / peak - 1) < 0.05, `${name}: ${shown} MB for ${peak}`);
  }
}

/** For relay.apc, in which "parse" has 48 samples, under two callers in two threads. */
export async function callers(report) {
  await report.show('Functions');
  await report.click('Callers of parse');
  assert.match(await report.text('.aside'), /self 10 samples, total 48 \(29.4%\)$/);
  assert.deepEqual(await report.rows(['Called from', 'Total'], '.callers'), ['parse | 48', 'consume | 28', 'encode | 20']);
  assert.deepEqual(await report.rows(['Calls', 'Total'], '.callees'), ['parse | 48', 'scan | 28', 'copy | 10']);
  await report.click('Expand encode');
  assert.ok((await report.rows(['Called from', 'Total'], '.callers')).includes('produce | 20'));
  await report.click('copy');
  assert.deepEqual(await report.rows(['Called from', 'Total'], '.callers'), ['copy | 35', 'encode | 25', 'parse | 10']);
  await report.load('#tab=callers&function=parse&tids=2');
  assert.deepEqual(await report.rows(['Called from', 'Total'], '.callers'), ['parse | 20', 'encode | 20']);
}

/** Whether a frame is drawn redder or bluer than grey. */
async function tintOf(report, depth, share) {
  const [red, , blue] = await report.pixel(report.page.locator('.flame canvas'), share, depth * FLAME_ROW_PX + 1);
  return Math.sign(red - blue);
}

/** "steady" keeps its 4,000 samples, "slower" goes from 1,000 to 2,500, "dropped" had 600, and "added" has 400. */
export async function comparison(report) {
  assert.equal(await report.text('[role=tab][aria-selected=true]'), 'Compare');
  assert.equal(await report.text('.verdict h2'), 'Verdict: regressed against before.apc, for a growth of over 10%');
  const rows = await report.rows(['Name', 'Before', 'After', 'Change']);
  for (const row of [
    /^slowerregressed.* \| 1,000 \| 2,500 \| \+150.0%$/, /^steadyapp \| 4,000 \| 4,000 \| \+0.0%$/,
    /^droppedapp \| 600 \| 0 \| gone$/, /^added.* \| 0 \| 400 \| new$/,
  ]) assert.ok(rows.some(one => row.test(one)), `${row} is not in ${rows}`);

  for (const [share, tip, tint] of [
    [0.3, /^steady.*4,000 samples before and 4,000 after/s, 0], [0.8, /^slower.*\+150.0%$/s, 1],
    [0.94, /^dropped.*gone$/s, -1], [0.985, /^added.*new$/s, 1],
  ]) {
    assert.match(await report.tipOfFrame(1, share), tip);
    assert.equal(await tintOf(report, 1, share), tint);
  }
  assert.match(await report.tipOfFrame(0, 0.5), /^main.*5,600 samples before and 6,900 after: \+23.2%$/s);
  await report.page.mouse.dblclick(...await report.frame(1, 0.8));
  await report.settle();
  assert.match(await report.text('.aside'), /self 2,500 samples/);
  await report.show('Timeline');
  await report.load(await report.fragment());
  assert.equal(await report.text('[role=tab][aria-selected=true]'), 'Timeline');
}

/** Prints why each function's code is missing. */
export async function absences(report, ...names) {
  for (const name of names) {
    await report.load(`#${new URLSearchParams({ tab: 'code', function: name })}`);
    console.log((await report.texts('.absences p')).join(' '));
  }
}
