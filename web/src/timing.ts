import { bufferUsage } from './adapter.js';
import type { Device } from './device.js';

/**
 * The milliseconds that the GPU spends on the work that `queueWork` submits. Without timestamp
 * queries it is the time until that work is done, which includes the browser's delays.
 */
export async function timeOnGpu(device: Device, queueWork: () => void): Promise<number> {
  const { gpu } = device;
  if (!gpu.features.has('timestamp-query')) {
    const start = performance.now();
    queueWork();
    device.track(gpu.queue.onSubmittedWorkDone());
    await device.settle();
    return performance.now() - start;
  }

  const querySet = gpu.createQuerySet({ type: 'timestamp', count: 2 });
  const usage = bufferUsage.queryResolve | bufferUsage.copySource;
  const resolved = gpu.createBuffer({ size: 16, usage });
  try {
    device.timestamps = { querySet, beginningOfPassWriteIndex: 0, endOfPassWriteIndex: 1 };
    try {
      queueWork();
    } finally {
      device.timestamps = undefined;
    }
    const encoder = gpu.createCommandEncoder();
    encoder.resolveQuerySet(querySet, 0, 2, resolved, 0);
    device.submit(encoder);
    let nanoseconds = 0;
    device.track(
      device.read(resolved, 0, 16, (copy) => {
        const [begin = 0n, end = 0n] = new BigUint64Array(copy);
        nanoseconds = Number(end - begin);
      }),
    );
    await device.settle();
    // A GPU may reset its counter between the two.
    return Math.max(nanoseconds, 0) / 1e6;
  } finally {
    querySet.destroy();
    resolved.destroy();
  }
}
