// The panel, the URL, errors and pausing, which do not depend on the way of drawing.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { describe, test } from 'node:test';

import { kinds } from 'billow-physics';
import { dump } from 'npyjs';

import { look, useBrowser } from './support/browser.js';
import {
  addView,
  blank,
  demo,
  findBody,
  findView,
  front,
  passing,
  positions,
  waitForFrames,
  waitForSteps,
} from './support/view.js';

const small = 'cols=6&rows=6';
const field = (page, name) => page.getByRole('textbox', { name, exact: true });
const get = (page, name) => page.evaluate((name) => view.body.get(name), name);

async function type(page, name, text) {
  await field(page, name).fill(text);
  await field(page, name).press('Enter');
}

async function assertStandsStill(page) {
  const steps = await page.evaluate(() => view.stats.steps);
  await waitForFrames(page, 10);
  assert.equal(await page.evaluate(() => view.stats.steps), steps);
}

describe('the controls', () => {
  const open = useBrowser('webgl');

  test('the panel has a row for every parameter that the canvas or the scene does not set', () =>
    open(blank, {}, async (page) => {
      const layout = ['sheet_size', 'rotate', 'translate', 'pin_region', 'pin_velocity'];
      const wearing = ['worn_by', 'joint', 'max_distance', 'distance_weights', 'backstop'];
      // The keys from `name` on are for pools.
      const { parameters: all } = kinds.particles;
      const field = {
        parameters: all.slice(
          0,
          all.findIndex(({ name }) => name === 'name'),
        ),
      };
      const pool = { parameters: all.slice(field.parameters.length) };
      for (const [scene, { parameters }, expected] of [
        ['particles', field, ['dimensions', 'box', 'pointer']],
        ['sparks', pool, ['name', 'max_hits']],
        ['lattice', kinds.lattice, []],
        ['flag', kinds.cloth, ['mesh', ...layout, ...wearing, 'detail']],
      ]) {
        await addView(page, { scene, paused: '' });
        const labels = (await page.locator('.lil-name').allTextContents()).join();
        const missing = parameters.filter(
          ({ name }) => !labels.includes(name.replaceAll('_', ' ')),
        );
        assert.deepEqual(
          missing.map(({ name }) => name),
          expected,
        );
        await page.evaluate(() => view.remove());
      }
    }));

  test('a flag goes from the URL to the panel and back', () =>
    open(`${front}?scene=flag&self_collision=false`, { reducedMotion: 'reduce' }, async (page) => {
      await findView(page);
      assert.equal(await page.evaluate(() => view.body.get('self_collision')), false);
      await page.getByLabel('Settings').click();
      await page.getByRole('checkbox', { name: 'self collision' }).check();
      await page.waitForURL(/flag.self_collision=true/);
    }));

  test('the panel changes the body, and the URL brings its settings back', () =>
    open(`${demo}&${small}&utm_source=a`, { reducedMotion: 'reduce' }, async (page) => {
      await findView(page);
      await page.getByLabel('Settings').click();
      await type(page, 'cols', '14');
      assert.match(await page.locator('#readout').innerText(), /nodes\s+84\b/);
      await page.getByLabel('gravity slider').press('End');
      await page.getByLabel('rows slider').press('Home');
      await page.getByLabel('rows slider').fill('100');
      await page.getByRole('checkbox', { name: 'floor' }).check();
      await page.getByRole('combobox', { name: 'pins' }).selectOption('list');
      await type(page, 'nodes', '0, 5');
      await page.getByLabel('Shaded surface').click();

      await type(page, 'stiffness', '7');
      await page.getByText('stiffness must be a number from 0 to 1, not 7').waitFor(passing);
      assert.equal(await field(page, 'stiffness').inputValue(), '0.9');

      await page.waitForURL(/view=surface/);
      assert.match(page.url(), /utm_source=a/);
      assert.doesNotMatch(page.url(), /stiffness|wind/);
      await page.reload();
      await findView(page);
      // A tenth of the way from 12 to 4096, on a logarithmic scale, is 21.5.
      const expected = { cols: 14, rows: 22, gravity: 25, floor: -2.6, pins: [0, 5] };
      for (const [name, value] of Object.entries(expected)) {
        assert.deepEqual(await get(page, name), value);
      }
      assert.equal(await page.getByLabel('Shaded surface').getAttribute('aria-pressed'), 'true');
    }));

  test('the panel loads a start as NumPy saves it, or says what is wrong', () =>
    open(blank, {}, async (page) => {
      await addView(page, { paused: '', settings: 'cols=2&rows=1' });
      await page.getByLabel('Settings').click();
      const load = async (bytes) => {
        const choosing = page.waitForEvent('filechooser');
        await page.getByRole('button', { name: 'Load start' }).click();
        await (
          await choosing
        ).setFiles({ name: 'a.npy', mimeType: 'application/x-npy', buffer: bytes });
      };
      const doubles = new Float64Array([1, 4, 2, 5, 3, 6]);
      await load(Buffer.from(dump(doubles, [3, 2])));
      await page.getByText('start cannot be read from a.npy: its shape is (3, 2)').waitFor(passing);
      const transposed = Buffer.from(dump(doubles, [2, 3]));
      transposed.write('True ', transposed.indexOf('False'));
      await load(transposed);
      await page.getByRole('button', { name: 'Clear start' }).waitFor();
      assert.deepEqual(await positions(page), [1, 2, 3, 4, 5, 6]);
    }));

  test('count = "auto" follows the frame time, up to its cap', () =>
    open(blank, { viewport: { width: 200, height: 200 } }, async (page) => {
      // The frames are said to take a time that depends on the count alone, whatever the machine.
      await page.evaluate(() => {
        const request = requestAnimationFrame;
        let [now, last] = [0, 0];
        globalThis.affordable = 1e9;
        performance.now = () => now;
        globalThis.requestAnimationFrame = (draw) =>
          request((time) => {
            if (time !== last) now += globalThis.view?.body?.count > affordable ? 50 : 1000 / 60;
            last = time;
            draw(now);
          });
      });
      const settings = 'count=auto&max_count=3400&max_speed=0';
      await addView(page, { scene: 'particles', settings });
      await page.waitForFunction(() => view.body.count === 3400, null, { polling: 50 });
      await page.evaluate(() => (globalThis.affordable = 2600));
      await page.waitForFunction(() => view.body.count <= 2600, null, { polling: 50 });
      await page.evaluate(() => (view.paused = true));
      assert.match(await page.locator('#readout').innerText(), /quality\s+low/);
    }));

  test('a bad value in the URL is shown as text, with a way on', () =>
    open(`${demo}&lattice.cols=<b>x</b>`, {}, async (page) => {
      await assert.rejects(findView(page), /cols must be a whole number/);
      assert.match(await page.getByRole('alert').innerText(), /^cols must be .* not "<b>x<\/b>"$/);
      await look(page, 'error');
      await page.getByRole('button', { name: 'default settings' }).click();
      await findView(page);
      assert.equal(await get(page, 'fabric'), 'flag-nylon');
      assert.equal(await page.getByRole('alert').isVisible(), false);
    }));

  test('a URL that would stall the tab is refused', async () => {
    for (const [query, message] of [
      ['substeps=10000&sweeps=10000', /substeps must be at most 32 in a URL, not 10000/],
      ['flag.sheet_vertices=[2,4000]', /sheet_vertices must be at most 512 in a URL, not 4000/],
      ['cols=400&rows=400&substeps=32&sweeps=16', /need 81,920,000 updates a frame/],
    ]) {
      await open(`${demo}&${query}`, {}, (page) => assert.rejects(findView(page), message));
    }
    await open(`${front}?sheet_vertices=[200,200]&bend=1e6`, {}, (page) =>
      assert.rejects(findView(page), /updates a frame/),
    );
  });

  test('a bad attribute rejects, sends an event and is shown', () =>
    open(blank, {}, async (page) => {
      await addView(page, { paused: '' });
      for (const [name, value, message] of [
        ['scene', 'jelly', /^scene must be "flag" .* or "particles", not "jelly"/],
        ['backend', 'gpu', /^backend "gpu" needs WebGPU/],
        ['settings', 'stifness=1', /"stifness"; the nearest is "stiffness"/],
        ['settings', 'latice.cols=1', /"latice.cols"/],
        ['settings', 'cols=40000&rows=40000', /^cols x rows .* too many/],
      ]) {
        const told = await page.evaluate(
          async ([name, value]) => {
            const event = new Promise((resolve) => view.addEventListener('error', resolve));
            view.setAttribute(name, value);
            return [await view.ready.catch((error) => error.message), (await event).error.message];
          },
          [name, value],
        );
        told.push(await page.getByRole('alert').innerText());
        for (const text of told) assert.match(text, message);
        await page.evaluate((name) => (view.removeAttribute(name), view.ready), name);
      }
    }));

  test('it pauses by its button, off screen and in a hidden tab', () =>
    open(blank, {}, async (page) => {
      await addView(page, { settings: small, style: 'height: 100vh; margin-bottom: 200vh' });
      const setHidden = (hidden) =>
        page.evaluate((value) => {
          Object.defineProperty(document, 'hidden', { value, configurable: true });
          document.dispatchEvent(new Event('visibilitychange'));
        }, hidden);
      const pause = () => page.getByLabel('Pause').click();
      const scroll = (y) => page.evaluate((y) => scrollTo(0, y), y);
      for (const [stop, resume] of [
        [pause, pause],
        [() => scroll(1e4), () => scroll(0)],
        [() => setHidden(true), () => setHidden(false)],
      ]) {
        await page.waitForFunction(() => view.stats.fps > 0);
        await stop();
        await page.waitForFunction(() => view.stats.fps === 0);
        await assertStandsStill(page);
        await resume();
      }
      await waitForSteps(page, 1);
    }));

  test('particles that start undisplayed fill the size that they are shown at', () =>
    open(blank, {}, async (page) => {
      const settings = 'count=300&gravity=[0,0]';
      await addView(page, { scene: 'particles', settings, hidden: '' });
      await page.evaluate(() => (view.hidden = false));
      await waitForSteps(page, 1);
      assert.ok(Math.max(...(await positions(page))) > 600);
    }));

  test('with reduced motion it shows a still picture until it is told to play', () =>
    open(blank, { reducedMotion: 'reduce' }, async (page) => {
      await addView(page, { settings: 'cols=20&rows=20' });
      const start = await positions(page);
      await assertStandsStill(page);
      assert.ok((await findBody(page)).count > 5000);
      await page.getByTitle('Play').click();
      await waitForSteps(page, 3);
      assert.notDeepEqual(await positions(page), start);
      await page.getByTitle('Pause').click();
      await page.getByLabel('Reset').click();
      assert.deepEqual(await positions(page), start);
    }));

  test('full screen, and a source link that leads to the source', () =>
    open(`${demo}&${small}`, { reducedMotion: 'reduce' }, async (page) => {
      await findView(page);
      await page.getByLabel('Full screen').click();
      await page.waitForFunction(() => document.fullscreenElement === view);
      const address = await page.getByLabel('Source code').evaluate((link) => link.href);
      const input = Buffer.from(await (await fetch(address)).arrayBuffer());
      const files = execFileSync('tar', ['--list', '--gzip'], { input, encoding: 'utf8' });
      assert.match(files, /^billow\/src\/physics\/lattice\.inl$/m);
      assert.doesNotMatch(files, /node_modules|\/dist\//);
    }));
});
