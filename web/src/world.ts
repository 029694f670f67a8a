import { adapterName, canRunEngine, openDevice } from './adapter.js';
import { grabAll, readAll, resetAll, type BatchReadOptions, type Quantity } from './batches.js';
import { Body, type BodyOptions, type Kind } from './body.js';
import { checkpointOf, restore } from './checkpoint.js';
import { contactsOf, type ContactReport } from './cloth.js';
import { Device, deviceImports } from './device.js';
import { editDraft } from './draft.js';
import { BillowError, checkOptions, oneOf, reject } from './error.js';
import { kinds } from './generated/tables.js';
import type { Numbers } from './parameters.js';
import { timeOnGpu } from './timing.js';
import { checked, loadEngine, loadGpuBackend, wasm } from './wasm.js';

/** In the order of `billow::Backend`. */
export const backends = ['auto', 'cpu', 'gpu'] as const;
export type Backend = (typeof backends)[number];

const kindNames = Object.keys(kinds) as Kind[];

export interface WorldOptions {
  /**
   * `auto`, the default, takes whichever is faster for the first body, and never a software adapter.
   * `gpu` takes any adapter and fails when there is none.
   */
  backend?: Backend;
  /** Your own device, so that you can draw from the world's buffers. The world never destroys it. */
  device?: GPUDevice;
}

function follow(body: Body): void {
  body.follow?.();
}

/** Loads the engine on first use, and makes an empty world. */
export async function createWorld(options: WorldOptions = {}): Promise<World> {
  checkOptions(options, ['backend', 'device']);
  const backend = oneOf('backend', backends, options.backend ?? 'auto');
  const given = options.device;
  if (given !== undefined && Object.prototype.toString.call(given) !== '[object GPUDevice]') {
    reject('device', 'a GPUDevice', given);
  }
  await loadEngine(deviceImports);
  const found = backend === 'cpu' ? null : (given ?? (await openDevice()));
  // The engine would pass over a software adapter too, but only after its download.
  const wanted = backend === 'gpu' || !found?.adapterInfo.isFallbackAdapter;
  const gpu = found && wanted && canRunEngine(found) ? found : null;
  if (found !== gpu && found !== given) found?.destroy();
  if (backend === 'gpu' && !gpu) {
    const cause = found ? "the device is below WebGPU's default limits" : 'there is no adapter';
    throw new BillowError('no_device', `backend "gpu" needs WebGPU, and ${cause}`, 'backend');
  }
  if (gpu) {
    await loadGpuBackend().catch((error: unknown) => {
      if (gpu !== given) gpu.destroy();
      throw error;
    });
  }
  return new World(backend, gpu, gpu !== given);
}

/** Bodies that step together on one back end. `createWorld` makes one. */
export class World {
  /** @internal Changes whenever a body may have moved. */
  revision = 0;
  /** @internal */
  readonly link: Device | null;
  /** @internal */
  readonly members = new Set<Body>();
  /** @internal Takes a checkpoint that is waiting for the GPU, before anything can change. */
  beforeUse: (() => void) | undefined;
  readonly #ownsDevice: boolean;
  #address: number;

  /** @internal */
  constructor(backend: Backend, gpu: GPUDevice | null, ownsDevice: boolean) {
    this.link = gpu && new Device(gpu);
    this.#ownsDevice = ownsDevice;
    this.#address = checked(wasm.world_new(backends.indexOf(backend), this.link?.handle ?? 0));
  }

  /** @internal */
  get address(): number {
    if (this.#address === 0) throw new BillowError('stale_handle', 'the world was disposed of');
    this.beforeUse?.();
    return this.#address;
  }

  /** @internal The address, for a call that changes a body. */
  changing(): number {
    // Wraps while it is still a small integer, which JavaScript engines do not allocate.
    this.revision = (this.revision + 1) & 0x3fffffff;
    return this.address;
  }

  /** `auto` only until the first body is added. */
  get backend(): Backend {
    return backends[wasm.world_backend(this.address)] ?? 'auto';
  }

  /** Null unless the world runs on the GPU. */
  get device(): GPUDevice | null {
    return this.link && this.backend === 'gpu' ? this.link.gpu : null;
  }

  /** The adapter's name, or "WebAssembly SIMD". */
  get deviceName(): string {
    const { device } = this;
    return device ? adapterName(device) : 'WebAssembly SIMD';
  }

  /** In the order they were added. */
  get bodies(): Body[] {
    return [...this.members];
  }

  add<K extends Kind>(kind: K, parameters: BodyOptions<K> = {}): Body<K> {
    checked(wasm.draft_new(kindNames.indexOf(oneOf('kind', kindNames, kind))));
    editDraft(kind, parameters);
    const body = new Body(this, kind, checked(wasm.body_add(this.address)));
    this.members.add(body);
    return body;
  }

  /**
   * Advances by `frames` frames of `frameTime` seconds each. On the GPU it returns once the work is
   * queued.
   */
  step(frameTime: number, frames = 1): void {
    this.members.forEach(follow);
    checked(wasm.world_step(this.changing(), frameTime, frames));
  }

  /**
   * Lets cloth come to rest with every clock stopped. Before the first step, characters first move
   * from the pose in which they were dressed to their present one.
   */
  settle(seconds: number, frameTime = 1 / 60): void {
    this.members.forEach(follow);
    checked(wasm.world_settle(this.changing(), seconds, frameTime));
  }

  /** Steps at once as `step` does, and resolves to the milliseconds that the solver took. */
  async timeStep(frameTime: number, frames = 1): Promise<number> {
    const step = () => {
      this.step(frameTime, frames);
    };
    const { link } = this;
    if (link && this.device) {
      const milliseconds = await timeOnGpu(link, step);
      if (link.failure) throw new BillowError('device', link.failure);
      return milliseconds;
    }
    const start = performance.now();
    step();
    return performance.now() - start;
  }

  /** Waits for all queued work, and rejects if the device failed. */
  async finish(): Promise<void> {
    const { device, link } = this;
    if (device && link) {
      // This asks for the last hits. A failure is still there for the call below.
      wasm.world_finish(this.address);
      link.track(device.queue.onSubmittedWorkDone());
      await link.settle();
    }
    checked(wasm.world_finish(this.address));
  }

  /** It waits for the GPU, so ask rarely. */
  async contacts(): Promise<ContactReport> {
    const report = contactsOf(this);
    if (!this.device) return report;
    // That call has only asked for the counts.
    await this.finish();
    return contactsOf(this);
  }

  /** A checkpoint of every body as it is at the time of the call, for any back end or language. */
  async save(): Promise<Uint8Array<ArrayBuffer>> {
    return checkpointOf(this);
  }

  /**
   * Replaces all bodies with a checkpoint's. If they are of the same kinds in the same order, the
   * present `Body` objects stay in use; otherwise those count as removed, and `bodies` has new ones.
   */
  restore(checkpoint: ArrayBufferView | ArrayBuffer): void {
    const restored = restore(this, checkpoint);
    const present = this.bodies;
    if (restored[0]?.[0] === present[0]?.id) return;
    for (const body of present) body.retire();
    for (const [id, kind] of restored)
      this.members.add(new Body(this, kindNames[kind] as Kind, id));
  }

  /** Returns these bodies, or all, to their start. */
  reset(bodies: readonly Body[] = this.bodies): void {
    resetAll(this, bodies);
  }

  /**
   * Holds the same vertices of many cloths, as `Body.grab` does. `targets` has x, y, z for each
   * element of each cloth, cloth after cloth.
   */
  grab(cloths: readonly Body<'cloth'>[], elements: Numbers, targets: Numbers): void {
    grabAll(this, cloths, elements, targets);
  }

  /** What the method of that name gives for each cloth, cloth after cloth, in one transfer. */
  async read(
    cloths: readonly Body<'cloth'>[],
    quantity: Quantity = 'positions',
    options: BatchReadOptions = {},
  ): Promise<Float32Array> {
    return readAll(this, cloths, quantity, options);
  }

  /** Frees the bodies, and the device if the world opened it. Calling it again does nothing. */
  dispose(): void {
    if (this.#address === 0) return;
    this.beforeUse?.();
    for (const body of this.members) body.remove();
    wasm.world_free(this.#address);
    this.#address = 0;
    this.link?.close();
    if (this.#ownsDevice) this.link?.gpu.destroy();
  }
}
