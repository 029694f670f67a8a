import {
  BufferGeometry,
  LineSegments,
  Mesh,
  PerspectiveCamera,
  PlaneGeometry,
  Scene,
  Sphere,
  type NodeMaterial,
} from 'three/webgpu';

import type { Body } from '../body.js';
import { BodyMesh } from '../three.js';
import { Gestures } from './gestures.js';
import {
  dotMaterial,
  dotVerticesOfNode,
  floorMaterial,
  springMaterial,
  springVerticesOfNode,
  surfaceMaterial,
  WireUniforms,
} from './lattice-materials.js';
import { NodeTexture } from './node-texture.js';
import type { Values } from './settings.js';
import type { Stage, StageContext } from './stage.js';
import { springCount } from './viewer.js';

// Nodes that are closer than this many device pixels get no dots.
const leastPitchForDots = 4;

/** Vertices with no attributes, which the shader places by their index. */
function bareGeometry(count: number): BufferGeometry {
  const geometry = new BufferGeometry();
  geometry.setDrawRange(0, count);
  geometry.boundingSphere = new Sphere(undefined, Infinity);
  return geometry;
}

/** The springs and nodes of a lattice of one size. */
class Wire {
  readonly nodes: NodeTexture;
  readonly springs: LineSegments<BufferGeometry, NodeMaterial>;
  readonly dots: Mesh<BufferGeometry, NodeMaterial>;
  readonly revision: number;

  constructor({ vertices, world }: Body, uniforms: WireUniforms) {
    this.revision = vertices.revision;
    this.nodes = new NodeTexture(vertices, world.device);
    this.springs = new LineSegments(
      bareGeometry(vertices.count * springVerticesOfNode),
      springMaterial(this.nodes, uniforms),
    );
    this.dots = new Mesh(
      bareGeometry(vertices.count * dotVerticesOfNode),
      dotMaterial(this.nodes, uniforms),
    );
  }

  dispose(): void {
    for (const object of [this.springs, this.dots]) {
      object.removeFromParent();
      object.geometry.dispose();
      object.material.dispose();
    }
    this.nodes.dispose();
  }
}

export class LatticeStage implements Stage {
  static readonly solid = true;
  static readonly hint = 'Drag a node. Drag the background to orbit.';

  readonly body: Body<'lattice'>;
  readonly #context: StageContext;
  readonly #gestures: Gestures;
  readonly #scene = new Scene();
  readonly #camera = new PerspectiveCamera();
  readonly #floor = new Mesh(new PlaneGeometry(2, 2).rotateX(-Math.PI / 2), floorMaterial());
  readonly #uniforms = new WireUniforms();
  readonly #satin = surfaceMaterial();
  // Only the one that is shown exists, since each costs memory by the node.
  #wire: Wire | undefined;
  #surface: BodyMesh | undefined;
  #shape = ''; // the sizes that the camera was last fitted to
  #pitch = 0; // CSS px between nodes at the camera's target

  constructor(context: StageContext, parameters: Values) {
    this.#context = context;
    this.body = context.world.add('lattice', parameters);
    this.#gestures = new Gestures(context, async (x, y, reach) => {
      const positions = await this.body.positions();
      return () => {
        const node = context.viewer.pick(positions, x, y, Math.max(reach, this.#pitch));
        return node < 0 ? null : { body: this.body, node };
      };
    });
    this.#scene.add(this.#floor);
    context.renderer.sortObjects = false;
  }

  refresh(): void {
    const { body } = this;
    const { cols, rows, spacing } = this.#uniforms;
    cols.value = body.get('cols');
    rows.value = body.get('rows');
    spacing.value = body.get('spacing');
    const shape = [cols.value, rows.value, spacing.value].join();
    if (shape !== this.#shape) this.#gestures.forget();
    this.#shape = shape;
    if (!this.#gestures.movedCamera) this.#context.viewer.frame(body);

    const floor = body.get('floor');
    const size = Math.max(cols.value, rows.value) * spacing.value;
    this.#floor.visible = floor !== null;
    // A little lower, so that a surface that lies on it stays in front.
    this.#floor.position.y = (floor ?? 0) - size / 500;
    this.#floor.scale.setScalar(1.3 * size);

    body.vertices.update();
    const { surface } = this.#context;
    if (surface || this.#wire?.revision !== body.vertices.revision) this.#dropWire();
    if (!surface) this.#dropSurface();
    if (surface && !this.#surface) {
      this.#scene.add((this.#surface = new BodyMesh(body, this.#satin)));
    } else if (!surface && !this.#wire) {
      this.#wire = new Wire(body, this.#uniforms);
      this.#scene.add(this.#wire.springs, this.#wire.dots);
    }
  }

  restarted(): void {
    this.#gestures.forget();
  }

  draw(): void {
    const { viewer, renderer } = this.#context;
    const camera = this.#camera;
    const uniforms = this.#uniforms;
    const distance = viewer.aim(camera);
    const focal = viewer.height / 2 / Math.tan((camera.fov * Math.PI) / 360);
    this.#pitch = (uniforms.spacing.value * focal) / distance;
    this.body.vertices.update(viewer.lead);
    // A script may have changed the body itself.
    if (this.#wire && this.#wire.revision !== this.body.vertices.revision) this.refresh();
    if (this.#wire) {
      const devicePitch = this.#pitch * renderer.getPixelRatio();
      const radius = Math.min(0.17 * this.#pitch + 0.25, 5);
      uniforms.opacity.value = Math.min(0.1 * devicePitch + 0.06, 0.9);
      uniforms.dot.value.set((2 * radius) / viewer.width, (2 * radius) / viewer.height);
      this.#wire.dots.visible = devicePitch >= leastPitchForDots;
      this.#wire.nodes.update();
    }
    renderer.render(this.#scene, camera);
  }

  figures(): Record<string, number> {
    return { nodes: this.body.count, springs: springCount(this.body) };
  }

  dispose(): void {
    this.#dropWire();
    this.#dropSurface();
  }

  #dropWire(): void {
    this.#wire?.dispose();
    this.#wire = undefined;
  }

  #dropSurface(): void {
    this.#surface?.removeFromParent().geometry.dispose();
    this.#surface = undefined;
  }
}
