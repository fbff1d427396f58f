// For the benchmark. Prints, in milliseconds: the time until the page is usable, and then the median
// redraw after a zoom or pan, and after a change of range in each view from the timeline to the code.
import { withReport } from './report.js';

/** Runs in the page. Counts the handler and the frame that follows, but not the wait between them. */
async function timeRedraw({ key, to }) {
  let frameStart = 0;
  requestAnimationFrame(() => { frameStart = performance.now(); });
  const input = document.getElementById('range-to');
  const start = performance.now();
  if (key) {
    dispatchEvent(new KeyboardEvent('keydown', { key }));
  } else {
    input.value = (input.placeholder * to).toFixed(6);
    input.onchange();
  }
  const handling = performance.now() - start;
  await new Promise(done => requestAnimationFrame(() => setTimeout(done)));
  return handling + performance.now() - frameStart;
}

async function medianRedraw({ page }, changes) {
  const times = [];
  for (const change of changes) times.push(await page.evaluate(timeRedraw, change));
  return times.sort((a, b) => a - b)[times.length >> 1];
}

await withReport(process.argv[2], async report => {
  await report.settle();
  const figures = [await report.page.evaluate(() => performance.now())];
  const keys = ['+', 'ArrowRight', '-', '+', 'ArrowLeft', '+', '0', '+', '-'];
  figures.push(await medianRedraw(report, keys.map(key => ({ key }))));
  for (const tab of ['Timeline', 'Threads', 'Stalls', 'Call paths', 'Functions', 'Callers', 'Code']) {
    await report.show(tab);
    figures.push(await medianRedraw(report, keys.map((_, i) => ({ to: 0.99 - i / 100 }))));
  }
  console.log(figures.map(Math.round).join(' '));
});
