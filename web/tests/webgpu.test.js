// Cloth, contact and pools on WebGPU. They share a page and a device, because a software adapter takes
// far longer to compile their shaders than to run them.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { checkPull, pullSheets } from './support/batches.js';
import { useBrowser } from './support/browser.js';
import { checkColumn, checkStart, countStart, dressColumn } from './support/character.js';
import { assertGoesOn, sample, saveAndGoOn } from './support/checkpoints.js';
import { near } from './support/checks.js';
import { hangStrip, playShared } from './support/cloth.js';
import { checkGeometry, dragFlag } from './support/drawn-cloth.js';
import { checkBursts, dropBursts, stirCloud } from './support/particles.js';
import { spyOnGraphics } from './support/spy.js';

const open = useBrowser('webgpu');
const options = { viewport: { width: 320, height: 240 }, scripts: [spyOnGraphics] };
const backend = 'gpu';

const checks = {
  async 'cloth agrees with WebAssembly, and with ρgL²/2K'(page) {
    const cpu = await page.evaluate(playShared, 'cpu');
    const gpu = await page.evaluate(playShared, 'gpu');
    near(cpu[0][3 * 80 + 1], 0.05, 1e-5, 'the grab');
    const tolerances = {
      positions: 5e-4,
      normals: 0.01,
      strains: 1e-3,
      places: 0.02,
      surface: 0.01,
    };
    for (const [i, [what, tolerance]] of Object.entries(tolerances).entries()) {
      assert.equal(gpu[i].length, cpu[i].length);
      cpu[i].forEach((number, at) => near(gpu[i][at], number, tolerance, what));
    }
    near(await page.evaluate(hangStrip, { backend }), 1, 0.05);
  },

  async 'a batch is grabbed, read and reset'(page) {
    checkPull(await page.evaluate(pullSheets, backend));
  },

  async 'contacts are counted, and A1: pins do not lag'(page) {
    checkStart(await page.evaluate(countStart, backend));
    checkColumn(await page.evaluate(dressColumn, { backend, bindMode: 'attached', frames: 4 }));
  },

  async 'a restored world goes on bit for bit'(page) {
    assertGoesOn(await page.evaluate(saveAndGoOn, { backend, sample }));
  },

  async 'P4: bursts and hits, and the same cloud as on WebAssembly'(page) {
    checkBursts(await page.evaluate(dropBursts, backend));
    const expected = await stirCloud('cpu');
    for (const [i, x] of (await page.evaluate(stirCloud, backend)).entries()) {
      near(x, expected[i], 2e-3);
    }
  },

  'a geometry becomes cloth': (page) => checkGeometry(page, 'webgpu', backend),

  async 'the flag is dragged by a ray, and its heat map shows the pull'(page) {
    await page.setViewportSize({ width: 240, height: 240 });
    await page.evaluate(async () => {
      document.body.replaceChildren();
      GPUAdapter.prototype.requestDevice = async () => globalThis.testDevice;
      await import('/web/dist/billow-view.js');
    });
    await dragFlag(page, 'webgpu');
  },
};

test('with WebGPU', (t) =>
  open('web/tests/pages/plain.html', options, async (page) => {
    await page.evaluate(async () => {
      globalThis.testDevice = await (await import('billow-physics')).openDevice();
    });
    for (const [name, check] of Object.entries(checks)) await t.test(name, () => check(page));
  }));
