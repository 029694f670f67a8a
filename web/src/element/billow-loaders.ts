// Reads visitors' mesh files with three.js's loaders. It is a bundle of its own, which the element
// imports on first use, so only plain numbers leave it.
import { Box3, LoadingManager, Mesh, MeshBasicMaterial, Vector3, type Object3D } from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { OBJLoader } from 'three/addons/loaders/OBJLoader.js';
import { PLYLoader } from 'three/addons/loaders/PLYLoader.js';

import { meshesIn, meshOf } from '../three-geometry.js';

export interface PlainMesh {
  positions: Float32Array;
  triangles: Uint32Array;
}

export interface MeshFile {
  name: string;
  mesh: PlainMesh;
  skinned: boolean;
}

const mostBytes = 100e6;
const mostTriangles = 500_000;

async function readGltf(file: File, others: readonly File[]): Promise<Object3D> {
  const lent: string[] = [];
  // Every link that the loader follows comes through here.
  const manager = new LoadingManager().setURLModifier((link) => {
    if (link.startsWith('data:')) return link;
    const other = others.find(({ name }) => name === decodeURIComponent(link).split('/').at(-1));
    if (!other) throw new Error(`it needs "${link.slice(0, 80)}"; give both files together`);
    const address = URL.createObjectURL(other);
    lent.push(address);
    return address;
  });
  // Without materials, no image is ever asked for.
  const loader = new GLTFLoader(manager).register(() => ({
    name: 'no_materials',
    loadMaterial: () => Promise.resolve(new MeshBasicMaterial()),
  }));
  try {
    const { scenes, scene = scenes[0] } = (await loader.parseAsync(
      await file.arrayBuffer(),
      '',
    )) as { scenes: Object3D[]; scene?: Object3D };
    if (!scene) throw new Error('it has no scene');
    return scene;
  } catch (error) {
    if (!/DRACOLoader|MeshoptDecoder/.test(String(error))) throw error;
    throw new Error('it is compressed with Draco or meshopt; export it without', { cause: error });
  } finally {
    for (const address of lent) URL.revokeObjectURL(address);
  }
}

async function readPly(file: File): Promise<Object3D> {
  const geometry = new PLYLoader().parse(await file.arrayBuffer());
  // Faces with UVs or colours of their own lose the index too.
  const head = await file.slice(0, 65_536).text();
  if (!/^element\s+face\s+[1-9]/m.test(head)) throw new Error('it has no faces');
  return new Mesh(geometry);
}

const readers: Record<string, (file: File, others: readonly File[]) => Promise<Object3D>> = {
  '.obj': async (file) => new OBJLoader().parse(await file.text()),
  '.glb': readGltf,
  '.gltf': readGltf,
  '.ply': readPly,
};

/** All the meshes as one, a metre in its longest side, standing on the origin. */
function flatten(root: Object3D): PlainMesh {
  root.updateMatrixWorld();
  const parts = meshesIn(root);
  const corners = parts.reduce(
    (sum, { geometry }) => sum + ((geometry.index ?? geometry.attributes.position)?.count ?? 0),
    0,
  );
  if (corners < 3) throw new Error('it has no faces');
  if (corners > 3 * mostTriangles) {
    throw new Error(`it has more than ${mostTriangles.toLocaleString('en')} triangles`);
  }
  const points: number[] = [];
  const triangles: number[] = [];
  const point = new Vector3();
  const box = new Box3();
  for (const part of parts) {
    // Only the vertices of faces, so that a stray one does not set the size.
    const numbers = new Map<number, number>();
    for (const vertex of meshOf(part.geometry).triangles) {
      if (!numbers.has(vertex)) {
        numbers.set(vertex, points.length / 3);
        box.expandByPoint(part.getVertexPosition(vertex, point).applyMatrix4(part.matrixWorld));
        points.push(point.x, point.y, point.z);
      }
      triangles.push(numbers.get(vertex) ?? 0);
    }
  }
  if (!points.every(Number.isFinite)) {
    throw new Error('a face has a vertex that is missing, or is not a number');
  }
  const longest = Math.max(...box.getSize(point));
  if (longest === 0) throw new Error('all its vertices are in one place');
  box.getCenter(point).setY(box.min.y);
  return {
    positions: Float32Array.from(points, (x, i) => (x - point.getComponent(i % 3)) / longest),
    triangles: Uint32Array.from(triangles),
  };
}

/** Reads the first mesh file. The others serve as a glTF's buffers, and nothing else is fetched. */
export async function readMesh(files: readonly File[]): Promise<MeshFile> {
  const readerOf = ({ name }: File) => readers[/\.\w+$/.exec(name.toLowerCase())?.[0] ?? ''];
  const file = files.find(readerOf) ?? files[0];
  if (!file) throw new Error('no file was given');
  try {
    const read = readerOf(file);
    if (!read) throw new Error(`the formats are ${Object.keys(readers).join(', ')}`);
    if (files.reduce((sum, { size }) => sum + size, 0) > mostBytes) {
      throw new Error(`it is larger than ${mostBytes / 1e6} MB`);
    }
    const root = await read(file, files);
    const skinned = meshesIn(root).some((part) => 'isSkinnedMesh' in part);
    return { name: file.name, mesh: flatten(root), skinned };
  } catch (error) {
    // What a loader trips over in a broken file would tell a visitor nothing.
    const cause =
      error instanceof Error && error.name === 'Error' && !error.message.startsWith('THREE.')
        ? error.message
        : 'it is damaged, or is not in the format that its name says';
    throw new Error(`${file.name} cannot be used: ${cause}`, { cause: error });
  }
}
