// Opens a report in headless Chromium, and works it as a reader would.
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';

// The headless shell draws pages as the whole browser does, and starts in much less time.
const BROWSERS = ['chromium-headless-shell', 'chromium', 'chromium-browser', 'google-chrome'];

export function findProgram(names) {
  const paths = names.flatMap(name => process.env.PATH.split(delimiter).map(directory => join(directory, name)));
  return paths.find(existsSync) ?? assert.fail(`${names[0]} is not on the PATH`);
}

export const FLAME_ROW_PX = 19;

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
      return [...root.querySelectorAll('tbody tr:not(.told)')]
        .map(row => Object.fromEntries([...row.cells].map((cell, i) => [headings[i], cell.textContent])));
    });
  }

  /** Those columns of every row, as one line each. */
  async rows(headings, parent = 'main') {
    return (await this.table(parent)).map(row => headings.map(heading => row[heading].replace(/^[▸▾]/, '')).join(' | '));
  }

  /** The first or the last track with this label. It is drawn only once it is in sight. */
  async track(label, which = 'first') {
    const has = this.page.locator('.label', { hasText: label });
    const track = this.page.locator('.tracks .track', { has })[which]();
    await track.scrollIntoViewIfNeeded();
    await this.settle();
    return track;
  }

  /** What the timeline reads off for a track. */
  async reading(label, which) {
    return (await (await this.track(label, which)).locator('.reading > div').allTextContents()).join(', ');
  }

  /** The place so far across a track, and half way down it. */
  async placeOn(label, share) {
    const { x, y, width, height } = await (await this.track(label, 'last')).locator('canvas').boundingBox();
    return [x + width * share, y + height / 2];
  }

  async pointAt(label, share) {
    await this.page.mouse.move(...await this.placeOn(label, share));
    await this.settle();
  }

  async clickAt(label, share) {
    await this.page.mouse.click(...await this.placeOn(label, share));
    await this.page.mouse.move(0, 0);
    await this.settle();
  }

  /** The heading and the facts of the tooltip, or of the panel under the timeline. */
  async facts(parent = '.chosen') {
    return (await this.texts(`${parent} :is(h2, dd)`)).join(' | ');
  }

  /** The middle of a row of the flame graph, wherever that is scrolled to. */
  async frame(depth, share) {
    const scrolled = await this.scrollOf('.flame');
    return this.point('.flame canvas', share, (depth + 0.5) * FLAME_ROW_PX - scrolled);
  }

  async tipOfFrame(depth, share) {
    await this.page.mouse.move(...await this.frame(depth, share));
    return this.text('#tip');
  }

  /** Reads from a copy, since Chromium complains of reading one canvas often. */
  pixel(canvas, share, down) {
    return canvas.evaluate((one, [x, y]) => {
      const context = new globalThis.OffscreenCanvas(1, 1).getContext('2d');
      context.drawImage(one, -Math.floor(x * one.width), -y);
      return [...context.getImageData(0, 0, 1, 1).data];
    }, [share, down]);
  }

  scrollOf(selector) {
    return this.page.locator(selector).first().evaluate(one => Math.round(one.scrollTop));
  }

  async scrollTo(selector, top) {
    await this.page.locator(selector).first().evaluate((one, to) => { one.scrollTop = to; }, top);
    await this.settle();
  }

  /** Whether all of its height can be seen, within the scroller that it is in. */
  isInSight(locator) {
    return locator.evaluate(one => {
      const [inner, outer] = [one, one.closest('.scroller')].map(part => part.getBoundingClientRect());
      return inner.top >= outer.top - 1 && inner.bottom <= outer.bottom + 1;
    });
  }

  async choose(list, label) {
    await this.page.getByRole('combobox', { name: list, exact: true }).selectOption({ label });
    await this.settle();
  }

  async resize(width, height = 768) {
    await this.page.setViewportSize({ width, height });
    await this.page.waitForFunction(wanted => globalThis.innerWidth === wanted, width);
    await this.settle();
    await this.settle();
  }

  /** Presses Tab until the element has the focus. */
  async tabTo(locator) {
    for (let presses = 0; !await locator.evaluate(one => one === document.activeElement); presses++) {
      assert.ok(presses < 100, `Tab does not reach ${locator}`);
      await this.page.keyboard.press('Tab');
    }
    await this.settle();
  }

  historyLength() {
    return this.page.evaluate(() => globalThis.history.length);
  }

  async back() {
    await this.fragment();
    await this.page.evaluate(() => new Promise(done => {
      globalThis.addEventListener('hashchange', () => done(), { once: true });
      globalThis.history.back();
    }));
    await this.settle();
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
  const browser = await chromium.launch({ executablePath: findProgram(BROWSERS) });
  try {
    const page = await browser.newPage({ viewport: { width: 1366, height: 768 } });
    const report = new Report(page, pathToFileURL(path).href);
    await report.load();
    await use(report).finally(() => assert.deepEqual(report.faults, []));
  } finally {
    await browser.close();
  }
}
