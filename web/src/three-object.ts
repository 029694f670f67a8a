// A user's own objects and characters as colliders.
import type { Mesh, Object3D } from 'three';

import type { Body, BodyOptions } from './body.js';
import { checkOptions, reject } from './error.js';
import { checkWorld, ClothMesh } from './three-bodies.js';
import { meshesIn } from './three-geometry.js';
import { isOnBone, isSkinned, merge, Skin, type Part } from './three-skeleton.js';
import type { World } from './world.js';

export interface WearOptions extends Omit<BodyOptions<'cloth'>, 'mesh' | 'detail' | 'worn_by'> {
  /** A finer mesh of the same shape, which follows the cloth and is shown in its place. */
  detail?: Mesh;
}

let unnamed = 0;

function checkMesh(key: string, mesh: unknown): void {
  if (!(mesh as Partial<Mesh> | undefined)?.isMesh) reject(key, 'a Mesh', mesh);
}

/**
 * A new collider in `world`, made of `object` and the visible meshes below it. Before each step it
 * takes their places and their skeletons' poses.
 */
export class ObjectCollider {
  readonly body: Body<'collider'>;
  readonly #skin: Skin;
  readonly #parts: Map<Mesh, Part>;

  constructor(
    world: World,
    object: Object3D,
    parameters: Pick<BodyOptions<'collider'>, 'name' | 'solid' | 'friction'> = {},
  ) {
    checkWorld(world);
    if (!(object as Object3D | undefined)?.isObject3D) reject('object', 'an Object3D', object);
    checkOptions(parameters, ['name', 'solid', 'friction']);
    const skin = (this.#skin = new Skin(object));
    // Skins first, since what hangs from a bone is placed by it.
    const meshes = meshesIn(object).sort((a, b) => Number(isSkinned(b)) - Number(isSkinned(a)));
    if (meshes.length === 0) reject('object', 'a mesh, or hold a visible one', object.name);
    this.#parts = new Map(meshes.map((mesh) => [mesh, skin.partOf(mesh)]));
    const body = (this.body = world.add('collider', {
      ...parameters,
      name: parameters.name ?? `object ${++unnamed}`,
      shape: 'mesh',
      mesh: merge([...this.#parts.values()], skin.bones),
    }));
    body.follow = () => {
      body.pose(skin.matrices());
    };
    try {
      body.follow();
    } catch (error) {
      body.remove();
      throw error;
    }
  }

  /**
   * Makes cloth of a mesh, which is hidden and no longer collides. Add the result to the scene. Its
   * pins follow the mesh's own skin, the bone that it hangs from, or else the nearest skin.
   */
  wear(mesh: Mesh, { detail, ...parameters }: WearOptions = {}): ClothMesh {
    checkMesh('mesh', mesh);
    if (detail) checkMesh('detail', detail);
    const { body } = this;
    const skin = this.#skin;
    const solid = body.get('solid');
    const own = isSkinned(mesh) || isOnBone(mesh);
    const part = own ? (this.#parts.get(mesh) ?? skin.partOf(mesh)) : skin.shapeOf(mesh);
    const fine = detail && skin.shapeOf(detail);
    const worn = detail ? [mesh, detail] : [mesh];
    const kept = [...this.#parts].filter(([each]) => !worn.includes(each));
    // A collider needs triangles, even if it is left with nothing to do but carry.
    const parts = (kept.length > 0 ? kept : [...this.#parts]).map(([, each]) => each);
    body.set({ mesh: merge(parts, skin.bones), solid: solid && kept.length > 0 });
    try {
      body.follow?.();
      const shown = detail ?? mesh;
      const cloth = new ClothMesh(body.world, shown.geometry, shown.material, {
        ...parameters,
        worn_by: body.get('name'),
        shapes: { mesh: own ? { ...part, bones: skin.bones } : part, detail: fine },
      });
      Object.assign(cloth, { castShadow: shown.castShadow, receiveShadow: shown.receiveShadow });
      if (kept.length > 0) for (const each of worn) this.#parts.delete(each);
      for (const each of worn) each.visible = false;
      return cloth;
    } catch (error) {
      body.set({ mesh: merge([...this.#parts.values()], skin.bones), solid });
      body.follow?.();
      throw error;
    }
  }
}
