// Usage: node scenarios.js SCENARIO REPORT.HTML [ARGUMENT]...
import assert from 'node:assert/strict';
import {
  assertShows, compareAll, compareCallPaths, compareCode, compareCounters, compareFunctions, compareThreads,
  compareTotals, dump,
} from './figures.js';
import * as around from './around.js';
import * as gestures from './gestures.js';
import * as measures from './measures.js';
import * as readings from './readings.js';
import { withReport } from './report.js';
import * as runs from './runs.js';

/** Selects, by dragging along the axis, the middle of the time in which the thread ran. */
async function selectAround(report, thread, options) {
  const bins = dump(['timeline', '--thread', thread], options);
  const column = Object.keys(bins[0]).find(key => key.startsWith(`Thread: Running [${thread} `));
  const busy = bins.filter(bin => bin[column]).map(bin => bin.start_ns / 1e9);
  const [from, to] = await report.span('view');
  const shareAt = part => (busy[Math.floor(busy.length * part)] - from) / (to - from);
  await report.drag('.axis canvas', Math.max(shareAt(0.2), 0.01), Math.min(shareAt(0.8), 0.99));
  return report.span('range');
}

/** Zooms, selects a range, filters a thread, opens a function ("-" for none) and follows the link. */
async function tour(report, thread, name, ...options) {
  await compareAll(report, options);
  await report.show('Timeline');
  await report.wheel(0.5, -20);
  const zoomed = await report.text('.axis .label');
  const [from, to] = await selectAround(report, thread, options);
  const inRange = ['--from', String(from), '--to', String(to), ...options];
  await compareAll(report, inRange);

  const { tid } = dump(['threads', '--thread', thread], inRange)[0];
  const filtered = ['--tid', String(tid), ...inRange];
  await report.show('Threads');
  await report.click(thread);
  await compareAll(report, filtered);
  if (name !== '-') {
    await report.click(name);
    await compareCode(report, filtered, name);
  }

  const shown = async () => [await report.texts('#totals, #chips, .aside'), await report.table()];
  const before = await shown();
  await report.load(await report.fragment());
  assert.deepEqual(await shown(), before);
  await report.show('Timeline');
  assert.equal(await report.text('.axis .label'), zoomed);
  await report.click('Clear filters');
  await compareTotals(report, options);
  if (name === '-') return;
  await report.show('Code');
  await compareCode(report, options, name);
}

/** Prints the tabs and any notice, having opened each tab in both themes. */
async function outline(report) {
  const tabs = await report.tabs();
  for (const theme of ['Dark theme', 'Light theme']) {
    await report.click(theme);
    for (const tab of tabs) {
      await report.show(tab);
      assert.doesNotMatch(await report.page.locator('body').innerText(), /NaN|undefined|Infinity|Nothing matches/);
    }
  }
  console.log([tabs.join(', '), ...await report.texts('.notice')].join('\n'));
}

async function totals(report, ...options) {
  await compareTotals(report, options);
  await compareCounters(report, options);
  await compareThreads(report, options);
}

/** Prints the tabs that show the name. */
async function hostile(report, name) {
  const showing = [];
  for (const tab of await report.tabs()) {
    await report.show(tab);
    if ((await report.text('main')).includes(name)) showing.push(tab);
    assert.equal(await report.page.locator('img').count(), 0);
  }
  await report.load(`#${new URLSearchParams({ tab: 'functions', search: name, function: name, sort: name, theme: name })}`);
  assert.equal(await report.page.locator('img').count(), 0);
  assert.equal(await report.page.locator('script').count(), 3);
  console.log(showing.join(', '));
}

/** For a capture with a counter of cycles on each of two cores. */
async function perCore(report, ...options) {
  await report.click('Counters per core');
  const rows = dump(['counters', '--per-core'], options).filter(({ title }) => title === 'Cycles');
  assert.equal(rows.length, 2);
  for (const [core, { total }] of rows.entries()) {
    assertShows(await report.reading(new RegExp(`Cycles.*core ${core}`)), total, `core ${core}`);
  }
}

async function labels(report) {
  console.log((await report.texts('.tracks .label')).join('\n'));
}

async function names(report, ...options) {
  await compareCallPaths(report, options);
  await compareFunctions(report, options);
  for (const [name, text] of [['helper (a.cc)', /first/], ['helper (b.cc)', /second/], ['Printer::run', /sink = 2/]]) {
    await report.show('Functions');
    await report.click(name);
    await report.load(await report.fragment());
    assert.match(await report.text('.source'), text);
    assert.equal(await report.text('.absences'), '');
  }
  await report.show('Functions');
  assert.match(await report.button('geometry::alone').getAttribute('title'), /alone\(char const\*, long\)\nnamesakes.cc:24/);
  await report.click('library.so+0x10');
  assert.match(await report.text('.absences'), /^No source or disassembly available: .* was not found; supply it with/);
}

/** Prints the doubts below each view, for each range. */
async function doubts(report, ...ranges) {
  for (const range of ranges) {
    await report.load(`#range=${range}`);
    for (const tab of await report.tabs()) {
      await report.show(tab);
      const isShown = await report.page.locator('#doubts').isVisible();
      console.log(`${range} ${tab}: ${isShown ? await report.text('#doubts') : '-'}`);
    }
  }
}

const scenarios = {
  doubts, tour, outline, totals, hostile, perCore, labels, names, ...around, ...gestures, ...measures, ...readings, ...runs,
};
const [scenario, path, ...rest] = process.argv.slice(2);
await withReport(path, report => scenarios[scenario](report, ...rest));
