// Reads a user's geometries.
import {
  BufferAttribute,
  Mesh,
  Vector3,
  type BufferGeometry,
  type InterleavedBufferAttribute,
  type Matrix4,
  type Object3D,
} from 'three';

import { reject } from './error.js';
import type { MeshData } from './parameters.js';

type Attribute = BufferAttribute | InterleavedBufferAttribute;

const getters = ['getX', 'getY', 'getZ', 'getW'] as const;

// The getters undo interleaving, quantizing and half floats.
export function floatsOf(attribute: Attribute, size = attribute.itemSize): Float32Array {
  const numbers = new Float32Array(attribute.count * size);
  for (const [column, getter] of getters.slice(0, size).entries()) {
    for (let i = 0; i < attribute.count; ++i) numbers[i * size + column] = attribute[getter](i);
  }
  return numbers;
}

/** The first corner of the whole triangles that three.js would draw, and how many they have. */
function cornersOf({ index, attributes, drawRange }: BufferGeometry): [number, number] {
  const first = Math.max(drawRange.start, 0);
  const all = (index ?? attributes.position)?.count ?? 0;
  const count = Math.max(Math.min(all, drawRange.start + drawRange.count) - first, 0);
  return [first, count - (count % 3)];
}

/** `object` and its visible descendants, where they are meshes with triangles and not Billow's own. */
export function meshesIn(object: Object3D): Mesh[] {
  const inside = object.children.filter(({ visible }) => visible).flatMap(meshesIn);
  // Thick lines are meshes only to the renderer.
  if (!('isMesh' in object) || 'isBillowMesh' in object || 'isLineSegments2' in object) {
    return inside;
  }
  const mesh = object as Mesh;
  const instanced = 'isInstancedMesh' in object || 'isInstancedBufferGeometry' in mesh.geometry;
  if (instanced || 'isBatchedMesh' in object) {
    reject('object', 'free of instanced and batched meshes', object.name);
  }
  return cornersOf(mesh.geometry)[1] > 0 ? [mesh, ...inside] : inside;
}

/**
 * The triangles that three.js would draw, before any skin. They are moved by `matrix`, and by the
 * morph targets with these `influences`.
 */
export function meshOf(
  geometry: BufferGeometry,
  matrix?: Matrix4,
  influences?: number[],
): MeshData {
  if (!(geometry as BufferGeometry | undefined)?.isBufferGeometry) {
    reject('geometry', 'a BufferGeometry', geometry);
  }
  const { index } = geometry;
  const { position, uv } = geometry.attributes;
  if (!position || position.itemSize < 3) {
    reject('geometry.attributes.position', 'an attribute with x, y and z', position);
  }
  const [first, corners] = cornersOf(geometry);
  // A mirror would turn the fronts into backs.
  const mirrored = matrix !== undefined && matrix.determinant() < 0;
  const triangles = new Uint32Array(corners);
  for (let i = 0; i < corners; ++i) {
    const corner = first + (mirrored ? i + 2 - 2 * (i % 3) : i);
    triangles[i] = index ? index.getX(corner) : corner;
  }
  const positions = new Float32Array(3 * position.count);
  const point = new Vector3();
  const morphed = Object.assign(new Mesh(geometry), { morphTargetInfluences: influences });
  for (let i = 0; i < position.count; ++i) {
    morphed.getVertexPosition(i, point);
    if (matrix) point.applyMatrix4(matrix);
    point.toArray(positions, 3 * i);
  }
  let uvs = uv && floatsOf(uv, 2);
  // The engine takes as many UVs as there are corners to be the corners' own.
  if (uv?.count === triangles.length) {
    const ofVertices = uvs;
    uvs = uvs?.map((_, i) => ofVertices?.[2 * (triangles[i >> 1] ?? 0) + (i & 1)] ?? 0);
  }
  return { positions, triangles, uvs };
}

/** Copies the material groups, and attributes such as colours that `to` does not have. */
export function copyLooks(from: BufferGeometry, to: BufferGeometry): void {
  for (const [name, attribute] of Object.entries(from.attributes)) {
    // Tangents would keep pointing as they did at rest. Without them, three.js derives its own.
    if (to.hasAttribute(name) || name === 'tangent') continue;
    const copy =
      'isInterleavedBufferAttribute' in attribute
        ? new BufferAttribute(floatsOf(attribute), attribute.itemSize)
        : attribute.clone();
    to.setAttribute(name, copy);
  }
  for (const { start, count, materialIndex } of from.groups) {
    const first = start - cornersOf(from)[0];
    to.addGroup(Math.max(first, 0), Math.max(count + Math.min(first, 0), 0), materialIndex);
  }
}
