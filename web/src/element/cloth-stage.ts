import {
  Box3,
  DirectionalLight,
  HemisphereLight,
  PerspectiveCamera,
  Scene,
  Sphere,
} from 'three/webgpu';

import type { Body } from '../body.js';
import { clothScenes, effectScenes } from '../generated/scenes.js';
import { look } from '../generated/tables.js';
import { nodeSpriteMaterial } from '../three-sprites-nodes.js';
import { Sprites } from '../three-sprites.js';
import { BodyMesh, ColliderMesh } from '../three.js';
import {
  colliderMaterial,
  dye,
  fabricMaterial,
  groundMaterial,
  strainMaterial,
} from './cloth-materials.js';
import { addEffect } from './effects.js';
import { Gestures, type Grip } from './gestures.js';
import { sceneAround } from './model.js';
import type { ClothScene } from './scenes.js';
import type { Values } from './settings.js';
import type { Stage, StageContext } from './stage.js';

const builtinScenes = { ...clothScenes, ...effectScenes };
const shadowPixels = 1024;
// Of the sun's shadows and of a plane, in radii of what the camera frames.
const shadowReach = 1.3;
const planeReach = 2;

/**
 * A built-in scene of cloth or 3D particles, or one around the visitor's mesh. Parameters go to its
 * particles or, without any, to each of its cloths.
 */
export class ClothStage implements Stage {
  static readonly solid = true;
  static readonly hint: string = 'Drag the cloth. Drag the background to orbit.';

  readonly body: Body;
  readonly #context: StageContext;
  readonly #gestures: Gestures;
  readonly #scene = new Scene();
  readonly #camera = new PerspectiveCamera();
  readonly #sun = new DirectionalLight(0xfff6e8, 2.3);
  readonly #heat = strainMaterial();
  readonly #cloths;
  readonly #sprites: Sprites | undefined;
  readonly #settle: number; // s
  readonly #worn: boolean;
  readonly #bounds = new Box3();

  constructor(context: StageContext, parameters: Values) {
    const { world, renderer, viewer } = (this.#context = context);
    const { scene, model } = context;
    const { cloths, colliders, settle, effect } =
      scene === 'own' && model ? sceneAround(model) : builtinScenes[scene as ClothScene];
    // A wearer comes before its clothes.
    const solids = colliders.map((given) => world.add('collider', given));
    this.#cloths = cloths.map((given) => {
      const body = world.add('cloth', effect ? given : { ...given, ...parameters });
      const fabric = fabricMaterial();
      const mesh = new BodyMesh(body, fabric);
      mesh.castShadow = mesh.receiveShadow = true;
      this.#scene.add(mesh);
      return { body, fabric, mesh };
    });
    this.body = effect ? addEffect(world, effect, parameters) : (this.#cloths[0]?.body as Body);
    this.#sprites = effect && new Sprites(this.body, nodeSpriteMaterial(true));
    if (this.#sprites) this.#scene.add(this.#sprites);
    this.#settle = settle;
    this.#worn = cloths.some(({ worn_by }) => worn_by);
    this.#gestures = new Gestures(context, (x, y) => this.#pick(x, y));

    const { radius } = viewer.bounds(world, this.#bounds).getBoundingSphere(new Sphere());
    const [paint, ground] = [colliderMaterial(), groundMaterial(planeReach * radius)];
    for (const body of solids) {
      const flat = body.get('shape') === 'plane';
      const mesh = new ColliderMesh(body, flat ? ground : paint, planeReach * radius);
      mesh.castShadow = !flat;
      mesh.receiveShadow = true;
      this.#scene.add(mesh);
    }
    renderer.shadowMap.enabled = this.#sun.castShadow = true;
    this.#sun.shadow.mapSize.setScalar(shadowPixels);
    this.#scene.add(this.#sun, this.#sun.target, new HemisphereLight(0xdde6ff, 0x606078, 1.3));
  }

  refresh(): void {
    const { viewer, world, strain, covered } = this.#context;
    // A character's bounds change as it moves, so it keeps those of its start.
    // Those of particles take a trial run, which would make a slider stutter.
    const kept = this.#worn || this.#sprites;
    const bounds = kept ? this.#bounds : viewer.bounds(world, this.#bounds);
    if (!this.#gestures.movedCamera) viewer.frameBounds(covered);
    this.#aimSun(bounds.getBoundingSphere(new Sphere()));
    for (const { body, fabric, mesh } of this.#cloths) {
      dye(fabric, look.fabrics[body.get('fabric')]);
      mesh.material = strain ? this.#heat : fabric;
    }
  }

  restarted(): void {
    this.#gestures.forget();
    if (this.#settle > 0) this.#context.world.settle(this.#settle);
  }

  draw(): void {
    const { viewer, renderer, world } = this.#context;
    viewer.aim(this.#camera);
    const lead = viewer.clothLead(world);
    for (const { body } of this.#cloths) body.vertices.update(lead);
    if (this.#sprites) this.body.vertices.update(lead);
    renderer.render(this.#scene, this.#camera);
  }

  figures(): Record<string, number> {
    if (this.#sprites) return { capacity: this.body.count };
    return {
      vertices: this.#cloths.reduce((sum, { body }) => sum + body.count, 0),
      substeps: Math.max(...this.#cloths.map(({ body }) => body.report().substeps)),
    };
  }

  dispose(): void {
    for (const { mesh } of this.#cloths) mesh.geometry.dispose();
    this.#sprites?.geometry.dispose();
  }

  #aimSun({ center, radius }: Sphere): void {
    const { position, target, shadow } = this.#sun;
    const reach = shadowReach * radius;
    target.position.copy(center);
    position
      .set(-0.45, 0.7, 0.55)
      .setLength(2 * reach)
      .add(center);
    const frustum = { left: -reach, right: reach, bottom: -reach, top: reach };
    Object.assign(shadow.camera, frustum, { near: 0, far: 6 * reach }).updateProjectionMatrix();
    // Cloth has no thickness to hide its own shadow in. Both are a few of the shadow's pixels.
    shadow.normalBias = (4 * reach) / shadowPixels;
    shadow.bias = -1.5 / shadowPixels;
  }

  async #pick(x: number, y: number): Promise<() => Grip | null> {
    const { viewer, world } = this.#context;
    const read = await Promise.all(
      this.#cloths.map(async ({ body }) => ({ body, positions: await body.positions() })),
    );
    return () => {
      let grip: Grip | null = null;
      viewer.startRay(world, x, y);
      for (const { body, positions } of read) {
        const node = viewer.cast(body, positions);
        if (node >= 0) grip = { body, node };
      }
      return grip;
    };
  }
}

export class EffectStage extends ClothStage {
  static override readonly hint = 'Drag to orbit. Scroll to zoom.';
}
