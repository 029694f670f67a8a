// Draws a collider.
import { BufferAttribute, BufferGeometry, Mesh, Sphere, type Material } from 'three';

import type { Body } from './body.js';
import { locateSolid, shapes, solidMesh } from './cloth.js';
import { reject } from './error.js';
import { floats, wordAt, words } from './wasm.js';

// The words of Skin::Layout in engine/character_exports.cpp, after its matrix.
const skin = {
  revision: 16,
  version: 17,
  numbers: 18,
  indices: 19,
  positions: 20,
  normals: 21,
  triangles: 22,
};

/** A collider, which it follows in place and shape. A plane extends `planeReach` from its point. */
export class ColliderMesh extends Mesh {
  /** @internal */
  readonly isBillowMesh = true;
  readonly #body: Body;
  readonly #planeReach: number;
  readonly #form = new Float32Array(5).fill(NaN);
  #revision = -1; // of a mesh's surface
  #version = -1;

  constructor(body: Body<'collider'>, material?: Material, planeReach = 10) {
    super(undefined, material);
    if ((body as Body | undefined)?.kind !== 'collider') reject('body', 'a collider', body);
    this.#body = body;
    this.#planeReach = planeReach;
    this.matrixAutoUpdate = false;
    this.#follow();
  }

  override updateMatrixWorld(force?: boolean): void {
    if (this.#body.removed) this.visible = false;
    else this.#follow();
    super.updateMatrixWorld(force);
  }

  #follow(): void {
    const at = locateSolid(this.#body);
    this.matrixWorldNeedsUpdate = true;
    if (shapes[floats[at + 16] ?? 0] === 'mesh') {
      this.#followMesh(this.#body.locateSkin());
      return;
    }
    this.matrix.fromArray(floats, at);
    let same = true;
    for (let i = 0; i < this.#form.length; ++i) same &&= this.#form[i] === floats[at + 16 + i];
    if (same) return;
    this.#form.set(floats.subarray(at + 16, at + 16 + this.#form.length));
    this.#revision = -1;
    const { positions, normals, triangles } = solidMesh(this.#body, this.#planeReach);
    this.#replace(positions, normals, triangles);
  }

  #followMesh(layout: number): void {
    this.matrix.fromArray(floats, layout >> 2);
    if (this.#revision !== wordAt(layout, skin.revision)) {
      this.#revision = wordAt(layout, skin.revision);
      this.#version = this.#form[0] = NaN;
      const numbers = wordAt(layout, skin.numbers);
      const first = wordAt(layout, skin.triangles) >> 2;
      const triangles = words.slice(first, first + wordAt(layout, skin.indices));
      this.#replace(new Float32Array(numbers), new Float32Array(numbers), triangles);
    }
    if (this.#version === wordAt(layout, skin.version)) return;
    // A skin leaves the bounds that three.js has found for it.
    if (!Number.isNaN(this.#version)) {
      this.frustumCulled = false;
      this.geometry.boundingBox = null;
      (this.geometry.boundingSphere ??= new Sphere()).radius = Infinity;
    }
    this.#version = wordAt(layout, skin.version);
    this.#fill('position', wordAt(layout, skin.positions));
    this.#fill('normal', wordAt(layout, skin.normals));
  }

  #fill(name: string, address: number): void {
    const attribute = this.geometry.getAttribute(name);
    const { array } = attribute;
    // A loop, since subarray would allocate.
    for (let i = 0; i < array.length; ++i) array[i] = floats[(address >> 2) + i] ?? 0;
    attribute.needsUpdate = true;
  }

  #replace(positions: Float32Array, normals: Float32Array, triangles: Uint32Array): void {
    this.geometry.dispose();
    this.geometry = new BufferGeometry()
      .setIndex(new BufferAttribute(triangles, 1))
      .setAttribute('position', new BufferAttribute(positions, 3))
      .setAttribute('normal', new BufferAttribute(normals, 3));
  }
}
