// Reads a user's geometries.
import {
  BufferAttribute,
  Vector3,
  type BufferGeometry,
  type InterleavedBufferAttribute,
  type Matrix4,
  type Mesh,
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

/** `object` and its visible descendants, where they are meshes other than Billow's own. */
export function meshesIn(object: Object3D): Mesh[] {
  const inside = object.children.filter(({ visible }) => visible).flatMap(meshesIn);
  if (!('isMesh' in object) || 'isBillowMesh' in object) return inside;
  if ('isInstancedMesh' in object || 'isBatchedMesh' in object) {
    reject('object', 'free of instanced and batched meshes', object.name);
  }
  return [object as Mesh, ...inside];
}

/** The triangles that three.js would draw, with `matrix` as their object's. */
export function meshOf(geometry: BufferGeometry, matrix?: Matrix4): MeshData {
  if (!(geometry as BufferGeometry | undefined)?.isBufferGeometry) {
    reject('geometry', 'a BufferGeometry', geometry);
  }
  const { index, drawRange } = geometry;
  const { position, uv } = geometry.attributes;
  if (!position || position.itemSize < 3) {
    reject('geometry.attributes.position', 'an attribute with x, y and z', position);
  }
  const end = Math.min((index ?? position).count, drawRange.start + drawRange.count);
  const triangles = new Uint32Array(Math.max(end - drawRange.start, 0)).map((_, corner) =>
    index ? index.getX(drawRange.start + corner) : drawRange.start + corner,
  );
  const positions = floatsOf(position, 3);
  if (matrix) {
    const point = new Vector3();
    for (let i = 0; i < positions.length; i += 3) {
      point.fromArray(positions, i).applyMatrix4(matrix).toArray(positions, i);
    }
  }
  // A mirror would turn the fronts into backs.
  if (matrix && matrix.determinant() < 0) {
    for (let i = 0; i < triangles.length; i += 3) triangles.subarray(i, i + 3).reverse();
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
    const first = start - from.drawRange.start;
    to.addGroup(Math.max(first, 0), Math.max(count + Math.min(first, 0), 0), materialIndex);
  }
}
