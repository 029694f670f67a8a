// The packed tarball, installed in a scratch project as a user would.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { cpSync, mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, before, test } from 'node:test';

import { build, createLogger, createServer } from 'vite';

import { find, launch, look, openTab, root, serve, visit } from './support/browser.js';

const web = join(root, 'web');
const project = mkdtempSync(join(tmpdir(), 'billow-project-'));
const run = (program, ...args) => execFileSync(program, args, { cwd: project, encoding: 'utf8' });
let browser, page;

before(async () => {
  cpSync(join(import.meta.dirname, 'project'), project, { recursive: true });
  const tarball = run('npm', 'pack', '--silent', web).trim();
  run('npm', 'install', '--silent', '--offline', '--no-audit', `./${tarball}`);
  for (const name of ['three', '@types']) {
    symlinkSync(join(web, 'node_modules', name), join(project, 'node_modules', name));
  }
  browser = await launch('webgl');
  page = await openTab(browser);
});

after(async () => {
  await browser?.close();
  rmSync(project, { recursive: true });
});

function checkPage(url) {
  return visit(page, url, async () => {
    await page.waitForFunction(() => document.title === 'drawn');
    const picture = await look(page, 'vite');
    assert.ok(find(picture, (r, g, b) => r > 150 && g + b < 100).count > 1000, 'the mesh');
    assert.ok(
      find(picture, (r, g, b) => r < 100 && g > 150 && b > 150).count > 1000,
      'the element',
    );
  });
}

test('Node runs the example, whose cloth rests on a ball of radius 0.25 m', () => {
  cpSync(join(root, 'examples/node/main.mjs'), join(project, 'example.mjs'));
  assert.match(run(process.execPath, 'example.mjs'), /rests at y = 0\.25/);
});

test('its types accept right calls and refuse wrong ones', () => {
  assert.equal(run(join(web, 'node_modules/.bin/tsc'), '--project', '.'), '');
});

test('Vite builds it with no configuration and no warning', async (t) => {
  const warnings = [];
  const customLogger = { ...createLogger('silent'), warn: (text) => warnings.push(text) };
  await build({ root: project, logLevel: 'warn', customLogger });
  // Any page with three.js is over Vite's advisory size.
  assert.deepEqual(
    warnings.filter((text) => !text.includes('larger than 500 kB')),
    [],
  );
  const server = await serve(join(project, 'dist'));
  t.after(server.close);
  await checkPage(server.url);
});

test("Vite's development server runs it", async (t) => {
  const server = await createServer({
    root: project,
    logLevel: 'silent',
    server: { host: '127.0.0.1', port: 0 },
  });
  t.after(() => server.close());
  await server.listen();
  await checkPage(server.resolvedUrls.local[0]);
});
