// Visitors' own meshes, dropped on the element or picked.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';

import { eventually, find, look, useBrowser } from './support/browser.js';
import { findView, front } from './support/view.js';

// A pyramid 400 units wide and 200 tall, far from the origin.
const corners = [0, 0, 0, 400, 0, 0, 400, 0, 400, 0, 0, 400, 200, 200, 200].map((x) => x + 5000);
const sides = [1, 0, 4, 2, 1, 4, 3, 2, 4, 0, 3, 4];
const closed = [...sides, 0, 1, 2, 0, 2, 3];

function lines(numbers, start) {
  return numbers.map((x, i) => (i % 3 === 0 ? `\n${start}${x}` : ` ${x}`)).join('');
}

function obj(faces) {
  const fromOne = faces.map((index) => index + 1);
  return `${lines(corners, 'v ')}${lines(fromOne, 'f ')}\n`;
}

function ply(faces) {
  return `ply\nformat ascii 1.0\nelement vertex 5
property float x\nproperty float y\nproperty float z
element face ${faces.length / 3}\nproperty list uchar int vertex_indices
end_header${lines(corners, '')}${lines(faces, '3 ')}\n`;
}

const soup = Buffer.from(
  new Float32Array(closed.flatMap((i) => corners.slice(3 * i, 3 * i + 3))).buffer,
);

function gltf(uri, more) {
  const bounds = { min: [5000, 5000, 5000], max: [5400, 5200, 5400] };
  return JSON.stringify({
    asset: { version: '2.0' },
    scenes: [{ nodes: [0] }],
    nodes: [{ mesh: 0 }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 }, material: 0 }] }],
    materials: [{ pbrMetallicRoughness: { baseColorTexture: { index: 0 } } }],
    textures: [{ source: 0 }],
    images: [{ uri: 'linked.png' }],
    accessors: [{ bufferView: 0, componentType: 5126, count: 18, type: 'VEC3', ...bounds }],
    bufferViews: [{ buffer: 0, byteLength: soup.length }],
    buffers: [{ uri, byteLength: soup.length }],
    ...more,
  });
}

function glb() {
  const words = (...numbers) => Buffer.from(new Uint32Array(numbers).buffer);
  const json = gltf().padEnd(1000);
  const chunks = [words(1000, 0x4e4f534a), Buffer.from(json), words(soup.length, 0x4e4942), soup];
  return Buffer.concat([words(0x46546c67, 2, 1028 + soup.length), ...chunks]);
}

async function drop(page, files) {
  const entries = Object.entries(files).map(([name, bytes]) => [name, [...Buffer.from(bytes)]]);
  const dataTransfer = await page.evaluateHandle((entries) => {
    const transfer = new DataTransfer();
    for (const [name, bytes] of entries)
      transfer.items.add(new File([new Uint8Array(bytes)], name));
    return transfer;
  }, entries);
  await page.dispatchEvent('billow-view', 'dragover', { dataTransfer });
  assert.ok(await page.getByText('Drop an OBJ').isVisible());
  await page.dispatchEvent('billow-view', 'drop', { dataTransfer });
}

/** Waits until the file is shown, and gives the role and the size of its mesh. */
async function shown(page, name) {
  await page.getByText(name, { exact: true }).waitFor();
  await findView(page);
  return page.evaluate(() => {
    const body = view.body.world.bodies.find((each) => each.get('mesh'));
    const { positions, triangles } = body.get('mesh');
    const top = (axis) => Math.max(...positions.filter((_, i) => i % 3 === axis));
    return [body.kind, triangles.length / 3, top(0), top(1)];
  });
}

describe('without WebGPU', () => {
  const open = useBrowser('webgl');
  const page = `${front}?scene=lattice&cols=8&rows=8`;
  const calm = { reducedMotion: 'reduce' };

  test('each format becomes a body or cloth of a metre, and no link is followed', () =>
    open(page, calm, async (page) => {
      await findView(page);
      const fetched = [];
      page.on('request', (request) => {
        if (/^http.*(?<!icon.svg)$/.test(request.url()))
          fetched.push(request.url().split('/').at(-1));
      });
      const marked = '<img src=x>.OBJ';
      for (const files of [
        { [marked]: obj(closed) },
        { 'a.ply': ply(closed) },
        { 'a.glb': glb() },
        { 'a.gltf': gltf(`data:application/octet-stream;base64,${soup.toString('base64')}`) },
        { 'b.gltf': gltf('parts/b%20c.bin'), 'b c.bin': soup },
      ]) {
        await drop(page, files);
        assert.deepEqual(await shown(page, Object.keys(files)[0]), ['collider', 6, 0.5, 0.5]);
      }
      await drop(page, { 'c.gltf': gltf(new URL('linked.bin', page.url()).href) });
      await page.getByText(/c.gltf cannot be used: it needs ".*linked.bin"/).waitFor();
      assert.deepEqual(fetched, ['billow-loaders.js']);

      // The sheet hangs on the pyramid's tip.
      const tip = await page.evaluate(async () => {
        view.body.world.step(1 / 60, 40);
        return Math.max(...(await view.body.positions()).filter((_, i) => i % 3 === 1));
      });
      assert.ok(tip > 0.49 && tip < 0.53, `${tip}`);

      const choosing = page.waitForEvent('filechooser');
      await page.getByLabel('Open your own mesh').click();
      const tent = { name: 'tent.obj', mimeType: 'text/plain', buffer: Buffer.from(obj(sides)) };
      await (await choosing).setFiles(tent);
      assert.deepEqual(await shown(page, 'tent.obj'), ['cloth', 1024, 0.5, 0.5]);
      const green = (r, g, b) => g > 80 && g > 2 * r && g > b;
      await eventually(async () => assert.ok(find(await look(page, 'own'), green).count > 3000));
      await page.getByRole('button', { name: 'Drape on it' }).click();
      assert.equal((await shown(page, 'tent.obj'))[0], 'collider');
    }));

  test('a bad file says why, and the scene goes on', () =>
    open(page, { ...calm, expected: /^THREE\./ }, async (page) => {
      await findView(page);
      const draco = { extensionsUsed: ['KHR_draco_mesh_compression'] };
      for (const [name, bytes, cause] of [
        ['a.fbx', 'x', 'the formats are .obj, .glb, .gltf, .ply'],
        ['empty.obj', '', 'it has no faces'],
        ['points.ply', ply([]), 'it has no faces'],
        ['beyond.obj', obj([0, 1, 9]), 'a face has a vertex that is missing'],
        ['beyond.ply', ply([0, 1, 9]), 'a face has a vertex that is missing'],
        ['dot.obj', obj([0, 0, 0]), 'all its vertices are in one place'],
        ['cut.glb', glb().subarray(0, 500), 'it is damaged'],
        ['text.gltf', 'hello', 'it is damaged'],
        ['small.gltf', gltf('a.bin', draco), 'it is compressed with Draco'],
      ]) {
        await drop(page, { [name]: bytes });
        await page.getByText(`${name} cannot be used: ${cause}`).waitFor();
      }
      assert.equal(await page.evaluate(() => view.body.kind), 'lattice');
    }));
});
