// Keeps a link or a file, which is someone else's choice, from stalling the tab of whoever opens it.
import type { Body } from '../body.js';
import { BillowError, reject } from '../error.js';
import type { ParameterInfo, Value } from '../parameters.js';
import type { World } from '../world.js';

// Elements times passes in a frame. At the first, a frame of cloth takes about a second.
const mostWorkOnCpu = 3e7;
const mostWorkOnGpu = 3e9;

/** Refuses a whole number above its slider's end, before a body of that size is made. */
export function checkLinkedValue({ name, type, panel }: ParameterInfo, value: Value): void {
  const [least, most] = panel;
  if (least === most || !['integer', 'integers', 'count'].includes(type)) return;
  for (const number of [value].flat()) {
    if (typeof number === 'number' && number > most) {
      reject(name, `at most ${most} in a URL`, number);
    }
  }
}

function passesOf(body: Body): number {
  if (body.kind === 'cloth') return body.report().substeps;
  const lattice = body as Body<'lattice'>;
  return body.kind === 'lattice' ? lattice.get('substeps') * lattice.get('sweeps') : 1;
}

/** Refuses values that are too much together, or through the substeps that a cloth picks. */
export function checkWork(world: World, cause: string, asker: string): void {
  const work = world.bodies.reduce((sum, body) => sum + body.count * passesOf(body), 0);
  const { device } = world;
  const most = device && !device.adapterInfo.isFallbackAdapter ? mostWorkOnGpu : mostWorkOnCpu;
  if (work <= most) return;
  const [asked, limit] = [work, most].map((number) => number.toLocaleString('en'));
  throw new BillowError(
    'bad_input',
    `${cause} need ${asked} updates a frame, and on this device ${asker} may ask for ${limit}`,
  );
}
