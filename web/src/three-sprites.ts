// A pool of particles as soft sprites and streaks whose light adds up. Each is one instance of a
// quad, which the vertex stage lays over its path on the screen.
import { AdditiveBlending, BufferAttribute, DoubleSide, Mesh, type Material } from 'three';

import type { Body } from './body.js';
import { reject } from './error.js';
import { BodyGeometry, usesNodes, type StreamAttribute } from './three-bodies.js';
import { classicSpriteMaterial } from './three-sprites-glsl.js';
import type { Vertices } from './vertices.js';

const spriteAttributes = ['place', 'trail', 'tint'].map((name, stream) => ({
  name,
  stream,
  column: 0,
  size: 4,
  instanced: true,
}));

// x goes from the head to the tail, and y across.
const corners = [0, -1, 0, 1, -1, 0, 1, 1, 0, 0, 1, 0];

class SpriteGeometry extends BodyGeometry {
  protected override streamAttributes(): readonly StreamAttribute[] {
    return spriteAttributes;
  }

  protected override rebuilt({ count }: Vertices): void {
    Object.assign(this, { isInstancedBufferGeometry: true, instanceCount: count });
    this.setAttribute('position', new BufferAttribute(new Float32Array(corners), 3));
    this.setIndex([0, 1, 2, 0, 2, 3]);
  }
}

function checkPool(body: Body): Body {
  if (!(body as Body | undefined)?.isPool) {
    reject('body', 'particles with dimensions: 3 or a capacity', (body as Body | undefined)?.kind);
  }
  return body;
}

/** `createSprites` makes one. Its instances have the attributes `place`, `trail` and `tint`. */
export class Sprites extends Mesh<BodyGeometry, Material> {
  /** @internal */
  readonly isBillowMesh = true;

  /** @internal */
  constructor(body: Body, material: Material) {
    super(new SpriteGeometry(body), material);
    this.frustumCulled = false;
    // After the other transparent things, since light adds to whatever is there.
    this.renderOrder = 1;
    Object.assign(material, {
      blending: AdditiveBlending,
      transparent: true,
      depthWrite: false,
      side: DoubleSide,
      forceSinglePass: true,
    });
  }

  override updateMatrixWorld(force?: boolean): void {
    this.geometry.update();
    super.updateMatrixWorld(force);
  }

  override raycast(): void {
    // The quad's own corners say nothing of where the particles are.
  }
}

/** Draws particles by their `color`, `opacity`, `size` and `streak`, with their world's renderer. */
export async function createSprites(particles: Body<'particles'>): Promise<Sprites> {
  // Fetched only here, so that a page with WebGLRenderer never loads three/webgpu.
  const material = usesNodes(checkPool(particles).world)
    ? (await import('./three-sprites-nodes.js')).nodeSpriteMaterial()
    : classicSpriteMaterial();
  return new Sprites(particles, material);
}
