// node embed.js FOLDER: turns the C++ build in FOLDER into the modules of src/generated.
//
// The engine travels inside a JavaScript module, so no bundler or server has to be told of it. It is
// compressed first, because gzip undoes base64's growth only on bytes that were dense already.
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';

import { readScene } from './scenes.js';

const build = process.argv[2];
const generated = join(import.meta.dirname, '../src/generated');
const packed = gzipSync(readFileSync(join(build, 'billow.wasm')), { level: 9 });

mkdirSync(generated, { recursive: true });
copyFileSync(join(build, 'tables.ts'), join(generated, 'tables.ts'));
writeFileSync(
  join(generated, 'module.ts'),
  `export const packedModule: string = '${packed.toString('base64')}';\n`,
);

const shown = ['flag', 'walk', 'curtain', 'tablecloth', 'pile', 'towel', 'fabrics'];
const scenes = Object.fromEntries(shown.map((name) => [name, readScene(name)]));
writeFileSync(
  join(generated, 'scenes.ts'),
  `import type { BodyOptions } from '../body.js';

export interface ClothSceneData { settle: number; cloths: BodyOptions<'cloth'>[]; colliders: BodyOptions<'collider'>[] }
export const clothScenes: Record<'${shown.join("' | '")}', ClothSceneData> = ${JSON.stringify(scenes)};
`,
);
