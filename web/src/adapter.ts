// Finding a GPU that can run the engine.

// The engine's schedules use these when they are above WebGPU's defaults.
const usefulLimits = [
  'maxBufferSize',
  'maxStorageBufferBindingSize',
  'maxComputeWorkgroupStorageSize',
  'maxComputeInvocationsPerWorkgroup',
  'maxComputeWorkgroupSizeX',
  'maxComputeWorkgroupSizeY',
] as const;

const usefulFeatures = ['core-features-and-limits', 'timestamp-query'];

/** False for a device in compatibility mode that is held below WebGPU's default workgroups. */
export function canRunEngine({ limits }: GPUDevice | GPUAdapter): boolean {
  return (
    Math.min(limits.maxComputeInvocationsPerWorkgroup, limits.maxComputeWorkgroupSizeX) >= 256 &&
    limits.maxStorageBuffersPerShaderStage >= 8
  );
}

/** A new device with the limits that Billow can use, or null when there is no adapter. */
export async function openDevice(): Promise<GPUDevice | null> {
  // Node, and pages that are not served securely, have no `navigator.gpu`.
  const gpu = (globalThis as { navigator?: { gpu?: GPU } }).navigator?.gpu;
  // This level also admits phones that have only OpenGL ES. Other adapters are raised to the core
  // level by its feature.
  const wanted = { powerPreference: 'high-performance', featureLevel: 'compatibility' } as const;
  const adapter = await gpu?.requestAdapter(wanted);
  if (!adapter || !canRunEngine(adapter)) return null;
  return adapter
    .requestDevice({
      requiredFeatures: usefulFeatures.filter((name) =>
        adapter.features.has(name),
      ) as GPUFeatureName[],
      requiredLimits: Object.fromEntries(usefulLimits.map((name) => [name, adapter.limits[name]])),
    })
    .catch(() => null);
}

/** Such as "nvidia ampere". Browsers choose how much to tell. */
export function adapterName({ adapterInfo: info }: GPUDevice): string {
  return info.description || `${info.vendor} ${info.architecture}`.trim() || 'GPU';
}

// WebGPU's flags, which TypeScript's DOM library does not declare.
export const bufferUsage = {
  mapRead: 0x1,
  copySource: 0x4,
  copyDestination: 0x8,
  vertex: 0x20,
  uniform: 0x40,
  storage: 0x80,
  queryResolve: 0x200,
} as const;
export const textureUsage = { copyDestination: 0x2, binding: 0x4 } as const;
export const mapModeRead = 0x1;
