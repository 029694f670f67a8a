import type { Body } from './body.js';
import { BillowError } from './error.js';
import { checked, floats, wasm, withWords, wordAt, words } from './wasm.js';

/**
 * A body as vertex buffers, kept where the body lives. A stream has four floats for each element.
 * Particles have one: x, y, vx, vy. A lattice has two: x, y, z, speed; and its normal, 0. A
 * cloth has the same two, with its strain in place of the 0. A pool has three: x, y, z, size; the
 * way to the end of its streak, speed; and red, green, blue, opacity.
 */
export class Vertices {
  readonly #body: Body;
  readonly #arrays: (Float32Array | undefined)[] = [];
  #address: number;
  #layout = 0; // the address of a Layout in engine/vertices.cpp
  #filledAt = -1; // the world's revision
  #lead = 0;
  #version = 0;

  /** @internal */
  constructor(body: Body) {
    this.#body = body;
    this.#address = checked(wasm.vertices_new(body.world.address, body.id));
  }

  /**
   * Brings the streams up to date. Call it before reading anything
   * else here. A surface or a pool is shown as it was `lead` seconds before the last step; by default the
   * value given last, which starts at zero.
   */
  update(lead = this.#lead): void {
    const { revision } = this.#body.world;
    if (revision === this.#filledAt && lead === this.#lead) return;
    this.#layout = checked(wasm.vertices_update(this.#live, lead));
    this.#filledAt = revision;
    this.#lead = lead;
    this.#version = (this.#version + 1) & 0x3fffffff;
  }

  get count(): number {
    return this.#word(0);
  }

  /** Changes whenever `update` refills the streams. */
  get version(): number {
    return this.#version;
  }

  /** Changes with the count, the triangles, or the buffer that holds a stream. */
  get revision(): number {
    return this.#word(2);
  }

  /** The stream on the GPU, with VERTEX, STORAGE and COPY_SRC usage. Null on the CPU or if empty. */
  buffer(stream: number): GPUBuffer | null {
    const { device, link } = this.#body.world;
    return (device && link?.buffers.get(this.#word(3 + stream))) ?? null;
  }

  /** The stream on the CPU: a view that lasts until the next call into Billow. Empty on the GPU. */
  array(stream: number): Float32Array {
    const onCpu = this.#body.world.backend === 'cpu';
    const address = onCpu ? this.#word(3 + stream) : 0;
    const length = address === 0 ? 0 : 4 * this.count;
    const known = this.#arrays[stream];
    if (known?.length === length && known.byteOffset === address) return known;
    return (this.#arrays[stream] = floats.subarray(address >> 2, (address >> 2) + length));
  }

  /** Three indices for each triangle of the surface. Empty for particles. */
  triangles(): Uint32Array {
    const length = 3 * this.#word(1);
    return withWords(length, (out) => {
      wasm.vertices_triangles(this.#live, out);
      return words.slice(out >> 2, (out >> 2) + length);
    });
  }

  /** Two texture coordinates for each element of a surface. */
  uvs(): Float32Array {
    const length = ['cloth', 'lattice'].includes(this.#body.kind) ? 2 * this.count : 0;
    return withWords(length, (out) => {
      wasm.vertices_uvs(this.#live, out);
      return floats.slice(out >> 2, (out >> 2) + length);
    });
  }

  /** @internal */
  free(): void {
    wasm.vertices_free(this.#address);
    this.#address = this.#layout = 0;
  }

  get #live(): number {
    if (this.#address === 0) throw new BillowError('stale_handle', 'the body was removed');
    return this.#address;
  }

  #word(index: number): number {
    return this.#layout === 0 ? 0 : wordAt(this.#layout, index);
  }
}
