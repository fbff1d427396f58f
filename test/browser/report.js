// Opens a report in headless Chromium, and works it as a reader would.
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';

// The headless shell draws pages as the whole browser does, and starts in much less time.
const BROWSERS = ['chromium-headless-shell', 'chromium', 'chromium-browser', 'google-chrome'];

function findChromium() {
  const paths = BROWSERS.flatMap(name => process.env.PATH.split(delimiter).map(directory => join(directory, name)));
  return paths.find(existsSync) ?? assert.fail('chromium is not on the PATH');
}

class Report {
  constructor(page, url) {
    this.page = page;
    this.url = url;
    this.faults = [];
    page.on('console', message => this.faults.push(`console: ${message.text()}`));
    page.on('pageerror', error => this.faults.push(error.stack));
    page.on('request', request => request.url() === url || this.faults.push(`request: ${request.url()}`));
    page.on('dialog', dialog => {
      this.faults.push(`dialog: ${dialog.message()}`);
      dialog.dismiss();
    });
  }

  /** Starts afresh, so that only the fragment carries anything over. */
  async load(fragment = '') {
    await this.page.goto('about:blank');
    await this.page.goto(this.url + fragment);
    await this.page.waitForSelector('body[data-ready]');
  }

  /** The page redraws on the next frame. */
  settle() {
    return this.page.evaluate(() => new Promise(done => requestAnimationFrame(() => setTimeout(done))));
  }

  async press(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
    await this.settle();
  }

  button(name) {
    return this.page.getByRole('button', { name, exact: true }).first();
  }

  async click(name) {
    await this.button(name).click();
    await this.settle();
  }

  async show(tab) {
    await this.page.getByRole('tab', { name: tab }).click();
    await this.settle();
  }

  async tabs() {
    return (await this.texts('[role=tab]')).map(text => text.replace(/\d+$/, ''));
  }

  texts(selector) {
    return this.page.locator(selector).allTextContents();
  }

  text(selector) {
    return this.page.locator(selector).first().textContent();
  }

  /** The place so far across an element, and so many pixels down it. */
  async point(selector, share, down = 10) {
    const { x, y, width } = await this.page.locator(selector).first().boundingBox();
    return [x + width * share, y + down];
  }

  async drag(selector, from, to) {
    const { mouse } = this.page;
    await mouse.move(...await this.point(selector, from));
    await mouse.down();
    await mouse.move(...await this.point(selector, to), { steps: 3 });
    await mouse.up();
    await mouse.move(0, 0);
    await this.settle();
  }

  async wheel(share, pixels) {
    const before = await this.text('.axis .label');
    await this.page.mouse.move(...await this.point('.tracks canvas', share));
    await this.page.mouse.wheel(0, pixels);
    await this.page.locator('.axis .label', { hasNotText: before }).waitFor();
  }

  /** Every row of a table, as an object keyed by the headings. */
  table(parent = 'main') {
    return this.page.locator(parent).evaluate(root => {
      const scroller = root.querySelector('table')?.parentElement;
      for (let height = 0; scroller?.onscroll && scroller.scrollHeight > height;) {
        scroller.scrollTop = height = scroller.scrollHeight;
        scroller.onscroll();
      }
      const headings = [...root.querySelectorAll('th')].map(cell => cell.textContent.replace(/ [▴▾]/, ''));
      return [...root.querySelectorAll('tbody tr')]
        .map(row => Object.fromEntries([...row.cells].map((cell, i) => [headings[i], cell.textContent])));
    });
  }

  /** What the timeline reads off for a track, which is drawn only once it is in sight. */
  async reading(label) {
    const has = this.page.locator('.label', { hasText: label });
    const track = this.page.locator('.tracks .track', { has }).first();
    await track.scrollIntoViewIfNeeded();
    await this.settle();
    return (await track.locator('.reading > div').allTextContents()).join(', ');
  }

  /** The URL's fragment, once the page has caught up with writing it. */
  async fragment() {
    await this.page.waitForSelector('body:not([data-unsaved])');
    return this.page.evaluate(() => location.hash);
  }

  /** "view" or "range" from the fragment, in seconds. */
  async span(key) {
    return new URLSearchParams((await this.fragment()).slice(1)).get(key)?.split('-').map(Number) ?? null;
  }
}

/** Fails if the page logs anything, throws, opens a dialog or makes a request. */
export async function withReport(path, use) {
  const browser = await chromium.launch({ executablePath: findChromium() });
  try {
    const page = await browser.newPage({ viewport: { width: 1366, height: 768 } });
    const report = new Report(page, pathToFileURL(path).href);
    await report.load();
    await use(report).finally(() => assert.deepEqual(report.faults, []));
  } finally {
    await browser.close();
  }
}
