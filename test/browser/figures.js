// Compares what the page shows with gator-dump's text reports for the same filter.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';

/** The rows of a report. `options` ends with the capture. */
export function dump(report, options) {
  return JSON.parse(execFileSync('gator-dump', [...report, '--format', 'json', ...options],
    { stdio: 'pipe', maxBuffer: Infinity }));
}

/** The same rows, each with the label that the text report gives it in its last column. */
function dumpLabelled(report, options, heading) {
  const [headings, ...lines] = execFileSync('gator-dump', [...report, ...options],
    { stdio: 'pipe', maxBuffer: Infinity, encoding: 'utf8' }).split('\n');
  const labels = lines.map(line => line.slice(headings.indexOf(heading)).replace(/^ *(\[\d+\] )?/, ''));
  return dump(report, options).map((row, i) => ({ ...row, label: row.image === null ? row.function : labels[i] }));
}

export const count = text => Number(text.replaceAll(',', ''));
const sorted = rows => rows.map(row => row.join(' ')).sort();

/** Equal to as many digits as are shown. */
export function assertShows(text, value, what) {
  const [, digits, fraction = '', unit] = text.match(/^(-?\d+(?:\.(\d+))?) ?(ms|µs|ns|[kMGT](?=[A-Z/ ]|$))?/);
  const scale = { ms: 1e-3, µs: 1e-6, ns: 1e-9, k: 1e3, M: 1e6, G: 1e9, T: 1e12 }[unit] ?? 1;
  const slack = Number(digits) ? 0.501 * scale / 10 ** fraction.length : 0;
  assert.ok(Math.abs(digits * scale - value) <= slack + 1e-9, `${what}: the page has ${text} and gator-dump ${value}`);
}

export async function compareTotals(report, options) {
  const summary = dump(['summary'], options);
  const [length, ...parts] = (await report.text('#totals')).split(' · ');
  const part = word => parts.find(text => text.includes(word));
  assertShows(length, summary.duration_ns / 1e9, 'length');
  assertShows(part('running'), summary.running_ns / 1e9, 'running');
  assert.equal(count(part('sample')?.split(' ')[0] ?? '0'), summary.samples);
  if (part('idle')) assertShows(part('idle'), summary.idle_ns / 1e9, 'idle');
}

export async function compareThreads(report, options) {
  await report.show('Threads');
  const rows = await report.table();
  for (const thread of dump(['threads'], options).filter(({ tid, running_ns }) => tid && running_ns)) {
    const row = rows.find(({ Thread }) => [`${thread.name} ${thread.tid}`, String(thread.tid)].includes(Thread));
    assert.ok(row, `${thread.name} is not listed`);
    assert.equal(count(row.Samples ?? '0'), thread.samples);
    assert.equal(count(row.Switches ?? String(thread.switches)), thread.switches);
    const times = {
      'Running': thread.running_ns, 'Runnable': thread.runnable_ns, 'I/O wait': thread.io_wait_ns,
      'Sleeping': thread.sleeping_ns, 'Life': thread.life_ns,
    };
    if ('Switches' in row) {
      const { median_runnable_ns: Median, p99_runnable_ns: P99, max_runnable_ns: Worst } = thread;
      Object.assign(times, { Median, P99, Worst });
    }
    for (const [heading, ns] of Object.entries(times)) {
      if (ns === null) assert.ok(!row[heading], `${thread.name} has ${heading}`);
      else assertShows(row[heading], ns / 1e9, `${thread.name}, ${heading}`);
    }
  }
}

/** Counters whose names are their own: an increment's total, and any other's mean. */
export async function compareCounters(report, options) {
  await report.show('Timeline');
  const counters = dump(['counters'], options).filter(({ title }) => title !== 'CPU Activity');
  for (const { title, name, total, mean, note } of counters) {
    if (!(total ?? mean) || counters.filter(other => other.name === name).length > (name ? 1 : Infinity)) continue;
    const label = new RegExp(`^(${title})?${name}${note.includes('machine-wide') ? 'machine-wide' : '(all threads)?'}$`);
    assertShows(await report.reading(label), total ?? mean, `${title} ${name}`);
  }
}

export async function compareFunctions(report, options) {
  await report.show('Functions');
  assert.deepEqual(
    sorted((await report.table()).map(row => [row.Function, row.Image, count(row.Self), count(row.Total)])),
    sorted(dumpLabelled(['functions'], options, 'FUNCTION').map(row => [row.label, row.image, row.self, row.total])));
}

/** Only the heavier paths start open, so the page shows some of the rows. */
export async function compareCallPaths(report, options) {
  await report.show('Call paths');
  for (const invert of [['--invert'], []]) {
    await report.click('Invert');
    const rows = dumpLabelled(['callpaths', '--min-percent', '0', ...invert], options, 'CALL PATH');
    const expected = new Set(sorted(rows.map(row => [row.label, row.total, row.self])));
    const shown = sorted((await report.table()).map(row => [row['Call path'].slice(1), count(row.Total), count(row.Self)]));
    assert.ok(shown.length > 2);
    assert.deepEqual(shown.filter(row => !expected.has(row)), []);
  }
}

export async function compareCode(report, options, name) {
  const rows = dump(['code', name], options);
  const counts = kind => rows.filter(row => row.kind === kind).map(row => [row.self, row.total]);
  const shown = async pane => (await report.table(pane)).map(row => [count(row.Self), count(row.Total)]);
  assert.deepEqual(await shown('.source'), counts('line'));
  assert.deepEqual(await shown('.disassembly'), counts('instruction'));
  assert.ok((await report.texts('.source .hottest')).length && (await report.texts('.disassembly .hottest')).length);
}

export async function compareLog(report, options) {
  await report.show('Log');
  assert.deepEqual((await report.table()).map(row => row.Text), dump(['log'], options).map(row => row.text));
}

/** Every view that the page has, but the code. */
export async function compareAll(report, options) {
  const tabs = await report.tabs();
  await compareTotals(report, options);
  await compareCounters(report, options);
  await compareThreads(report, options);
  if (tabs.includes('Log')) await compareLog(report, options);
  if (!tabs.includes('Functions')) return;
  await compareCallPaths(report, options);
  await compareFunctions(report, options);
}
