// One fountain in Billow and in three.quarks: a cone with ranges of speed and lifetime, gravity, and
// colour, opacity and size over life. Each gives `step`, `prepare`, which also fills the instances'
// attributes, and `survey`.
import { createWorld } from 'billow-physics';
import { MeshBasicMaterial, Scene } from 'three';
import * as quarks from 'three.quarks';

const frameTime = 1 / 60;
const speed = [7, 9];
const lifetime = [1.5, 2];
const cone = 10; // degrees
const [first, last] = [
  { color: [0.6, 0.9, 1], opacity: 1, size: 0.02 },
  { color: [0, 0.3, 1], opacity: 0, size: 0.04 },
];

function surveyOf(heights) {
  return { alive: heights.length, height: heights.reduce((a, b) => a + b) / heights.length };
}

export async function billowFountain(rate) {
  const world = await createWorld({ backend: 'cpu' });
  const ends = { end_color: last.color, end_opacity: last.opacity, end_size: last.size };
  const drops = world.add('particles', { dimensions: 3, ...first, ...ends });
  world.add('emitter', { rate, cone, speed, lifetime });
  drops.set({ capacity: drops.neededCapacity() });
  const step = () => world.step(frameTime);
  return {
    step,
    prepare: () => (step(), drops.vertices.update()),
    async survey() {
      const [positions, lives] = [await drops.positions(), await drops.lives()];
      const rows = Array.from({ length: drops.count }, (_, row) => row);
      const live = rows.filter((row) => lives[2 * row] < lives[2 * row + 1]);
      return surveyOf(live.map((row) => positions[3 * row + 1]));
    },
  };
}

export function quarksFountain(rate) {
  const { ConstantValue, IntervalValue, Vector3, Vector4 } = quarks;
  const [from, to] = [first, last].map(({ color, opacity }) => new Vector4(...color, opacity));
  const growth = [0, 1, 2, 3].map((third) => 1 + ((last.size / first.size - 1) * third) / 3);
  const system = new quarks.ParticleSystem({
    duration: 1e6,
    shape: new quarks.ConeEmitter({ radius: 1e-6, angle: (cone * Math.PI) / 180 }),
    emissionOverTime: new ConstantValue(rate),
    startSpeed: new IntervalValue(...speed),
    startLife: new IntervalValue(...lifetime),
    startSize: new ConstantValue(first.size),
    material: new MeshBasicMaterial(),
    // Its cone points along z. In its own space nothing has to be transformed, which is its fastest.
    worldSpace: false,
    behaviors: [
      new quarks.ApplyForce(new Vector3(0, 0, -1), new ConstantValue(9.81)),
      new quarks.ColorOverLife(new quarks.ColorRange(from, to)),
      new quarks.SizeOverLife(new quarks.PiecewiseBezier([[new quarks.Bezier(...growth), 0]])),
    ],
  });
  const batches = new quarks.BatchedRenderer();
  new Scene().add(batches, system.emitter);
  batches.addSystem(system);
  return {
    step: () => system.update(frameTime),
    prepare: () => batches.update(frameTime),
    survey: () =>
      surveyOf(system.particles.slice(0, system.particleNum).map(({ position }) => position.z)),
  };
}

/** Runs both until they are full, and throws unless they then hold the same fountain. */
export async function fill(fountains) {
  const surveys = [];
  for (const { prepare, survey } of fountains) {
    for (let frame = 0; frame < 150; ++frame) prepare();
    surveys.push(await survey());
  }
  const [ours, theirs] = surveys;
  if (
    Math.abs(theirs.alive / ours.alive - 1) > 0.03 ||
    Math.abs(theirs.height - ours.height) > 0.15
  ) {
    throw new Error(`the fountains differ: ${JSON.stringify(surveys)}`);
  }
  return ours.alive;
}
