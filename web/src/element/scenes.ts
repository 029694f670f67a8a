// The scenes that a view can show.
import { clothScenes, effectScenes } from '../generated/scenes.js';

export type ClothScene = keyof typeof clothScenes;
/** A scene of 3D particles. */
export type EffectScene = keyof typeof effectScenes;
/** "own" is made around a visitor's mesh, so no attribute or URL can name it. */
export type SceneName = ClothScene | EffectScene | 'lattice' | 'particles' | 'own';

export const sceneNames: readonly SceneName[] = [
  ...(Object.keys(clothScenes) as ClothScene[]),
  ...(Object.keys(effectScenes) as EffectScene[]),
  'lattice',
  'particles',
];

export function isEffect(scene: SceneName): scene is EffectScene {
  return scene in effectScenes;
}

/** The kind of body whose parameters the scene takes. */
export function kindOf(scene: SceneName) {
  if (isEffect(scene)) return 'particles';
  return scene === 'lattice' || scene === 'particles' ? scene : 'cloth';
}
