// What users do between frames, each at two sizes. Every function gives the work to time.
import { execFileSync } from 'node:child_process';

import { createWorld } from 'billow-physics';
import { BodyMesh, ClothMesh, ObjectCollider } from 'billow-physics/three';
import { Mesh, PlaneGeometry, SphereGeometry } from 'three';

const sideOf = (vertices) => Math.round(Math.sqrt(vertices));

function addSheet(world, vertices) {
  const side = sideOf(vertices);
  return world.add('cloth', { sheet_vertices: [side - 3, side + 3], substeps: 1 });
}

function addScraps(world, count) {
  for (let space = 0; space < count; ++space) {
    world.add('cloth', { sheet_vertices: [4, 4], substeps: 2, space });
  }
  world.step(1 / 60);
}

/** The work's name, its larger size, and its set-up. The smaller size is a tenth. */
export const features = [
  ['Add a sheet (vertices)', 100_000, (world, size) => () => addSheet(world, size)],
  [
    'Make a `ClothMesh` of a geometry with no index (vertices)',
    100_000,
    (world, size) => {
      const geometry = new PlaneGeometry(1, 1, sideOf(size), sideOf(size)).toNonIndexed();
      return () => new ClothMesh(world, geometry);
    },
  ],
  [
    'Make an `ObjectCollider` (vertices)',
    100_000,
    (world, size) => {
      const mesh = new Mesh(new SphereGeometry(1, sideOf(size), sideOf(size)));
      return () => new ObjectCollider(world, mesh);
    },
  ],
  [
    'Save and restore a sheet (vertices)',
    100_000,
    (world, size) => {
      addSheet(world, size);
      return async () => world.restore(await world.save());
    },
  ],
  [
    'Add and step tiny cloths, each in its own space',
    3000,
    (world, size) => () => addScraps(world, size),
  ],
  [
    'Make a `BodyMesh` of each',
    3000,
    (world, size) => {
      addScraps(world, size);
      return () => world.bodies.map((body) => new BodyMesh(body));
    },
  ],
  [
    "Take a frame's hits",
    1_000_000,
    (world, size) => {
      world.add('collider');
      const rain = world.add('particles', { dimensions: 3, capacity: size, max_hits: size });
      const downpour = { rate: 0, position: [0, 0.05, 0], direction: [0, -1, 0], speed: 9 };
      world.add('emitter', downpour).burst(size);
      world.step(1 / 60, 2);
      return () => rain.hits();
    },
  ],
];

/** Milliseconds of this thread. */
export async function timeFeature(prepare, size) {
  const world = await createWorld({ backend: 'cpu' });
  const work = prepare(world, size);
  const start = process.threadCpuUsage();
  await work();
  const { user, system } = process.threadCpuUsage(start);
  world.dispose();
  return (user + system) / 1000;
}

/** Milliseconds of a new process's main thread, from the import to a default cloth's first vertices. */
export function timeStart() {
  const script = `
    const start = process.threadCpuUsage();
    const world = await (await import('billow-physics')).createWorld();
    const { vertices } = world.add('cloth');
    world.step(1 / 60);
    vertices.update();
    const { user, system } = process.threadCpuUsage(start);
    console.log((user + system) / 1000);`;
  const options = { cwd: import.meta.dirname, encoding: 'utf8' };
  return Number(execFileSync(process.execPath, ['--input-type=module', '--eval', script], options));
}
