// Loads the engine, and is the JavaScript side of engine/calls.hpp. All worlds share one instance.
import { BillowError, errorKinds } from './error.js';
import { packedModule } from './generated/wasm-core.js';
import type { BoneData, MeshData, Value } from './parameters.js';

type Address = number;
/** Negative when the call threw: pass it to `checked`. */
type Result = number;
type Choice = [ids: Address, cloths: number, elements: Address, each: number];

interface Exports {
  memory: WebAssembly.Memory;
  _initialize(): void;
  allocate_words(count: number): Result;
  free_words(words: Address): void;
  receive(receiver: Address, from: Address, bytes: number): void;

  stage_key(bytes: number): Result;
  stage_none(): void;
  stage_number(number: number): void;
  stage_flag(flag: boolean): void;
  stage_text(bytes: number): Result;
  stage_list(count: number): Result;
  stage_array(count: number): Result;
  stage_mesh(): Result;
  stage_pose(joints: number): Result;
  stage_builtin(fineness: number): Result;
  mesh_begin(): void;
  mesh_array(which: number, count: number): Result;
  mesh_bone(nameBytes: number, parent: number, x: number, y: number, z: number): Result;
  draft_new(kind: number): Result;
  draft_copy(world: Address, body: number): Result;
  draft_set(): Result;

  world_new(backend: number, device: number): Result;
  world_free(world: Address): void;
  world_backend(world: Address): number;
  world_step(world: Address, frameTime: number, frames: number): Result;
  world_settle(world: Address, seconds: number, frameTime: number): Result;
  world_contacts(world: Address): Result;
  world_finish(world: Address): Result;
  world_restore(world: Address, checkpoint: Address, bytes: number): Result;
  checkpoint_new(world: Address): Result;
  checkpoint_seal(checkpoint: Address): Address;
  checkpoint_size(checkpoint: Address): number;
  checkpoint_free(checkpoint: Address): void;

  body_add(world: Address): Result;
  body_update(world: Address, body: number): Result;
  body_get(world: Address, body: number): Result;
  body_remove(world: Address, body: number): Result;
  body_reset(world: Address, body: number): Result;
  body_count(world: Address, body: number): Result;
  body_grab(world: Address, body: number, node: number, x: number, y: number, z: number): Result;
  body_release(world: Address, body: number, node: number): Result;
  body_request(
    world: Address,
    body: number,
    first: number,
    count: number,
    firstColumn: number,
    columns: number,
    out: Address,
  ): Result;
  body_write(world: Address, body: number, first: number, rows: Address, numbers: number): Result;
  body_pose(world: Address, collider: number): Result;
  body_teleport(world: Address, body: number): Result;
  body_steer(world: Address, particles: number, count: number): Result;
  body_springs(world: Address, lattice: number): Result;

  batch_grab(world: Address, ...rest: [...Choice, targets: Address, numbers: number]): Result;
  batch_reset(world: Address, ids: Address, count: number): Result;
  batch_request(
    world: Address,
    ...rest: [...Choice, firstColumn: number, columns: number, out: Address, numbers: number]
  ): Result;

  body_dimensions(world: Address, body: number): Result;
  body_is_pool(world: Address, body: number): Result;
  emitter_burst(
    world: Address,
    emitter: number,
    count: number,
    placed: boolean,
    x: number,
    y: number,
    z: number,
  ): Result;
  pool_hits(world: Address, pool: number): Result;
  pool_census(world: Address, pool: number): Result;
  pool_needed_capacity(world: Address, pool: number): Result;

  cloth_report(world: Address, cloth: number, frameTime: number): Result;
  collider_solid(world: Address, collider: number): Result;
  collider_mesh(world: Address, collider: number, planeReach: number): Result;
  skin_new(): Result;
  skin_free(skin: Address): void;
  skin_update(skin: Address, world: Address, collider: number): Result;

  vertices_new(world: Address, body: number): Result;
  vertices_free(vertices: Address): void;
  vertices_update(vertices: Address, lead: number): Result;
  vertices_triangles(vertices: Address, out: Address): void;
  vertices_uvs(vertices: Address, out: Address): void;

  viewer_new(): Result;
  viewer_free(viewer: Address): void;
  viewer_resize(viewer: Address, width: number, height: number): void;
  clock_advance(viewer: Address, elapsed: number, stepCost: number): number;
  world_has_moving_mesh(world: Address): number;
  camera_frame(viewer: Address, world: Address, lattice: number): Result;
  viewer_bounds(viewer: Address, world: Address): Result;
  camera_frame_bounds(viewer: Address, shift: number): void;
  camera_orbit(viewer: Address, x: number, y: number): void;
  camera_pan(viewer: Address, x: number, y: number): void;
  camera_zoom(viewer: Address, notches: number): void;
  camera_describe(viewer: Address): void;
  camera_pick(
    viewer: Address,
    positions: Address,
    nodes: number,
    x: number,
    y: number,
    reach: number,
  ): number;
  camera_ray(viewer: Address, world: Address, x: number, y: number): Result;
  camera_cast(
    viewer: Address,
    world: Address,
    cloth: number,
    positions: Address,
    numbers: number,
  ): Result;
  camera_drag(viewer: Address, x: number, y: number): void;
  quality_start(viewer: Address, count: number, cap: number): void;
  quality_observe(viewer: Address, frameTime: number, workTime: number): Result;
  quality_tier(viewer: Address): void;
  trail_fade(seconds: number): number;
}

/** Set once `loadEngine` has resolved. */
export let wasm: Exports;

// Views of the engine's memory. Any call that allocates can replace them, so index them after it.
export let bytes: Uint8Array<ArrayBuffer>;
export let words: Uint32Array<ArrayBuffer>;
export let floats: Float32Array<ArrayBuffer>;
export let doubles: Float64Array<ArrayBuffer>;

const pageBytes = 2 ** 16;
const mostPages = 2 ** 31 / pageBytes;

let given: Value | MeshData = null;
const warnings: string[] = [];
let failure = new BillowError('bad_input', '');
let loading: Promise<void> | undefined;
let loadingGpu: Promise<void> | undefined;
const decoder = new TextDecoder();

function viewMemory(): void {
  const { buffer } = wasm.memory;
  bytes = new Uint8Array(buffer);
  words = new Uint32Array(buffer);
  floats = new Float32Array(buffer);
  doubles = new Float64Array(buffer);
}

// The engine grows its memory by just what it lacks, and each growth can set off a collection of
// the page's garbage. Pages that are never touched take no memory.
function growAhead(): void {
  const pages = wasm.memory.buffer.byteLength / pageBytes;
  try {
    wasm.memory.grow(Math.min(pages >> 2, mostPages - pages));
  } catch {
    // The engine has what it asked for.
  }
  viewMemory();
}

export function textAt(address: Address, length: number): string {
  return decoder.decode(bytes.subarray(address, address + length));
}

export function wordAt(address: Address, index = 0): number {
  return words[(address >> 2) + index] ?? 0;
}

export function checked(result: Result): number {
  if (result < 0) throw failure;
  return result;
}

/** The value that the last call gave. */
export function takeValue(): Value | MeshData {
  const value = given;
  given = null;
  return value;
}

/** The warnings that the last call gave. */
export function takeWarnings(): string[] {
  return warnings.splice(0);
}

/** Runs `use` with room for `count` 32-bit numbers. */
export function withWords<T>(count: number, use: (address: Address) => T): T {
  const address = checked(wasm.allocate_words(count));
  try {
    return use(address);
  } finally {
    wasm.free_words(address);
  }
}

/** Parameters are floats. This gives back 0.9 for the float that is nearest to 0.9. */
export function tidy(number: number): number {
  const short = Number(number.toPrecision(7));
  return !Number.isInteger(number) && Math.fround(short) === number ? short : number;
}

const valueImports = {
  take_number(number: number) {
    given = number;
  },
  take_flag(flag: number) {
    given = flag !== 0;
  },
  take_text(text: Address, length: number) {
    given = textAt(text, length);
  },
  take_list(numbers: Address, count: number) {
    // A loop, which is several times faster than Array.from.
    const list = new Array<number>(count);
    for (let i = 0; i < count; ++i) list[i] = doubles[(numbers >> 3) + i] ?? 0;
    given = list;
  },
  take_array(numbers: Address, count: number) {
    given = floats.slice(numbers >> 2, (numbers >> 2) + count);
  },
  take_mesh(
    positions: Address,
    coordinates: number,
    triangles: Address,
    indices: number,
    uvs: Address,
    uvCount: number,
  ) {
    given = {
      positions: floats.slice(positions >> 2, (positions >> 2) + coordinates),
      triangles: words.slice(triangles >> 2, (triangles >> 2) + indices),
      uvs: floats.slice(uvs >> 2, (uvs >> 2) + uvCount),
    };
  },
  take_skin(joints: Address, weights: Address, count: number) {
    given = {
      ...(given as MeshData),
      joints: new Uint16Array(bytes.buffer, joints, count).slice(),
      weights: floats.slice(weights >> 2, (weights >> 2) + count),
      bones: [],
    };
  },
  take_bone(name: Address, length: number, parent: number, x: number, y: number, z: number) {
    const bone: BoneData = { name: textAt(name, length), parent, position: [x, y, z] };
    ((given as MeshData).bones as BoneData[]).push(bone);
  },
  take_warning(text: Address, length: number) {
    warnings.push(textAt(text, length));
  },
  take_error(kind: number, key: Address, length: number) {
    const message = takeValue() as string;
    failure = new BillowError(errorKinds[kind] ?? 'device', message, textAt(key, length));
  },
};

async function compile(packed: string): Promise<WebAssembly.Module> {
  const letters = atob(packed);
  const zipped = new Uint8Array(letters.length);
  // A loop, since Uint8Array.from would take longer than all the rest of loading.
  for (let i = 0; i < zipped.length; ++i) zipped[i] = letters.charCodeAt(i);
  const unpacked = new Blob([zipped]).stream().pipeThrough(new DecompressionStream('gzip'));
  // Not through a Response, for which Node would first load all of its HTTP client.
  const pieces: BlobPart[] = [];
  await unpacked.pipeTo(new WritableStream({ write: (piece) => void pieces.push(piece) }));
  return WebAssembly.compile(await new Blob(pieces).arrayBuffer());
}

function absent(): never {
  throw new Error('Billow called its GPU back end, which is not loaded');
}

async function instantiate(deviceImports: WebAssembly.ModuleImports): Promise<void> {
  const instance = await WebAssembly.instantiate(await compile(packedModule), {
    billow: { ...valueImports, ...deviceImports },
    env: { emscripten_notify_memory_growth: growAhead },
    // These hold the GPU back end's places in the table of functions.
    absent: new Proxy({}, { get: () => absent }),
  });
  wasm = instance.exports as unknown as Exports;
  viewMemory();
  wasm._initialize();
}

export function loadEngine(deviceImports: WebAssembly.ModuleImports): Promise<void> {
  return (loading ??= instantiate(deviceImports));
}

async function instantiateGpu(): Promise<void> {
  const file = await import('./generated/wasm-gpu.js').catch((error: unknown) => {
    // The next world asks again.
    loadingGpu = undefined;
    throw new BillowError('io', `the GPU back end did not load: ${String(error)}`);
  });
  const core = wasm as unknown as WebAssembly.ModuleImports;
  await WebAssembly.instantiate(await compile(file.packedModule), { core });
}

/** Downloads the part that scripts/split.js has cut out, and adds it to the loaded engine. */
export function loadGpuBackend(): Promise<void> {
  return (loadingGpu ??= instantiateGpu());
}
