// node serve.js [PORT]: serves the built demo page to this machine alone.
import { join } from 'node:path';

import { preview } from 'vite';

const port = Number(process.argv[2] ?? 8080);
if (!Number.isInteger(port) || port < 0 || port > 65535 || process.argv.length > 3) {
  console.error('usage: ./dev web [PORT]');
  process.exit(2);
}

const server = await preview({
  configFile: false,
  appType: 'mpa',
  root: join(import.meta.dirname, '../../build'),
  build: { outDir: 'site' },
  preview: { host: '127.0.0.1', port },
});
console.log(`Billow is at ${server.resolvedUrls.local[0]} (add ?cpu for WebAssembly)`);
