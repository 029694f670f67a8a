import { DoubleSide, NodeMaterial, type Node } from 'three/webgpu';

/** A blended material with no lighting or depth, from a clip-space position and a colour. */
export function flatMaterial(position: Node<'vec4'> | null, colour: Node<'vec4'>): NodeMaterial {
  const material = new NodeMaterial();
  material.vertexNode = position;
  material.fragmentNode = colour;
  material.transparent = true;
  material.depthTest = false;
  material.depthWrite = false;
  material.side = DoubleSide;
  material.forceSinglePass = true;
  return material;
}
