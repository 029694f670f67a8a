// Chromium, a server on loopback, and pages whose console is watched.
import assert from 'node:assert/strict';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { after, before } from 'node:test';

import { chromium } from 'playwright-core';
import { PNG } from 'pngjs';
import { preview } from 'vite';

export const root = join(import.meta.dirname, '../../..');

// Far above any wait that succeeds, even on a loaded machine.
const patience = 120_000; // ms

const usualViewport = { width: 640, height: 420 };

const quietFlags = ['--disable-quic', '--disable-background-networking'];
const flags = {
  // A software adapter. With the first flag alone, drawing loses the device.
  webgpu: [
    '--enable-unsafe-webgpu',
    '--enable-features=Vulkan',
    '--use-vulkan=swiftshader',
    '--use-angle=swiftshader',
  ],
  // `navigator.gpu` exists, and gives no adapter.
  webgl: ['--disable-gpu', '--enable-unsafe-swiftshader'],
};

function findChromium() {
  const found =
    process.env.BILLOW_CHROMIUM ??
    ['chromium', 'chromium-browser', 'google-chrome']
      .flatMap((name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name)))
      .find(existsSync);
  if (!found) throw new Error('Put chromium on PATH, or its path in BILLOW_CHROMIUM.');
  return found;
}

/** `graphics` is "webgpu" or "webgl". */
export function launch(graphics, moreFlags = []) {
  const args = [...quietFlags, ...flags[graphics], ...moreFlags];
  return chromium.launch({ executablePath: findChromium(), args });
}

/** Serves a folder's files as they are, with no special headers. */
export async function serve(folder) {
  const server = await preview({
    configFile: false,
    logLevel: 'silent',
    appType: 'mpa',
    root: folder,
    build: { outDir: '.' },
    preview: { host: '127.0.0.1', port: 0, cors: false },
  });
  return { url: server.resolvedUrls.local[0], close: () => server.close() };
}

// What Chromium says of the machine, and not of the page.
const aboutTheMachine = /No available adapters|GPU stall due to ReadPixels/;

/**
 * Gives a group of tests a browser, and a server of the repository's files. The tests take turns in
 * one tab, since opening one costs more than most of them do.
 */
export function useBrowser(graphics, tabOptions = {}) {
  let browser, server, page;
  before(async () => {
    [browser, server] = await Promise.all([launch(graphics), serve(root)]);
    page = await openTab(browser, tabOptions);
  });
  after(() => Promise.all([browser?.close(), server?.close()]));
  // Opens `path`, after adding the init scripts in `scripts`.
  return async (path, options, use) => {
    const { scripts = [], viewport = usualViewport, reducedMotion = null, expected } = options;
    await page.setViewportSize(viewport);
    await page.emulateMedia({ reducedMotion });
    const added = await Promise.all(scripts.map((script) => page.addInitScript(script)));
    try {
      await visit(page, server.url + path, use, expected);
    } finally {
      await Promise.all([...added.map((script) => script.dispose()), page.unrouteAll()]);
      await page.mouse.move(-1, -1);
      await page.mouse.up();
    }
  };
}

export async function openTab(browser, options) {
  const page = await browser.newPage({ viewport: usualViewport, ...options });
  page.setDefaultTimeout(patience);
  return page;
}

/** Runs `use` with the page at `url`, and fails if its console shows an error or a warning. */
export async function visit(page, url, use, expected) {
  const problems = [];
  const onError = (error) => problems.push(error.stack);
  const onMessage = (message) => {
    const text = message.text();
    if (!['error', 'warning'].includes(message.type())) return;
    if (!aboutTheMachine.test(text) && !expected?.test(text)) problems.push(text);
  };
  page.on('pageerror', onError).on('console', onMessage);
  try {
    await page.goto(url);
    return await use(page);
  } finally {
    page.off('pageerror', onError).off('console', onMessage);
    await page.goto('about:blank');
    assert.deepEqual(problems.slice(0, 3), []);
  }
}

/** Takes a screenshot, keeps it in build/screenshots if it has a name, and decodes it. */
export async function look(page, name) {
  const png = await page.screenshot();
  if (name) {
    mkdirSync(join(root, 'build/screenshots'), { recursive: true });
    writeFileSync(join(root, 'build/screenshots', `${name}.png`), png);
  }
  return PNG.sync.read(png);
}

/** The number, centre and extent of the pixels for which `test(r, g, b)` holds. */
export function find({ width, height, data }, test) {
  const found = { count: 0, x: 0, y: 0, left: width, right: -1, top: height, bottom: -1 };
  for (let y = 0, i = 0; y < height; ++y) {
    for (let x = 0; x < width; ++x, i += 4) {
      if (!test(data[i], data[i + 1], data[i + 2])) continue;
      ++found.count;
      found.x += (x - found.x) / found.count;
      found.y += (y - found.y) / found.count;
      found.left = Math.min(found.left, x);
      found.right = Math.max(found.right, x);
      found.top = Math.min(found.top, y);
      found.bottom = y;
    }
  }
  return found;
}

/** Repeats `check` until it stops throwing. */
export async function eventually(check) {
  for (const deadline = Date.now() + patience; ;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await new Promise((resolve) => setTimeout(resolve, 100));
    }
  }
}
