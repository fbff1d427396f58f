// Runs and waits. Most are of the capture that make_relay() in helpers.bash writes, which lasts 100 ms.
import assert from 'node:assert/strict';

const READER = /^reader 1$/;

export async function pointAtRuns(report) {
  for (const [label, ms, facts] of [
    [READER, 5, 'reader 1, running on core 0 | 0 s | 10.000 ms | it slept in await_data | not known'],
    [READER, 55,
      'reader 1, running on core 0 | 0.05 s | 10.000 ms | it slept in nap | writer 2, in publish, 10.000 ms earlier'],
    [READER, 95,
      'reader 1, running on core 1 | 0.092 s | at least 8.000 ms | still running at the end | a timer, 2.000 ms earlier'],
    [READER, 45, 'reader 1, waiting for core 0 | 0.04 s | 10.000 ms | await_data | writer 2, in publish'],
    ['writer', 20, 'writer 2, running on core 1 | 0 s | 45.000 ms | it waited for I/O in save | not known'],
    ['Core 1', 75, 'writer 2, running on core 1 | 0.07 s | 10.000 ms | it exited | an interrupt, in disk_irq'],
    ['Core 0', 30, 'hog 3, running on core 0 | 0.01 s | 40.000 ms | it was preempted in spin | not known'],
    ['hog', 80,
      'hog 3, running on core 0 | 0.06 s | at least 40.000 ms | still running at the end | nobody; it had been preempted'],
    ['Core 1', 60, ''],
  ]) {
    await report.pointAt(label, ms / 100);
    assert.equal(await report.facts('#tip'), facts);
  }
}

export async function stepThroughRuns(report) {
  await report.clickAt(READER, 0.55);
  assert.deepEqual(await report.span('range'), [0.05, 0.06]);
  const entries = await report.historyLength();
  for (const [key, thread, ...range] of [
    ['n', 'reader', 0.092, 0.1], ['n', 'reader', 0.092, 0.1], ['p', 'reader', 0.05, 0.06], ['Shift+N', 'hog', 0.06, 0.1],
    ['Shift+P', 'reader', 0.05, 0.06], ['w', 'writer', 0, 0.045], ['n', 'writer', 0.07, 0.08],
  ]) {
    await report.press(key);
    assert.deepEqual([(await report.facts()).split(' ')[0], ...await report.span('range')], [thread, ...range]);
  }
  assert.equal(await report.historyLength(), entries);
  await report.load(await report.fragment());
  assert.match(await report.facts(), /^writer 2, running on core 1 \| 0.07 s/);
}

/** For a page of core 0 from 5 to 55 ms. */
export async function cutRuns(report) {
  await report.pointAt(READER, 0.05);
  assert.match(await report.facts('#tip'), /0.005 s \| at least 5.000 ms/);
  await report.show('Stalls');
  assert.deepEqual(await report.rows(['Length', 'Thread']),
    ['30.000 ms | reader 1', '10.000 ms | reader 1', '>5.000 ms | hog 3', '>5.000 ms | hog 3']);
}

/** Three pixels from a switch an end snaps to it, and far from one it does not. */
export async function snapping(report) {
  await report.drag('.axis canvas', 0.103, 0.447);
  assert.deepEqual(await report.span('range'), [0.01, 0.045]);
  await report.drag('.axis canvas', 0.25, 0.597);
  const [from, to] = await report.span('range');
  assert.ok(Math.abs(from - 0.025) < 0.0002 && to === 0.06, `${from} to ${to}`);
}

/** For a log of 10 us, in which "isr" runs from 4,250 to 4,650 ns. */
export async function briefRun(report) {
  await report.clickAt('isr', 0.445);
  assert.deepEqual(await report.span('range'), [0.00000425, 0.00000465]);
  assert.match(await report.facts(), /^isr \d+, running on core 0 \| 0.00000425 s \| 400 ns \|/);
  await report.show('Threads');
  assert.deepEqual((await report.rows(['Running', 'Switches'])).slice(0, 2), ['400 ns | 1', '0 | 0']);
}

/** The name of the theme's colour at a place on a track, so many pixels down it. */
async function colourAt(report, label, share, down) {
  const canvas = (await report.track(label, 'last')).locator('canvas');
  const [red, green, blue, opacity] = await report.pixel(canvas, share, down);
  const hex = `#${[red, green, blue].map(part => part.toString(16).padStart(2, '0')).join('')}`;
  return !opacity ? 'none' : canvas.evaluate((one, wanted) => ['user', 'runnable', 'io', 'other', 'unknown']
    .find(name => globalThis.getComputedStyle(one).getPropertyValue(`--${name}`).trim() === wanted), hex);
}

export async function states(report) {
  for (const [label, ms, reading, ...colours] of [
    [READER, 5, '100.0% running', 'user', 'user', 'user'],
    [READER, 25, '100.0% sleeping', 'none', 'other', 'none'],
    [READER, 45, '100.0% waiting for a core', 'none', 'none', 'runnable'],
    ['writer', 60, '100.0% waiting for I/O', 'io', 'none', 'none'],
    ['writer', 90, 'not running', 'none', 'none', 'none'],
  ]) {
    await report.pointAt(label, ms / 100);
    assert.equal(await report.reading(label, 'last'), reading);
    for (const [i, down] of [5, 12, 18].entries()) assert.equal(await colourAt(report, label, ms / 100, down), colours[i]);
  }
}

/** For the same capture with a gap on core 0 from 20 to 30. */
export async function gaps(report) {
  for (const label of ['Core 0', READER, 'hog']) {
    assert.equal(await colourAt(report, label, 0.25, 5), 'unknown');
    await report.pointAt(label, 0.25);
    assert.equal(await report.reading(label, 'last'), 'no data');
  }
  await report.pointAt('hog', 0.15);
  assert.match(await report.facts('#tip'), /0.01 s \| at least 10.000 ms \| not known/);
}

export async function arrow(report) {
  await report.clickAt(READER, 0.55);
  const [start, end] = [await report.placeOn('writer', 0.4), await report.placeOn(READER, 0.5)];
  const { x, y, width, height } = await report.page.locator('.arrow').boundingBox();
  const [tail, head] = start[1] > end[1] ? [y + height, y] : [y, y + height];
  assert.equal(await report.page.locator('.arrow.upwards').count(), Number(start[1] > end[1]));
  const wanted = [...start, ...end];
  [x, tail, x + width, head].forEach((at, i) => assert.ok(Math.abs(at - wanted[i]) <= 2, `${at} for ${wanted[i]}`));
  await report.clickAt('hog', 0.8);
  assert.ok(await report.page.locator('.arrow').isHidden());
}

export async function stalls(report) {
  await report.show('Stalls');
  const listed = () => report.rows(['At', 'Length', 'Thread', 'State', 'In', 'Woken by']);
  assert.deepEqual(await listed(), [
    '0.010000 s | 30.000 ms | reader 1 | sleeping | await_data | writer 2, in publish',
    '0.060000 s | 30.000 ms | reader 1 | sleeping | nap | a timer',
    '0.045000 s | 25.000 ms | writer 2 | waiting for I/O | save | an interrupt, in disk_irq',
    '0.000000 s | >10.000 ms | hog 3 | sleeping |  | ',
    '0.040000 s | 10.000 ms | reader 1 | waiting for a core | await_data | writer 2, in publish',
    '0.050000 s | 10.000 ms | hog 3 | waiting for a core | spin | ',
    '0.090000 s | 2.000 ms | reader 1 | waiting for a core | nap | a timer',
  ]);
  assert.match(await report.text('.story'),
    /reader \(tid 1\) waited 30.000 ms in await_data.*writer \(tid 2\) woke it from publish.*writer ran for 30.000 ms/);

  await report.click('0.040000 s');
  assert.deepEqual([await report.span('range'), await report.span('view')], [[0.04, 0.05], [0.035, 0.055]]);
  assert.match(await report.text('.chosen .story'), /hog \(tid 3\) held core 0 for 10.000 ms/);
  await report.show('Stalls');
  assert.equal((await listed()).length, 7);
  await report.load('#tab=stalls&range=0.055-0.065&state=io');
  assert.deepEqual(await report.rows(['Length', 'Thread']), ['>10.000 ms | writer 2']);
}

/** Six more threads sleep from start to end. */
export async function idlers(report) {
  await report.load('#tab=stalls');
  assert.equal((await report.rows(['Length']))[0], '30.000 ms');
  await report.click('With 6 idle threads');
  assert.equal((await report.rows(['Length']))[0], '>100.000 ms');
  await report.click('0.000000 s');
  assert.ok(await report.isInSight(report.page.locator('.outlined')));
}

/** For 36.00699 s in which two threads take turns. The second waits 7 ms once, from 10 ms. */
export async function withoutRuns(report) {
  assert.match(await report.text('#notices'), /the timeline is averaged over bins of .*, without single runs or waits/);
  await report.show('Threads');
  assert.deepEqual(await report.rows(['Thread', 'Running']), ['1 | 18.007 s', '2 | 18.000 s', 'idle | 0']);
  assert.ok(!('Switches' in (await report.table())[0]));
  await report.show('Stalls');
  await report.click('0.010000 s');
  assert.equal(await report.facts(), '2, waiting | 0.01 s | 7.000 ms');
}
