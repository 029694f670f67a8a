// Working a <billow-view> from a test.
import { find, look } from './browser.js';

export const front = 'build/site/index.html';
export const demo = `${front}?scene=lattice`;
export const blank = 'web/tests/pages/view.html';

/** For waiting on a notice, which may have gone again before a slow machine looks. */
export const passing = { state: 'attached' };

/** Pixels of the body, and not of the dark background. */
export const bright = (r, g, b) => Math.max(r, g, b) > 110;

/** Adds an element that fills the page, with these attributes, and waits until it runs. */
export function addView(page, attributes) {
  return page.evaluate(async (attributes) => {
    const view = document.createElement('billow-view');
    for (const [name, value] of Object.entries({ style: 'height: 100vh', ...attributes })) {
      view.setAttribute(name, value);
    }
    globalThis.view = document.body.appendChild(view);
    await view.ready;
  }, attributes);
}

/** Waits until the page's own element runs. */
export function findView(page) {
  return page.evaluate(() => (globalThis.view = document.querySelector('billow-view')).ready);
}

export async function waitForSteps(page, count) {
  const from = await page.evaluate(() => view.stats.steps);
  await page.waitForFunction((steps) => view.stats.steps >= steps, from + count);
}

/** Waits until the browser has had the chance to draw `count` frames. */
export function waitForFrames(page, count) {
  return page.evaluate(async (count) => {
    while (count-- > 0) await new Promise(requestAnimationFrame);
  }, count);
}

export async function findBody(page, name) {
  await waitForFrames(page, 2);
  return find(await look(page, name), bright);
}

export function positions(page) {
  return page.evaluate(async () => [...(await view.body.positions())]);
}

/** Puts fingers on the points, moves them there if they are down already, or with none lifts all. */
export async function fingers(page) {
  const session = await page.context().newCDPSession(page);
  let down = 0;
  return (...points) => {
    const type =
      points.length === 0 ? 'touchEnd' : points.length > down ? 'touchStart' : 'touchMove';
    down = points.length;
    const touchPoints = points.map(([x, y], id) => ({ x, y, id }));
    return session.send('Input.dispatchTouchEvent', { type, touchPoints });
  };
}
