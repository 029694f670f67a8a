// The scenes that a view can show.
import { clothScenes } from '../generated/scenes.js';

export type ClothScene = keyof typeof clothScenes;
/** "own" is made around a visitor's mesh, so no attribute or URL can name it. */
export type SceneName = ClothScene | 'lattice' | 'particles' | 'own';

export const sceneNames: readonly SceneName[] = [
  ...(Object.keys(clothScenes) as ClothScene[]),
  'lattice',
  'particles',
];

/** The kind of body whose parameters the scene takes. */
export function kindOf(scene: SceneName) {
  return scene === 'lattice' || scene === 'particles' ? scene : 'cloth';
}
