// The 3D particles of a built-in scene, with their emitters and forces.
import type { Body } from '../body.js';
import type { EffectData } from '../generated/scenes.js';
import type { World } from '../world.js';
import type { Values } from './settings.js';

// What a page can draw at a display's rate.
const mostOnHardware = 1_500_000;
const mostElsewhere = 50_000;

/** A scene with more particles than that gets fewer and larger ones, which give the same light. */
export function addEffect(world: World, data: EffectData, parameters: Values): Body<'particles'> {
  const { particles, emitters, forces } = data;
  const hardware = world.device && !world.device.adapterInfo.isFallbackAdapter;
  const wanted = emitters.reduce(
    (sum, { rate = 0, lifetime = 0 }) => sum + rate * Math.max(...[lifetime].flat()),
    0,
  );
  const share = Math.min((hardware ? mostOnHardware : mostElsewhere) / wanted, 1);
  const enlarged = (size?: number | null) => (size ? size / Math.cbrt(share) : undefined);
  const denser = (opacity?: number | null) =>
    opacity ? Math.min(opacity / Math.cbrt(share), 1) : (opacity ?? undefined);
  const body = world.add('particles', {
    ...particles,
    size: enlarged(particles.size),
    end_size: enlarged(particles.end_size),
    opacity: denser(particles.opacity),
    end_opacity: denser(particles.end_opacity),
    ...parameters,
  });
  for (const given of emitters) world.add('emitter', { ...given, rate: (given.rate ?? 0) * share });
  for (const given of forces) world.add('force', given);
  if (body.get('capacity') === null) body.set({ capacity: body.neededCapacity() });
  return body;
}
