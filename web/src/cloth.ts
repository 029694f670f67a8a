// The JavaScript side of engine/cloth_exports.cpp.
import type { Body } from './body.js';
import { kinds, type Definitions } from './generated/tables.js';
import { checked, floats, takeValue, takeWarnings, tidy, wasm } from './wasm.js';
import type { World } from './world.js';

/** What was changed for simulation. The cloth's state keeps the mesh's own vertices and order. */
export interface Repairs {
  /** Joined to another at the same place. */
  weldedVertices: number;
  /** In no face; they stay where they are. */
  unusedVertices: number;
  /** Without area; dropped. */
  emptyFaces: number;
  /** Dropped, whichever way they wind. */
  duplicateFaces: number;
  /** Wound against their neighbours. */
  reversedFaces: number;
  /** In more than two faces; only two of those resist bending. */
  branchingEdges: number;
}

export interface ClothReport {
  repairs: Repairs;
  /** In a frame. */
  substeps: number;
  /** What those substeps deliver along warp and weft, in N/m. */
  stretch: [number, number];
  /** What they deliver, in N·m. */
  bend: number;
  /** Whole sentences: one that sums up any repairs, and one for each likely mistake. */
  warnings: string[];
}

/** How cloth meets cloth and mesh colliders, in a whole world. */
export interface ContactReport {
  /** Of vertices, edges and faces that are near each other now. */
  pairs: number;
  /** Edges that pass through a face of cloth now. */
  crossings: number;
  /** Vertices inside a closed mesh collider now. */
  sunken: number;
  /** The same two in the first frame since a cloth was added or reset. */
  startCrossings: number;
  startSunken: number;
  /** Searches that found more pairs than there was room for. Cloth may have crossed then. */
  overflows: number;
  /** The last three as sentences, where they are not 0. */
  warnings: string[];
}

/**
 * A collider in world space. Spheres, capsules and boxes are all the points within `radius` of a box
 * of `halfSize`. A capsule lies along its own y, and a plane faces it. A mesh gives a box around it.
 */
export interface Solid {
  shape: Definitions['collider']['shape'];
  /** From the collider's own space to the world, column after column. */
  matrix: number[];
  halfSize: number[];
  radius: number;
}

/** @internal */
export const shapes = kinds.collider.parameters.find(({ name }) => name === 'shape')?.choices ?? [];

function takeReport() {
  const numbers = takeValue() as number[];
  return { next: () => tidy(numbers.shift() ?? 0), warnings: takeWarnings() };
}

/** @internal */
export function reportOf({ world, id }: Body, frameTime: number): ClothReport {
  checked(wasm.cloth_report(world.address, id, frameTime));
  const { next, warnings } = takeReport();
  return {
    substeps: next(),
    stretch: [next(), next()],
    bend: next(),
    repairs: {
      weldedVertices: next(),
      unusedVertices: next(),
      emptyFaces: next(),
      duplicateFaces: next(),
      reversedFaces: next(),
      branchingEdges: next(),
    },
    warnings,
  };
}

/** @internal */
export function contactsOf(world: World): ContactReport {
  checked(wasm.world_contacts(world.address));
  const { next, warnings } = takeReport();
  return {
    pairs: next(),
    crossings: next(),
    sunken: next(),
    startCrossings: next(),
    startSunken: next(),
    overflows: next(),
    warnings,
  };
}

/** @internal Where in `floats` the collider's matrix lies, and then five numbers of its form. */
export function locateSolid({ world, id }: Body): number {
  return checked(wasm.collider_solid(world.address, id)) >> 2;
}

/** @internal */
export function solidOf(collider: Body): Solid {
  const at = locateSolid(collider);
  const numbers = Array.from(floats.subarray(at, at + 21));
  return {
    shape: shapes[numbers[16] ?? 0] as Solid['shape'],
    matrix: numbers.slice(0, 16),
    halfSize: numbers.slice(17, 20),
    radius: numbers[20] ?? 0,
  };
}

/** @internal A collider's surface in its own space. A plane extends `planeReach` each way. */
export function solidMesh({ world, id }: Body, planeReach: number) {
  checked(wasm.collider_mesh(world.address, id, planeReach));
  const mesh = takeValue() as {
    positions: Float32Array;
    triangles: Uint32Array;
    uvs: Float32Array;
  };
  return { positions: mesh.positions, triangles: mesh.triangles, normals: mesh.uvs };
}
