import { reportOf, solidOf, type ClothReport, type Solid } from './cloth.js';
import { checkNumbers, editDraft, stageKey } from './draft.js';
import { BillowError, checkOptions, reject } from './error.js';
import type { BuiltinName, Definitions } from './generated/tables.js';
import type { MeshData, Numbers } from './parameters.js';
import { censusOf, hitsOf, type ParticleHit, type ParticleReport } from './particles.js';
import { receiveNumbers } from './reading.js';
import { Vertices } from './vertices.js';
import { checked, floats, takeValue, tidy, wasm, withWords } from './wasm.js';
import type { World } from './world.js';

export type Kind = keyof Definitions;

/** Some of a kind's parameters. */
export type BodyOptions<K extends Kind> = Given<Definitions[K]>;

type Given<Definition> = {
  [Name in keyof Definition]?:
    Definition[Name] | (MeshData extends Definition[Name] ? BuiltinMesh : never);
};

/** One of the meshes that the engine makes itself, with its skin and clips. */
export interface BuiltinMesh {
  readonly builtin: BuiltinName;
  /** Each step up has four times the triangles. */
  readonly fineness?: number;
}

export interface ReadOptions {
  /** The first element; 0 by default. */
  first?: number;
  /** How many elements; by default all from `first` on. */
  count?: number;
  /** An array of just the right length to fill, in place of a new one. */
  into?: Float32Array;
}

/** Particles, an emitter, a force, a lattice, a cloth or a collider in a world. `World.add` makes one. */
export class Body<K extends Kind = Kind> {
  #vertices: Vertices | undefined;
  #skin = 0;

  /** @internal */
  readonly id: number;
  /** @internal Poses the body as the host's scene is now. The world calls it before it steps. */
  follow: (() => void) | undefined;
  readonly world: World;
  readonly kind: K;

  /** @internal */
  constructor(world: World, kind: K, id: number) {
    this.world = world;
    this.kind = kind;
    this.id = id;
  }

  /** Particles, nodes or the vertices of a cloth's mesh. For a pool it is its room, with the dead. */
  get count(): number {
    return checked(wasm.body_count(this.world.address, this.id));
  }

  /** Coordinates in a position: 2 for 2D particles, 3 for the others. */
  get dimensions(): number {
    return checked(wasm.body_dimensions(this.world.address, this.id));
  }

  /** True for particles in 3D or with a `capacity`. They age, and emitters and forces apply. */
  get isPool(): boolean {
    return checked(wasm.body_is_pool(this.world.address, this.id)) !== 0;
  }

  /** True once the body has been removed or its world disposed of. */
  get removed(): boolean {
    return !this.world.members.has(this);
  }

  /** The body as vertex buffers, for drawing without readback. */
  get vertices(): Vertices {
    if (this.removed) throw new BillowError('stale_handle', 'the body was removed');
    return (this.#vertices ??= new Vertices(this));
  }

  get<Name extends keyof Definitions[K] & string>(name: Name): Definitions[K][Name] {
    stageKey(name);
    checked(wasm.body_get(this.world.address, this.id));
    const value = takeValue();
    const tidied =
      typeof value === 'number' ? tidy(value) : Array.isArray(value) ? value.map(tidy) : value;
    return tidied as Definitions[K][Name];
  }

  /**
   * Changes all of the parameters or, if one is refused, none. The motion goes on unless one that is
   * marked `restarts` changes.
   */
  set(parameters: BodyOptions<K>): void {
    checked(wasm.draft_copy(this.world.address, this.id));
    editDraft(this.kind, parameters);
    checked(wasm.body_update(this.world.changing(), this.id));
  }

  /** Returns to the starting state, with the clock at zero and nothing grabbed. */
  reset(): void {
    checked(wasm.body_reset(this.world.changing(), this.id));
    this.follow?.();
  }

  /**
   * Poses a collider with a skin for the end of the next frame. Each bone has sixteen numbers,
   * column after column, which take the mesh's positions to where that bone now puts them.
   */
  pose(matrices: Numbers): void {
    checkNumbers('matrices', matrices);
    if (matrices.length % 16 !== 0) reject('matrices', 'a multiple of 16 long', matrices.length);
    const address = checked(wasm.stage_pose(matrices.length / 16));
    floats.set(matrices, address >> 2);
    checked(wasm.body_pose(this.world.changing(), this.id));
  }

  /**
   * Declares that the change of a collider's place and pose since the last step is a jump: it sweeps
   * nothing, and what it wears goes along. For a cloth, the same of its pins. An emitter leaves no
   * particles along the way.
   */
  teleport(): void {
    this.follow?.();
    checked(wasm.body_teleport(this.world.changing(), this.id));
  }

  /**
   * Holds a lattice's node or a cloth's vertex at a point from the next step until it is released.
   * Call it again to move it.
   */
  grab(node: number, x: number, y: number, z: number): void {
    checked(wasm.body_grab(this.world.address, this.id, node, x, y, z));
  }

  release(node: number): void {
    checked(wasm.body_release(this.world.address, this.id, node));
  }

  /** `dimensions` numbers for each element, as they are at the time of the call. */
  async positions(options?: ReadOptions): Promise<Float32Array> {
    return this.#read(0, this.dimensions, options);
  }

  async velocities(options?: ReadOptions): Promise<Float32Array> {
    return this.#read(this.dimensions, this.dimensions, options);
  }

  /** A row for each element: its position, then its velocity. */
  async state(options?: ReadOptions): Promise<Float32Array> {
    return this.#read(0, 2 * this.dimensions, options);
  }

  /** A cloth's smooth normals: x, y, z for each vertex. */
  async normals(options?: ReadOptions): Promise<Float32Array> {
    this.#require('cloth', 'normals');
    return this.#read(6, 3, options);
  }

  /** The largest strain of the edges at each of a cloth's vertices. 0.01 is 1% longer. */
  async strains(options?: ReadOptions): Promise<Float32Array> {
    this.#require('cloth', 'strains');
    return this.#read(9, 1, options);
  }

  /** What was repaired in a cloth's mesh, and how frames of `frameTime` seconds simulate it. */
  report(frameTime = 1 / 60): ClothReport {
    this.#require('cloth', 'report');
    if (!(frameTime > 0)) reject('frameTime', 'a number above 0', frameTime);
    return reportOf(this, frameTime);
  }

  /** A pool's age and lifetime for each row. A particle is alive while the first is the less. */
  async lives(options?: ReadOptions): Promise<Float32Array> {
    this.#requirePool('lives');
    return this.#read(2 * this.dimensions, 2, options);
  }

  /** Has an emitter give birth to `count` particles in the next frame, here or where it is. */
  burst(count: number, position?: Numbers): void {
    this.#require('emitter', 'burst');
    if (position !== undefined) checkNumbers('position', position);
    if (position && position.length !== 3) reject('position', 'three numbers', position);
    const [x = 0, y = 0, z = 0] = position ?? [];
    checked(wasm.emitter_burst(this.world.address, this.id, count, Boolean(position), x, y, z));
  }

  /**
   * The hits of a pool with `max_hits` since the last call, in order of time. It never waits: on the
   * GPU they come a few frames late, and after `await world.finish()` all are there.
   */
  hits(): ParticleHit[] {
    this.#requirePool('hits');
    return hitsOf(this);
  }

  /** Counts a pool's particles. It waits for the GPU, so ask rarely. */
  async census(): Promise<ParticleReport> {
    this.#requirePool('census');
    const report = censusOf(this);
    if (!this.world.device) return report;
    // That call has only asked for the counts.
    await this.world.finish();
    return censusOf(this);
  }

  /** The `capacity` at which the present emitters never replace a live particle, without `burst()`. */
  neededCapacity(): number {
    this.#require('particles', 'neededCapacity');
    return checked(wasm.pool_needed_capacity(this.world.address, this.id));
  }

  /** Where a collider is now. */
  solid(): Solid {
    this.#require('collider', 'solid');
    return solidOf(this);
  }

  /** Replaces whole rows of the state, from element `first` on. */
  write(rows: Numbers, first = 0): void {
    checkNumbers('rows', rows);
    withWords(rows.length, (address) => {
      floats.set(rows, address >> 2);
      checked(wasm.body_write(this.world.changing(), this.id, first, address, rows.length));
    });
  }

  /** Frees the body. Calling it again does nothing. */
  remove(): void {
    if (this.removed) return;
    this.retire();
    checked(wasm.body_remove(this.world.changing(), this.id));
  }

  /** @internal Frees all but the engine's body. */
  retire(): void {
    this.world.members.delete(this);
    this.#vertices?.free();
    if (this.#skin) wasm.skin_free(this.#skin);
    this.follow = undefined;
  }

  /** @internal The address of a mesh collider's Skin::Layout, of engine/character_exports.cpp. */
  locateSkin(): number {
    this.#skin ||= checked(wasm.skin_new());
    return checked(wasm.skin_update(this.#skin, this.world.address, this.id));
  }

  #require(kind: Kind, method: string): void {
    if (this.kind === kind) return;
    const wanted = kind === 'particles' ? kind : `${kind === 'emitter' ? 'an' : 'a'} ${kind}`;
    throw new BillowError('bad_input', `${method}() is for ${wanted}, and this is "${this.kind}"`);
  }

  #requirePool(method: string): void {
    if (this.isPool) return;
    throw new BillowError('bad_input', `${method}() is for particles in 3D or with a capacity`);
  }

  async #read(column: number, columns: number, options: ReadOptions = {}): Promise<Float32Array> {
    checkOptions(options, ['first', 'count', 'into']);
    const { world } = this;
    const { first = 0, count = this.count - first, into } = options;
    // A slice that is out of range is refused before anything is written, so it needs no room.
    const length =
      Number.isInteger(count) && count > 0 && count <= this.count ? count * columns : 0;
    return receiveNumbers(world, length, into, (out) =>
      wasm.body_request(world.address, this.id, first, count, column, columns, out),
    );
  }
}
