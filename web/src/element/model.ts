// A visitor's own mesh, and the scene that is made around it.
import { BillowError } from '../error.js';
import type { ClothSceneData } from '../generated/scenes.js';
import type { PlainMesh } from './billow-loaders.js';

export type Role = 'cloth' | 'body';

export interface Model {
  readonly name: string;
  /** A metre in its longest side, standing on the origin. */
  readonly mesh: PlainMesh;
  readonly role: Role;
}

const leastClothTriangles = 700;
const mostClothTriangles = 50_000;

/** True if more than one edge in a hundred is on a border, as in a garment. */
function isOpen({ positions, triangles }: PlainMesh): boolean {
  const place = (corner: number) => {
    const first = 3 * (triangles[corner] ?? 0);
    return positions.subarray(first, first + 3).join();
  };
  const border = new Set<string>();
  for (let corner = 0; corner < triangles.length; ++corner) {
    const edge = [place(corner), place(corner + (corner % 3 === 2 ? -2 : 1))].sort().join();
    if (!border.delete(edge)) border.add(edge);
  }
  return border.size > triangles.length / 200;
}

/** Cloth folds only at its edges, so a coarse mesh has each triangle cut into four. */
function refined(mesh: PlainMesh): PlainMesh {
  const { positions, triangles } = mesh;
  if (triangles.length > 3 * leastClothTriangles) return mesh;
  // Each new corner lies midway between two old ones. The engine welds them.
  const from = [0, 0, 2, 0, 1, 1, 2, 1, 2, 0, 1, 2];
  const to = [0, 1, 0, 1, 1, 2, 0, 2, 2, 1, 2, 0];
  const finer = new Float32Array(12 * triangles.length).map((_, i) => {
    const first = 3 * Math.floor(i / 36);
    const corner = Math.floor(i / 3) % 12;
    const end = (ends: number[]) =>
      positions[3 * (triangles[first + (ends[corner] ?? 0)] ?? 0) + (i % 3)] ?? 0;
    return (end(from) + end(to)) / 2;
  });
  return refined({
    positions: finer,
    triangles: new Uint32Array(finer.length / 3).map((_, i) => i),
  });
}

export function withRole(model: Model, role: Role): Model {
  if (role === 'cloth' && model.mesh.triangles.length > 3 * mostClothTriangles) {
    const limit = mostClothTriangles.toLocaleString('en');
    throw new BillowError(
      'bad_input',
      `${model.name} has over ${limit} triangles, too many for cloth here`,
    );
  }
  return { ...model, role };
}

export async function readModel(files: readonly File[]): Promise<Model> {
  const { readMesh } = await import('./billow-loaders.js').catch(() => {
    throw new BillowError('io', 'billow-loaders.js could not be loaded from beside billow-view.js');
  });
  const { name, mesh, skinned } = await readMesh(files).catch((error: unknown) => {
    throw new BillowError('bad_input', (error as Error).message, 'files');
  });
  const fits = mesh.triangles.length <= 3 * mostClothTriangles;
  return { name, mesh, role: fits && !skinned && isOpen(mesh) ? 'cloth' : 'body' };
}

/** The model falls on a ball, or a sheet falls on the model. */
export function sceneAround({ mesh, role }: Model): ClothSceneData {
  const floor = { shape: 'plane' } as const;
  if (role === 'cloth') {
    return {
      settle: 0,
      cloths: [{ mesh: refined(mesh), translate: [0, 0.6, 0], fabric: 'jersey', thickness: 0.005 }],
      colliders: [floor, { shape: 'sphere', center: [0, 0.25, 0], radius: 0.25 }],
    };
  }
  const top = mesh.positions.reduce((most, y, i) => (i % 3 === 1 ? Math.max(most, y) : most), 0);
  return {
    settle: 0,
    cloths: [
      {
        sheet_size: [0.9, 0.9],
        sheet_vertices: [40, 40],
        translate: [0, top + 0.1, 0],
        fabric: 'silk',
        thickness: 0.008,
        friction: 1,
      },
    ],
    colliders: [floor, { shape: 'mesh', mesh, friction: 1 }],
  };
}
