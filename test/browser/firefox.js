// Usage: node firefox.js REPORT.HTML
// Opens the page of relay.apc in Firefox, which Playwright can drive only in a build of its own.
import assert from 'node:assert/strict';
import { pathToFileURL } from 'node:url';
import puppeteer from 'puppeteer-core';
import { findProgram } from './report.js';

/** CI runs this beside much else, and Firefox is slow to start. */
const PATIENCE_MS = 180000;

const browser = await puppeteer.launch({
  browser: 'firefox', executablePath: findProgram(['firefox-esr']), timeout: PATIENCE_MS,
  defaultViewport: { width: 1280, height: 768 },
});
try {
  const page = await browser.newPage();
  const faults = [];
  page.setDefaultTimeout(PATIENCE_MS);
  page.on('pageerror', error => faults.push(error.message));
  await page.goto(pathToFileURL(process.argv[2]).href);
  await page.waitForSelector('body[data-ready]');

  for (const [key, expected] of [
    ['n', /hog 3, running on core 0.*40.000 ms.*it was preempted in spin/], ['Escape', /CPU activity.*80.000 ms running/],
    ['2', /writer 255.000 ms/], ['3', /waited 30.000 ms in await_data/], ['4', /8049.1%80▾spin/],
    ['5', /2817.2%2817.2%scan/], ['6', /Called from.*main/], ['7', /No source or disassembly/], ['8', /Summary/],
  ]) {
    await page.keyboard.press(key);
    await page.evaluate(() => new Promise(done => requestAnimationFrame(() => setTimeout(done))));
    assert.match(await page.$eval('main', main => main.textContent), expected);
  }
  assert.deepEqual(faults, []);
} finally {
  await browser.close();
}
