/** An init script that keeps account of a page's use of WebGPU and WebGL in `globalThis.spy`. */
export function spyOnGraphics() {
  const spy = { devices: [], buffers: new Set(), readBytes: 0, submits: 0, contexts: [] };
  globalThis.spy = spy;
  const after = (type, name, note) => {
    const original = type.prototype[name];
    type.prototype[name] = function (...args) {
      const result = original.apply(this, args);
      note(this, result);
      return result;
    };
  };
  after(GPUAdapter, 'requestDevice', async (_, request) => {
    const entry = { device: await request, lost: false };
    spy.devices.push(entry);
    await entry.device.lost;
    entry.lost = true;
  });
  after(GPUDevice, 'createBuffer', (_, buffer) => spy.buffers.add(buffer));
  after(GPUBuffer, 'destroy', (buffer) => spy.buffers.delete(buffer));
  after(GPUBuffer, 'mapAsync', (buffer) => (spy.readBytes += buffer.size));
  after(GPUQueue, 'submit', () => ++spy.submits);
  after(HTMLCanvasElement, 'getContext', (_, context) => {
    if (context instanceof WebGL2RenderingContext) spy.contexts.push(context);
  });
}

/**
 * An init script that makes the adapter a phone's: WebGPU's default limits, and no storage buffers
 * in the vertex stage.
 */
export function imitatePhone() {
  const requestDevice = GPUAdapter.prototype.requestDevice;
  GPUAdapter.prototype.requestDevice = function () {
    // Without the feature that raises it, the device stays in compatibility mode.
    const requiredLimits = {
      maxComputeInvocationsPerWorkgroup: 256,
      maxComputeWorkgroupSizeX: 256,
    };
    return requestDevice.call(this, { requiredLimits });
  };
}

/** An init script that passes the software adapter off as hardware, which gets other schedules. */
export function imitateHardware() {
  Object.defineProperty(GPUAdapterInfo.prototype, 'isFallbackAdapter', { get: () => false });
}
