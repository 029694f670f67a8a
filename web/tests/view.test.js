// What <billow-view> draws, and how it answers a pointer, on each way of drawing.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';

import { eventually, find, look, useBrowser } from './support/browser.js';
import { imitatePhone, spyOnGraphics } from './support/spy.js';
import {
  addView,
  blank,
  bright,
  demo,
  findBody,
  findView,
  fingers,
  passing,
  positions,
  waitForFrames,
  waitForSteps,
} from './support/view.js';

const viewport = { width: 400, height: 300 };
// It stands still until it is touched.
const still = { bare: '', settings: 'cols=9&rows=9&pins=none&gravity=0&damping=0.9' };
const width = ({ left, right }) => right - left;

function pixel({ width, data }, x, y) {
  return [...data.subarray(4 * (y * width + x), 4 * (y * width + x) + 3)];
}

function assertColour(actual, expected, tolerance) {
  const close = expected.every((part, i) => Math.abs(255 * part - actual[i]) <= tolerance);
  assert.ok(close, `${actual} is not ${expected.map((part) => 255 * part)}`);
}

function testDrawing(open, graphics, backend) {
  test('the demo page runs both scenes from a sub-path, and says on what', () =>
    open(`${demo}&particles.count=2500`, { scripts: [spyOnGraphics] }, async (page) => {
      await findView(page);
      await page.waitForFunction(() => view.stats.fps > 0 && view.stats.solver > 0);
      const readout = await page.locator('#readout').innerText();
      assert.match(readout, new RegExp(`^${backend}[^]*nodes\\s+3,136\\s+springs\\s+18,258`));
      assert.ok((await findBody(page, `lattice-${graphics}`)).count > 10_000);
      await page.getByLabel('Shaded surface').click();
      assert.ok((await findBody(page, `surface-${graphics}`)).count > 10_000);

      await page.getByRole('button', { name: 'particles' }).click();
      await findView(page);
      await page.waitForFunction(() => (view.paused = view.stats.steps >= 40));
      assert.match(await page.locator('#readout').innerText(), /particles\s+2,500/);
      assert.ok((await findBody(page, `particles-${graphics}`)).count > 5_000);
      // Only the timestamps, 16 bytes at a time, and never a body.
      assert.ok((await page.evaluate(() => spy.readBytes)) < 2500 * 8);
    }));

  test('a drag moves a node, and a drag of the background orbits', () =>
    open(blank, { viewport }, async (page) => {
      await addView(page, still);
      const start = await findBody(page);
      const before = await positions(page);
      await page.mouse.move(start.x, start.y);
      await page.mouse.down();
      await page.mouse.move(start.x + 90, start.y, { steps: 3 });
      await eventually(async () => {
        const body = await findBody(page);
        assert.ok(Math.abs(body.x - start.x - 90) < 25, 'the sheet follows the pointer');
      });
      await page.mouse.up();
      assert.ok((await positions(page))[3 * 40] > before[3 * 40] + 0.2);

      await page.evaluate(() => view.reset());
      await page.mouse.move(10, 290);
      await page.mouse.down();
      // To a yaw of 90 degrees, from which the sheet is seen edge on.
      await page.mouse.move(-92, 290, { steps: 3 });
      await eventually(async () => assert.ok(width(await findBody(page)) < width(start) / 3));
      await page.mouse.up();
      assert.ok(Math.abs((await positions(page))[3 * 40]) < 0.05, 'orbiting moves no node');
    }));

  test('springs are coloured by strain, and nodes by speed', () =>
    open(blank, { viewport }, async (page) => {
      await addView(page, { bare: '', paused: '', settings: 'cols=3&rows=3' });
      const show = async (scale, speed) => {
        const rows = Array.from({ length: 9 }, (_, i) => {
          const [x, y] = [(i % 3) - 1, 1 - Math.floor(i / 3)];
          return [0.12 * scale * x, 0.12 * scale * y, 0, speed, 0, 0];
        });
        await page.evaluate((rows) => (view.body.write(rows), view.set({})), rows.flat());
        await waitForFrames(page, 2);
        const picture = await look(page);
        return {
          rose: find(picture, (r, g, b) => r > 100 && g < 0.4 * r && b < 0.6 * r).count,
          blue: find(picture, (r, g, b) => b > 120 && g < 0.5 * b && r < 0.3 * b).count,
          pink: find(picture, (r, g, b) => r > 240 && g < 120 && b > 180).count,
        };
      };
      assert.deepEqual(await show(1, 0), { rose: 0, blue: 0, pink: 0 });
      const stretched = await show(1.18, 0);
      assert.ok(stretched.rose > 200 && stretched.blue === 0, JSON.stringify(stretched));
      const compressed = await show(0.82, 4);
      assert.ok(compressed.blue > 200 && compressed.pink > 100, JSON.stringify(compressed));
    }));

  test('particles have the colour of their speed, and trails fade to black', () =>
    open(blank, { viewport }, async (page) => {
      const start = [50.5, 40.5, 0, 0, 100.5, 40.5, 400, 0, 150.5, 200.5, 0, 800];
      const settings = `gravity=[0,0]&start=[${start}]`;
      await addView(page, { scene: 'particles', bare: '', paused: '', settings });
      await waitForFrames(page, 2);
      const picture = await look(page);
      assertColour(pixel(picture, 50, 40), [0, 0.5, 0.5], 2);
      assertColour(pixel(picture, 100, 40), [0.45 * 0.75, 0.65 * 0.75, 0.75], 2);
      assertColour(pixel(picture, 150, 200), [0.9, 0.3, 1], 2);

      const lit = async () => find(await look(page), (r, g, b) => r + g + b > 0);
      await page.evaluate(() => (view.paused = false));
      await eventually(async () => assert.ok((await lit()).count > 100, 'there are trails'));
      await page.evaluate(() => view.body.write(Array(3).fill([20.5, 20.5, 0, 0]).flat()));
      await eventually(async () => {
        const { right, bottom } = await lit();
        assert.ok(right < 24 && bottom < 24, 'all else is true black');
      });
    }));

  test('the pointer pushes particles away', () =>
    open(blank, { viewport }, async (page) => {
      const settings = 'gravity=[0,0]&start=[200,150,0,0]&repulsion_radius=100';
      await addView(page, { scene: 'particles', bare: '', settings });
      await page.mouse.move(180, 150);
      await eventually(async () => assert.ok((await positions(page))[0] > 210));
      assert.deepEqual(await page.evaluate(() => view.body.get('box')), [400, 300]);
      await page.setViewportSize({ width: 300, height: 200 });
      await page.waitForFunction(() => view.body.get('box').join() === '300,200');
    }));

  test('a crowd of particles, and then none, are drawn', () =>
    open(blank, { viewport }, async (page) => {
      await addView(page, { scene: 'particles', bare: '', paused: '', settings: 'count=60000' });
      // Random points light 1 - exp(-60000 / 120000) of the pixels.
      assert.ok(Math.abs((await findBody(page)).count / 120_000 - 0.393) < 0.02);
      await page.evaluate(() => view.set({ count: 0 }));
      assert.equal((await findBody(page)).count, 0);
    }));

  test('two on a page run apart, and removing them frees everything', () =>
    open(blank, { viewport, scripts: [spyOnGraphics] }, async (page) => {
      const half = { bare: '', style: 'height: 50vh; min-height: 0' };
      await addView(page, { ...half, settings: 'cols=12&rows=12' });
      await page.evaluate(() => (globalThis.first = view));
      await addView(page, { ...half, scene: 'particles', settings: 'count=500' });
      await waitForSteps(page, 5);
      const both = await findBody(page, `two-${graphics}`);
      assert.ok(both.top < 100 && both.bottom > 200);

      const body = await page.evaluateHandle(() => first.body);
      await page.evaluate(() => first.remove());
      assert.equal(await body.evaluate((body) => body.removed), true);
      await waitForSteps(page, 5);
      // Removed while it starts, too.
      await page.evaluate(async () => {
        view.remove();
        document.body.append(first);
        await new Promise((resolve) => setTimeout(resolve));
        first.remove();
      });
      await page.waitForFunction(
        () =>
          spy.devices.length + spy.contexts.length >= 3 &&
          spy.devices.every(({ lost }) => lost) &&
          spy.contexts.every((context) => context.isContextLost()),
      );
    }));
}

describe('with WebGPU', () => {
  const open = useBrowser('webgpu');
  testDrawing(open, 'webgpu', 'WebGPU');

  test("E2: every view draws at a phone's limits", () =>
    open(blank, { viewport, scripts: [imitatePhone] }, async (page) => {
      await addView(page, { bare: '', settings: 'cols=20&rows=20&floor=-1.5' });
      const limits = await page.evaluate(() => {
        const { limits } = view.body.world.device;
        return [limits.maxStorageBuffersInVertexStage, limits.maxComputeWorkgroupStorageSize];
      });
      assert.deepEqual(limits, [0, 16384]);
      for (const [name, value] of [
        ['bare', ''],
        ['surface', ''],
        ['settings', 'particles.gravity=[0,0]&particles.count=4000'],
        ['scene', 'particles'],
      ]) {
        await page.evaluate(
          ([name, value]) => (view.setAttribute(name, value), view.ready),
          [name, value],
        );
        await waitForSteps(page, 2);
        assert.ok(find(await look(page), (r, g) => g > 40).count > 1500, name);
        assert.equal(await page.evaluate(() => view.stats.backend), 'WebGPU');
      }
    }));

  test('?cpu runs on WebAssembly', () =>
    open(`${demo}&cpu`, { scripts: [spyOnGraphics] }, async (page) => {
      await findView(page);
      assert.equal(await page.locator('#backend').innerText(), 'WebAssembly');
      assert.equal(await page.evaluate(() => spy.devices.length), 0);
    }));

  test('after a lost device it goes on with a new one, and then on the CPU', () =>
    open(blank, { viewport }, async (page) => {
      await addView(page, still);
      await page.evaluate(() => view.set({ rows: 5 }));
      // However slow the machine, the two losses are then within a minute.
      await page.evaluate(() => void (performance.now = () => 0));
      for (const [where, backend] of [
        ['a new device', 'WebGPU'],
        ['the CPU', 'WebAssembly'],
      ]) {
        await page.evaluate(() => view.body.world.device.destroy());
        await page
          .getByText(`started again on ${where}, because the GPU device was lost`)
          .waitFor(passing);
        await waitForSteps(page, 3);
        const { stats } = await page.evaluate(() => ({ stats: view.stats }));
        assert.deepEqual([stats.backend, stats.figures.nodes], [backend, 45]);
        assert.ok((await findBody(page)).bottom > 130);
      }
    }));
});

describe('without WebGPU', () => {
  const open = useBrowser('webgl');
  testDrawing(open, 'webgl', 'WebAssembly');

  test('after a lost WebGL context it goes on', () =>
    open(blank, { viewport, scripts: [spyOnGraphics], expected: /CONTEXT_LOST/ }, async (page) => {
      await addView(page, still);
      await page.evaluate(() => spy.contexts[0].getExtension('WEBGL_lose_context').loseContext());
      await page.getByText('started again on the CPU').waitFor(passing);
      assert.ok((await findBody(page)).bottom > 180);
    }));
});

describe('on a touch screen', () => {
  const open = useBrowser('webgl', { hasTouch: true });

  test('a finger drags, two pinch, and the wheel zooms', () =>
    open(blank, { viewport }, async (page) => {
      await addView(page, still);
      const start = await findBody(page);
      const touch = await fingers(page);
      await touch([start.x, start.y]);
      await touch([start.x - 70, start.y]);
      await eventually(async () => assert.ok((await findBody(page)).x < start.x - 45));
      await touch();

      await page.evaluate(() => view.reset());
      await touch([100, 150], [300, 150]);
      await touch([150, 150], [250, 150]);
      await touch();
      const scaleIs = (expected) =>
        eventually(async () => {
          const scale = width(await findBody(page)) / width(start);
          assert.ok(Math.abs(scale - expected) < 0.07, `the scale is ${scale}`);
        });
      await scaleIs(0.5);
      await page.mouse.move(200, 150);
      await page.mouse.wheel(0, -400);
      await scaleIs(0.5 / 0.9 ** 4);
    }));

  test("the controls fit a phone's screen", () =>
    open(demo, { viewport: { width: 340, height: 640 } }, async (page) => {
      await findView(page);
      await page.getByLabel('Settings').tap();
      for (const part of ['#scenes', '#tools', '#readout', '#panel']) {
        const { x, y, width, height } = await page.locator(part).boundingBox();
        assert.ok(x >= 0 && x + width <= 340 && y + height <= 640, part);
      }
      assert.ok(find(await look(page, 'phone'), bright).count > 5000);
    }));
});
