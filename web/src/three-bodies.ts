// Bodies as three.js objects. Their positions and normals are ordinary attributes, so any material,
// light and shadow works with them.
import {
  Box3,
  BufferAttribute,
  BufferGeometry,
  InterleavedBuffer,
  InterleavedBufferAttribute,
  Mesh,
  Points,
  Sphere,
  type Material,
} from 'three';

import { canRunEngine } from './adapter.js';
import type { Body, BodyOptions, Kind } from './body.js';
import { checkOptions, reject } from './error.js';
import { copyLooks, meshOf } from './three-geometry.js';
import type { Vertices } from './vertices.js';
import { createWorld as createPlainWorld, type World, type WorldOptions } from './world.js';

/** A `WebGPURenderer` or a `WebGLRenderer`. */
export interface Renderer {
  readonly domElement: unknown;
  init?(): Promise<unknown>;
}

// All that is used of the inside of three.js: its device, and where it notes an attribute's buffer.
interface GpuBackend {
  device?: GPUDevice;
  get(data: InterleavedBuffer): { buffer?: GPUBuffer };
}

const backendOfWorld = new WeakMap<World, GpuBackend>();

/**
 * A world that `renderer` can draw: on the renderer's own device when that is WebGPU, and otherwise,
 * or with `backend: 'cpu'`, on WebAssembly.
 */
export async function createWorld(
  renderer: Renderer,
  options: Pick<WorldOptions, 'backend'> = {},
): Promise<World> {
  if (!(renderer as Renderer | undefined)?.domElement) {
    reject('renderer', 'a three.js renderer', renderer);
  }
  checkOptions(options, ['backend']);
  await renderer.init?.();
  const inside = (renderer as { backend?: GpuBackend }).backend;
  const device = inside?.device;
  if (!device && options.backend === 'gpu') {
    reject('backend', '"cpu" or "auto" with a renderer that uses WebGL', options.backend);
  }
  const backend = options.backend ?? (device && canRunEngine(device) ? 'gpu' : 'cpu');
  const world = await createPlainWorld({
    backend: !device && backend === 'auto' ? 'cpu' : backend,
    device,
  });
  if (inside) backendOfWorld.set(world, inside);
  return world;
}

/** @internal True if the world's renderer is a `WebGPURenderer`. */
export function usesNodes(world: World): boolean {
  return backendOfWorld.has(world);
}

/** A stream of `Vertices` as three.js sees it. */
class Stream extends InterleavedBuffer {
  constructor(body: Body, index: number, instanced = false) {
    const none = new Float32Array();
    super(none, 4);
    const { vertices } = body;
    if (instanced) Object.assign(this, { isInstancedInterleavedBuffer: true, meshPerAttribute: 1 });
    this.count = vertices.count;
    // Asked for on each use, because views of WebAssembly's memory die when it grows.
    Object.defineProperty(this, 'array', {
      get: () => (body.removed ? none : vertices.array(index)),
      set: () => undefined,
    });
  }
}

function markChanged(stream: Stream): void {
  stream.needsUpdate = true;
}

/** @internal */
export interface StreamAttribute {
  name: string;
  stream: number;
  column: number;
  size: number;
  instanced?: boolean;
}

const poolAttributes = [
  { name: 'position', stream: 0, column: 0, size: 3 },
  { name: 'diameter', stream: 0, column: 3, size: 1 },
  { name: 'speed', stream: 1, column: 3, size: 1 },
  { name: 'color', stream: 2, column: 0, size: 4 },
];

const particleAttributes = [
  { name: 'position', stream: 0, column: 0, size: 2 },
  { name: 'velocity', stream: 0, column: 2, size: 2 },
];

const surfaceAttributes = [
  { name: 'position', stream: 0, column: 0, size: 3 },
  { name: 'speed', stream: 0, column: 3, size: 1 },
  { name: 'normal', stream: 1, column: 0, size: 3 },
];

const attributesOfKind: Partial<Record<Kind, StreamAttribute[]>> = {
  particles: particleAttributes,
  lattice: surfaceAttributes,
  cloth: [...surfaceAttributes, { name: 'strain', stream: 1, column: 3, size: 1 }],
};

// A draw range that renderers skip. With zero they draw, and Chromium warns of it.
const nothing = -1;

// three.js destroys an attribute's buffer with its geometry or its renderer. This one is the engine's.
function lend(buffer: GPUBuffer): GPUBuffer {
  return Object.assign(buffer, { destroy: () => undefined });
}

/** The geometry of `BodyMesh` and `BodyPoints`. It follows the body through changes of size. */
export class BodyGeometry extends BufferGeometry {
  readonly #body: Body;
  readonly #backend: GpuBackend | undefined;
  #streams: Stream[] = [];
  #layout = -1; // the revision of the vertices
  #uploaded = -1; // and their version

  constructor(body: Body) {
    super();
    if (!(body as Body | undefined)?.world) reject('body', 'a body from world.add', body);
    if (body.kind === 'collider')
      reject('body', 'no collider; ColliderMesh draws those', body.kind);
    if (!attributesOfKind[body.kind]) reject('body', 'particles or a surface', body.kind);
    this.#body = body;
    if (body.world.device) {
      this.#backend =
        backendOfWorld.get(body.world) ??
        reject('body', 'in a world from the createWorld of billow-physics/three', body);
    }
    this.computeBoundingSphere();
    // The renderer then forgets the buffers that it was lent.
    this.addEventListener('dispose', () => (this.#layout = -1));
    this.update();
  }

  /** Catches up with the body. The objects call it before each render. A removed body is empty. */
  update(): void {
    const body = this.#body;
    if (body.removed) {
      // Or the renderer might still want to upload streams that are gone.
      if (this.drawRange.count !== nothing) this.dispose();
      this.setDrawRange(0, nothing);
      this.boundingBox = null;
      return;
    }
    const { vertices } = body;
    vertices.update();
    if (vertices.revision !== this.#layout) this.#rebuild(vertices);
    if (this.#backend || this.#uploaded === vertices.version) return;
    this.#uploaded = vertices.version;
    // Box3 and Raycaster would keep to the box that was found first.
    this.boundingBox = null;
    // Not `for of`, whose iterator is allocated.
    this.#streams.forEach(markChanged);
  }

  /** The body goes where the physics takes it, so its sphere is all of space. */
  override computeBoundingSphere(): void {
    this.boundingSphere = new Sphere(undefined, Infinity);
  }

  /** It is empty on WebGPU, where JavaScript has no positions, and for particles. */
  override computeBoundingBox(): void {
    const body = this.#body;
    if (this.#backend || body.removed || body.kind === 'particles') this.boundingBox = new Box3();
    else super.computeBoundingBox();
  }

  /** @internal */
  protected streamAttributes(): readonly StreamAttribute[] {
    return this.#body.isPool ? poolAttributes : (attributesOfKind[this.#body.kind] ?? []);
  }

  /** @internal Runs after the attributes have been replaced, before any renderer sees them. */
  protected rebuilt(vertices: Vertices): void {
    if (this.#body.kind === 'particles') return;
    const triangles = vertices.triangles();
    if (triangles.length === 0) this.setDrawRange(0, nothing);
    if (triangles.length !== this.index?.count) this.clearGroups();
    this.setIndex(new BufferAttribute(triangles, 1));
    this.setAttribute('uv', new BufferAttribute(vertices.uvs(), 2));
  }

  #rebuild(vertices: Vertices): void {
    this.dispose();
    this.#layout = vertices.revision;
    this.#streams = [];
    this.setDrawRange(0, vertices.count > 0 ? Infinity : nothing);
    // Attributes that were added for another mesh no longer fit.
    for (const [name, { count }] of Object.entries(this.attributes)) {
      if (count !== vertices.count) this.deleteAttribute(name);
    }
    for (const { name, stream: index, column, size, instanced } of this.streamAttributes()) {
      const stream = (this.#streams[index] ??= new Stream(this.#body, index, instanced));
      const buffer = vertices.buffer(index);
      if (buffer && this.#backend) this.#backend.get(stream).buffer = lend(buffer);
      this.setAttribute(name, new InterleavedBufferAttribute(stream, size, column));
    }
    this.rebuilt(vertices);
  }
}

class PointGeometry extends BodyGeometry {
  protected override rebuilt(): void {
    // With the surface's index, each point would be drawn once for every triangle at it.
  }
}

/** A lattice or a cloth, with `position`, `normal`, `uv`, `speed` and, for cloth, `strain`. */
export class BodyMesh extends Mesh<BodyGeometry> {
  /** @internal */
  readonly isBillowMesh = true;

  constructor(body: Body, material?: Material | Material[]) {
    super(new BodyGeometry(body), material);
    if (body.kind === 'particles') reject('body', 'a surface; BodyPoints draws others', body.kind);
    this.frustumCulled = false;
  }

  // Renderers call this before they look at any geometry, shadows included.
  override updateMatrixWorld(force?: boolean): void {
    this.geometry.update();
    super.updateMatrixWorld(force);
  }
}

/** @internal */
export function checkWorld(world: World): void {
  if (!(world as World | undefined)?.members) reject('world', 'a world from createWorld', world);
}

export interface ClothOptions extends Omit<BodyOptions<'cloth'>, 'mesh' | 'detail'> {
  /** A finer geometry of the same shape, which follows the cloth and is shown in its place. */
  detail?: BufferGeometry;
  /** @internal What the engine gets in place of the geometries. */
  shapes?: Pick<BodyOptions<'cloth'>, 'mesh' | 'detail'>;
}

/** A new cloth in `world` with the shape of `geometry`, which is copied and left as it is. */
export class ClothMesh extends BodyMesh {
  readonly body: Body<'cloth'>;

  constructor(
    world: World,
    geometry: BufferGeometry,
    material?: Material | Material[],
    options: ClothOptions = {},
  ) {
    checkWorld(world);
    const {
      detail,
      shapes = { mesh: meshOf(geometry), detail: detail && meshOf(detail) },
      ...parameters
    } = options;
    const body = world.add('cloth', { ...parameters, ...shapes });
    try {
      super(body, material);
    } catch (error) {
      body.remove();
      throw error;
    }
    this.body = body;
    copyLooks(detail ?? geometry, this.geometry);
  }
}

/**
 * A point for each element. Particles have `position` and `velocity`, in pixels with y down. A pool
 * has `position`, `diameter`, `speed` and `color`, and its dead are far out of sight.
 */
export class BodyPoints extends Points<BodyGeometry> {
  constructor(body: Body, material?: Material) {
    super(new PointGeometry(body), material);
    this.frustumCulled = false;
  }

  override updateMatrixWorld(force?: boolean): void {
    this.geometry.update();
    super.updateMatrixWorld(force);
  }
}
