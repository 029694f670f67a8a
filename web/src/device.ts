// Carries out on WebGPU what engine/browser_device.cpp asks for. These functions are called from
// inside the engine and must not throw: a failure is recorded, and the engine asks for it.
import { bufferUsage, mapModeRead } from './adapter.js';
import { bytes, textAt, wasm, withWords, wordAt, words } from './wasm.js';

const commandBytes = 32;
const bindingBytes = 16;
const dispatchKind = 0;
const copyUsage = bufferUsage.copySource | bufferUsage.copyDestination;

class Table<Item> extends Map<number, Item> {
  #last = 0;

  add(item: Item): number {
    this.set(++this.#last, item);
    return this.#last;
  }

  at(id: number): Item {
    return this.get(id) as Item;
  }
}

/** What the worlds on one GPUDevice share. */
class Shared {
  readonly pipelines = new Table<GPUComputePipeline>();
  readonly pipelineIds = new Map<string, number>();
  loss = '';

  constructor(device: GPUDevice) {
    void device.lost.then(({ message, reason }) => {
      this.loss = `the GPU device was lost: ${message || reason}`;
    });
  }
}

const sharedByDevice = new WeakMap<GPUDevice, Shared>();
const devices = new Table<Device>();

/** One world's view of a GPUDevice. */
export class Device {
  readonly handle = devices.add(this);
  readonly buffers = new Table<GPUBuffer>();
  readonly bindings = new Table<GPUBindGroup>();
  readonly shared: Shared;
  /** Given to each compute pass while a step is being timed. */
  timestamps: GPUComputePassTimestampWrites | undefined;
  #refusal = '';
  #lastRead: Promise<void> | undefined;
  readonly #pending = new Set<Promise<unknown>>();
  readonly #submission: GPUCommandBuffer[] = [];

  constructor(readonly gpu: GPUDevice) {
    this.shared = sharedByDevice.get(gpu) ?? new Shared(gpu);
    sharedByDevice.set(gpu, this.shared);
  }

  get failure(): string {
    return this.shared.loss || this.#refusal;
  }

  close(): void {
    devices.delete(this.handle);
  }

  /** Waits for the reads and checks that have been started. It never rejects. */
  async settle(): Promise<void> {
    await Promise.all(this.#pending);
  }

  /** Makes something, and records an error of the kind `filter` that the browser finds later. */
  watch<T>(filter: GPUErrorFilter, make: () => T): T {
    this.gpu.pushErrorScope(filter);
    try {
      return make();
    } finally {
      this.track(this.gpu.popErrorScope());
    }
  }

  /** Has `settle` wait for work, which fails by rejecting or by giving a GPUError. */
  track(work: Promise<GPUError | null> | Promise<void>): void {
    const end = (error: unknown) => {
      this.#pending.delete(tracked);
      if (!error) return;
      const { name, message } = error as Error;
      // A loss aborts the reads in flight, and they can tell of it before `lost` does.
      const event = name === 'AbortError' ? 'device was lost' : 'failed';
      this.#refusal ||= `the GPU ${event}: ${message}`;
    };
    const tracked = work.then(end, end);
    this.#pending.add(tracked);
  }

  /** An encoder keeps its errors until it is finished, so this sees those of all its commands. */
  submit(encoder: GPUCommandEncoder): void {
    this.watch('validation', () => {
      this.#submission[0] = encoder.finish();
      this.gpu.queue.submit(this.#submission);
    });
  }

  beginPass(encoder: GPUCommandEncoder): GPUComputePassEncoder {
    const timestampWrites = this.timestamps;
    if (!timestampWrites) return encoder.beginComputePass();
    // Only the first pass marks the beginning. Each moves the end.
    this.timestamps = { querySet: timestampWrites.querySet, endOfPassWriteIndex: 1 };
    return encoder.beginComputePass({ timestampWrites });
  }

  /** Calls `use` with a copy of the bytes, which lasts only for that call, after all earlier reads. */
  read(
    from: GPUBuffer,
    offset: number,
    size: number,
    use: (copy: ArrayBuffer) => void,
  ): Promise<void> {
    const usage = bufferUsage.mapRead | bufferUsage.copyDestination;
    const staging = this.watch('out-of-memory', () => this.gpu.createBuffer({ size, usage }));
    const encoder = this.gpu.createCommandEncoder();
    encoder.copyBufferToBuffer(from, offset, staging, 0, size);
    this.submit(encoder);
    // WebGPU promises no order between the mappings of two buffers.
    this.#lastRead = Promise.all([staging.mapAsync(mapModeRead), this.#lastRead])
      .then(() => {
        use(staging.getMappedRange());
      })
      .finally(() => {
        staging.destroy();
      });
    return this.#lastRead;
  }
}

export const deviceImports = {
  gpu_describe(handle: number, out: number) {
    const { limits, adapterInfo } = devices.at(handle).gpu;
    const binding = Math.min(limits.maxStorageBufferBindingSize, limits.maxBufferSize, 2 ** 31);
    const description = [
      Number(adapterInfo.isFallbackAdapter),
      binding,
      limits.maxComputeWorkgroupStorageSize,
      Math.min(limits.maxComputeInvocationsPerWorkgroup, limits.maxComputeWorkgroupSizeX),
      limits.maxComputeWorkgroupsPerDimension,
    ];
    words.set(description, out >> 2);
  },

  gpu_failure(handle: number, text: number, room: number) {
    const { failure } = devices.at(handle);
    if (!failure) return 0;
    return new TextEncoder().encodeInto(failure, bytes.subarray(text, text + room)).written;
  },

  gpu_create_buffer(handle: number, size: number, uniform: number) {
    const device = devices.at(handle);
    if (size > device.gpu.limits.maxBufferSize) return 0;
    const usage = uniform
      ? bufferUsage.uniform | bufferUsage.copyDestination
      : bufferUsage.storage | bufferUsage.vertex | copyUsage;
    return device.buffers.add(
      device.watch('out-of-memory', () => device.gpu.createBuffer({ size, usage })),
    );
  },

  gpu_destroy_buffer(handle: number, id: number) {
    const { buffers } = devices.at(handle);
    // Not the buffer's own method, which three-bodies.ts takes away.
    GPUBuffer.prototype.destroy.call(buffers.at(id));
    buffers.delete(id);
  },

  gpu_pipeline(handle: number, wgsl: number, length: number) {
    const device = devices.at(handle);
    const { gpu, shared } = device;
    const code = textAt(wgsl, length);
    const compile = () =>
      gpu.createComputePipeline({
        layout: 'auto',
        compute: { module: gpu.createShaderModule({ code }), entryPoint: 'main' },
      });
    const id =
      shared.pipelineIds.get(code) ??
      shared.pipelines.add(device.watch('internal', () => device.watch('validation', compile)));
    shared.pipelineIds.set(code, id);
    return id;
  },

  gpu_create_bindings(handle: number, pipeline: number, first: number, count: number) {
    const device = devices.at(handle);
    const layout = device.shared.pipelines.at(pipeline).getBindGroupLayout(0);
    const entries = Array.from({ length: count }, (_, binding) => {
      const at = first + binding * bindingBytes;
      return { binding, resource: { buffer: device.buffers.at(wordAt(at)), size: wordAt(at, 2) } };
    });
    return device.bindings.add(
      device.watch('validation', () => device.gpu.createBindGroup({ layout, entries })),
    );
  },

  gpu_destroy_bindings(handle: number, id: number) {
    devices.at(handle).bindings.delete(id);
  },

  gpu_write(handle: number, id: number, offset: number, from: number, length: number) {
    const { gpu, buffers } = devices.at(handle);
    gpu.queue.writeBuffer(buffers.at(id), offset, bytes, from, length);
  },

  gpu_submit(handle: number, first: number, count: number) {
    const device = devices.at(handle);
    const { buffers, bindings, shared } = device;
    const encoder = device.gpu.createCommandEncoder();
    let pass: GPUComputePassEncoder | undefined;
    for (let at = first; at < first + count * commandBytes; at += commandBytes) {
      if (wordAt(at) === dispatchKind) {
        pass ??= device.beginPass(encoder);
        pass.setPipeline(shared.pipelines.at(wordAt(at, 1)));
        pass.setBindGroup(0, bindings.at(wordAt(at, 2)));
        pass.dispatchWorkgroups(wordAt(at, 3), wordAt(at, 4));
      } else {
        pass?.end();
        pass = undefined;
        const from = buffers.at(wordAt(at, 1));
        const to = buffers.at(wordAt(at, 2));
        encoder.copyBufferToBuffer(from, wordAt(at, 5), to, wordAt(at, 6), wordAt(at, 7));
      }
    }
    pass?.end();
    device.submit(encoder);
  },

  gpu_read(handle: number, id: number, offset: number, length: number, receiver: number) {
    const device = devices.at(handle);
    const deliver = (copy: ArrayBuffer) => {
      // What the read was to fill may have gone with its world.
      if (!devices.has(handle)) throw new Error('the world was disposed of');
      withWords(length / 4, (address) => {
        bytes.set(new Uint8Array(copy), address);
        wasm.receive(receiver, address, length);
      });
    };
    device.track(
      device.read(device.buffers.at(id), offset, length, deliver).catch((error: unknown) => {
        wasm.receive(receiver, 0, 0);
        throw error;
      }),
    );
  },
};
