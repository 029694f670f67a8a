// A spring needs both its ends in one vertex shader. Phones may have no storage buffers there, and
// WebGL never does, so the nodes are copied into a texture: on the GPU without leaving it.
import { DataTexture, ExternalTexture, FloatType, NearestFilter, RGBAFormat } from 'three/webgpu';
import type { Texture } from 'three/webgpu';

import { textureUsage } from '../adapter.js';
import type { Vertices } from '../vertices.js';

type Copy = Parameters<GPUCommandEncoder['copyBufferToTexture']>;

const texelBytes = 16;

/** Node i of a body's first stream, at texel (i % width, i / width). */
export class NodeTexture {
  readonly texture: Texture;
  /** A power of two, which also aligns rows to the 256 bytes that a copy needs. */
  readonly width: number;
  /** Copies the nodes as they are now. */
  readonly update: () => void;
  #onGpu: GPUTexture | undefined;

  /** It serves until the vertices' revision changes. */
  constructor(vertices: Vertices, device: GPUDevice | null) {
    const { count } = vertices;
    const width = (this.width = Math.max(2 ** Math.ceil(Math.log2(count) / 2), 16));
    const height = Math.ceil(count / width);
    const buffer = vertices.buffer(0);
    if (!device || !buffer) {
      const texels = new Float32Array(4 * width * height);
      this.texture = new DataTexture(texels, width, height, RGBAFormat, FloatType);
      this.update = () => {
        texels.set(vertices.array(0));
        this.texture.needsUpdate = true;
      };
      return;
    }

    const texture = (this.#onGpu = device.createTexture({
      size: [width, height],
      format: 'rgba32float',
      usage: textureUsage.binding | textureUsage.copyDestination,
    }));
    this.texture = Object.assign(new ExternalTexture(texture), {
      type: FloatType,
      minFilter: NearestFilter,
      magFilter: NearestFilter,
      generateMipmaps: false,
    });
    const last = height - 1;
    const bytesPerRow = width * texelBytes;
    const fullRows: Copy = [{ buffer, bytesPerRow }, { texture }, [width, last]];
    const lastRow: Copy = [
      { buffer, offset: last * bytesPerRow },
      { texture, origin: [0, last] },
      [count - last * width, 1],
    ];
    const submission: GPUCommandBuffer[] = [];
    this.update = () => {
      const encoder = device.createCommandEncoder();
      if (last > 0) encoder.copyBufferToTexture(...fullRows);
      encoder.copyBufferToTexture(...lastRow);
      submission[0] = encoder.finish();
      device.queue.submit(submission);
    };
  }

  dispose(): void {
    this.texture.dispose();
    this.#onGpu?.destroy();
  }
}
