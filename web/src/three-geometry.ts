// Reads a user's BufferGeometry for a cloth.
import { BufferAttribute, type BufferGeometry, type InterleavedBufferAttribute } from 'three';

import { reject } from './error.js';
import type { MeshData } from './parameters.js';

type Attribute = BufferAttribute | InterleavedBufferAttribute;

const getters = ['getX', 'getY', 'getZ', 'getW'] as const;

// The getters undo interleaving, quantizing and half floats.
function floatsOf(attribute: Attribute, size = attribute.itemSize): Float32Array {
  const numbers = new Float32Array(attribute.count * size);
  for (const [column, getter] of getters.slice(0, size).entries()) {
    for (let i = 0; i < attribute.count; ++i) numbers[i * size + column] = attribute[getter](i);
  }
  return numbers;
}

/** The triangles that three.js would draw. */
export function meshOf(geometry: BufferGeometry): MeshData {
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
  let uvs = uv && floatsOf(uv, 2);
  // The engine takes as many UVs as there are corners to be the corners' own.
  if (uv?.count === triangles.length) {
    const ofVertices = uvs;
    uvs = uvs?.map((_, i) => ofVertices?.[2 * (triangles[i >> 1] ?? 0) + (i & 1)] ?? 0);
  }
  return { positions: floatsOf(position, 3), triangles, uvs };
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
