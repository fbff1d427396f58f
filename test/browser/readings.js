// Readings that must not mislead.
import assert from 'node:assert/strict';

/** Prints what a track reads for each range, which is given in seconds as FROM-TO. */
export async function readings(report, label, ...ranges) {
  for (const range of ranges) {
    await report.load(`#range=${range}`);
    console.log(await report.reading(new RegExp(label)));
  }
}

/** The same for the core map. */
export async function occupants(report, ...ranges) {
  for (const range of ranges) {
    await report.load(`#range=${range}`);
    console.log(await report.reading('Core 0', 'last'));
  }
}

export async function afterTheSwitches(report) {
  await report.load('#range=5.5-7.5');
  for (const [label, which] of [['Core 0', 'first'], ['Core 1', 'last'], ['CPU Cycles'], ['Switch'], ['gatord']]) {
    assert.equal(await report.reading(label, which), 'no data', label);
  }
  assert.match(await report.text('#totals'), /no data on what ran$/);
  assert.match(await report.reading('Used'), /MB mean$/);
  await report.show('Threads');
  assert.deepEqual([...new Set(await report.rows(['Running']))], ['']);
}

/** Prints the label and the reading of a track, with one thread chosen. */
export async function filtered(report, tid, label) {
  await report.load(`#tids=${tid}`);
  const parts = await (await report.track(label)).locator('.label > *').allTextContents();
  assert.ok(await (await report.track(label)).locator('.label').evaluate(one => one.scrollWidth <= one.clientWidth));
  console.log(`${parts.join(' ')}: ${await report.reading(label)}`);
}

/** Prints the peak at several widths. */
export async function peaks(report, label) {
  for (const width of [1366, 900, 640, 375]) {
    await report.resize(width);
    console.log(await (await report.track(label)).locator('.scale').textContent());
  }
}

/** For the board's log, which has a marker every 100 ms. */
export async function markers(report) {
  for (const [share, text] of [[0.3, 'frame 3'], [0.298, 'frame 3'], [0.35, ''], [0.39, ''], [0.402, 'frame 4']]) {
    await report.pointAt('Markers', share);
    assert.equal(await report.reading('Markers'), text);
  }
}

// The next two are for relay.apc.

export async function escapeFromSearch(report) {
  await report.show('Functions');
  await report.press('/', ...'scan');
  assert.deepEqual(await report.rows(['Function']), ['scan']);
  await report.press('Escape');
  assert.equal(await report.page.getByRole('searchbox').inputValue(), '');
  assert.equal((await report.table()).length, 8);
}

export async function unknownLinks(report) {
  await report.load('#tab=code&function=absent');
  assert.equal(await report.text('main .empty'), 'This page has no function absent.');
  await report.load('#tab=callers&function=parse&image=other');
  assert.equal(await report.text('main > .empty'), 'This page has no function parse in other.');
  await report.load('#tids=999&measure=joules&range=7-8');
  assert.match(await report.text('#complaints'), /no thread 999.*no such range.*no measure joules/);
  assert.match(await report.text('#totals'), /^100.000 ms · 163 samples/);
  await report.load('#tab=log&tids=abc');
  assert.match(await report.text('#complaints'), /no such thread.*no view log/);
  await report.show('Threads');
  assert.equal(await report.text('#complaints'), '');
}

/** For deep.apc, whose functions start at depth 2. */
export async function doubleClickWhenScrolled(report) {
  await report.show('Call paths');
  for (const [depth, share, name] of [[12, 0.95, 'fork'], [17, 0.5, 'f15']]) {
    await report.scrollTo('.flame', 100);
    await report.page.mouse.dblclick(...await report.frame(depth, share), { delay: 60 });
    assert.match(await report.fragment(), new RegExp(`tab=code.*function=${name}&`));
    await report.back();
    assert.equal(await report.fragment(), '#tab=paths&scroll=100+0');
  }
}

/** Prints how far each line of a function is indented. */
export async function indents(report, name) {
  await report.load(`#${new URLSearchParams({ tab: 'code', function: name })}`);
  console.log((await report.texts('.source td:last-child')).map(text => text.search(/\S/)).join(' '));
}

/** Prints what each search of the flame graph finds. */
export async function shares(report, ...searches) {
  for (const search of searches) {
    await report.load(`#${new URLSearchParams({ tab: 'paths', search })}`);
    console.log(await report.text('.aside'));
  }
}

/** "closed" is ended after 100 ms. "open" lasts until its thread ends 200 ms later, and the capture 700 ms more. */
export async function unendedText(report) {
  await report.show('Log');
  const rows = await report.table();
  assert.deepEqual(rows.map(row => row.Text), ['closed', 'open', 'exiting', 'exited']);
  const [, begun, before, after] = rows.map(row => parseFloat(row.Time));
  const end = begun + parseFloat(rows[1].Length) / (rows[1].Length.endsWith(' ms') ? 1e3 : 1);
  assert.ok(end > before - 0.001 && end < after + 0.001, `it ends at ${end}, and not between ${before} and ${after}`);

  await report.load(`#view=${begun}-${(after + 0.5).toFixed(6)}`);
  for (const [share, text] of [[0.02, 'open'], [0.95, '']]) {
    await report.pointAt('Decoder', share);
    assert.equal(await report.reading('Decoder'), text);
  }
}
