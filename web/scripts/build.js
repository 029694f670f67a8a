// Builds the package into web/dist and the demo page into build/site.
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

import { build } from 'rolldown';

const web = join(import.meta.dirname, '..');
const root = join(web, '..');
const dist = join(web, 'dist');
const site = join(root, 'build/site');
const bundled = ['three', 'lil-gui', 'npyjs'];

for (const folder of [dist, site]) rmSync(folder, { recursive: true, force: true });

// The core and the three.js objects stay plain modules.
execFileSync('tsc', ['--project', web], { stdio: 'inherit' });
for (const file of readdirSync(join(dist, 'element'))) {
  if (!['billow-view.d.ts', 'stats.d.ts'].includes(file)) rmSync(join(dist, 'element', file));
}

// The element is one file with all it needs, so that a page needs no import map. The loaders of mesh
// files are another, which it fetches when a visitor first opens one.
const bundles = ['billow-view.js', 'billow-loaders.js'];
for (const file of bundles) {
  await build({
    input: join(web, 'src/element', file.replace(/js$/, 'ts')),
    external: ['./billow-loaders.js'],
    makeAbsoluteExternalsRelative: false,
    moduleTypes: { '.css': 'text', '.html': 'text' },
    // three.js warns when it finds these marks of another copy. These share nothing with a page's.
    plugins: [
      {
        name: 'private-three',
        transform: {
          filter: { id: /node_modules\/three\//, code: 'window.__THREE_' },
          handler: (code) => code.replaceAll(/window\.__THREE(_NODES)?__/g, '({}).mark'),
        },
      },
    ],
    output: {
      file: join(dist, file),
      minify: true,
      codeSplitting: false,
      postBanner: `/*! Billow (MIT), with ${bundled.join(', ')}: see THIRD-PARTY.txt */`,
    },
  });
}

const notices = bundled.map((name) => {
  const folder = join(web, 'node_modules', name);
  const licence = readdirSync(folder).find((file) => /^licen[cs]e/i.test(file));
  return `${name}\n\n${readFileSync(join(folder, licence), 'utf8')}`;
});
notices.push(
  'The WebAssembly module holds code from Highway (Apache-2.0), libc++ (Apache-2.0 with LLVM\n' +
    'exceptions), and Emscripten and musl (MIT).\n',
);
writeFileSync(join(dist, 'THIRD-PARTY.txt'), notices.join(`\n${'-'.repeat(80)}\n\n`));
cpSync(join(root, 'LICENSE'), join(web, 'LICENSE'));

cpSync(join(web, 'demo'), site, { recursive: true });
for (const file of [...bundles, 'THIRD-PARTY.txt']) {
  cpSync(join(dist, file), join(site, file));
}

// What the page's source link leads to. Named one by one, so that no stray file is published.
const sources = [
  ...['CMakeLists.txt', 'CMakePresets.json', 'LICENSE', 'README.md', 'dev'],
  ...['apps', 'bench', 'cmake', 'deps', 'docs', 'include', 'scenes', 'scripts'],
  ...['src', 'tests', 'web'],
].filter((path) => existsSync(join(root, path)));
execFileSync('tar', [
  ...['--create', '--gzip', '--file', join(site, 'billow-source.tgz'), '--directory', root],
  ...['--owner=0', '--group=0', '--numeric-owner', '--transform', 's,^,billow/,S'],
  ...['.*', 'node_modules', 'web/dist', 'web/src/generated'].map((path) => `--exclude=${path}`),
  ...sources,
]);
