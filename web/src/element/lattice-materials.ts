// The lattice's Look, in three.js's shading language, which becomes both WGSL and GLSL.
import {
  attribute,
  cameraProjectionMatrix,
  cameraViewMatrix,
  clamp,
  float,
  int,
  ivec2,
  min,
  mix,
  normalView,
  positionLocal,
  positionViewDirection,
  smoothstep,
  textureLoad,
  uniform,
  varying,
  vec2,
  vec3,
  vec4,
  vertexIndex,
} from 'three/tsl';
import { DoubleSide, NodeMaterial, Vector2, type Node } from 'three/webgpu';

import { look } from '../generated/tables.js';
import type { NodeTexture } from './node-texture.js';
import { flatMaterial } from './shading.js';

/** Each node draws four springs: across, down and the two diagonals of the cell below it. */
export const springVerticesOfNode = 8;
export const dotVerticesOfNode = 6;

/** What the springs and dots read beside the nodes. */
export class WireUniforms {
  readonly cols = uniform(1, 'int');
  readonly rows = uniform(1, 'int');
  readonly spacing = uniform(1);
  /** Of the springs, so that a dense lattice does not turn solid. */
  readonly opacity = uniform(1);
  /** A dot's half-size in clip space. */
  readonly dot = uniform(new Vector2());
}

function nodeAt({ texture, width }: NodeTexture, index: Node<'int'>): Node<'vec4'> {
  return textureLoad(texture, ivec2(index.bitAnd(width - 1), index.div(width)));
}

function toClip(place: Node<'vec3'>): Node<'vec4'> {
  return cameraProjectionMatrix.mul(cameraViewMatrix.mul(vec4(place, 1)));
}

function speedColour(speed: Node<'float'>): Node<'vec3'> {
  const t = min(speed.div(look.node_full_speed), 1);
  return mix(vec3(...look.node_slow), vec3(...look.node_fast), t);
}

/** Bit `index` of `bits`: a small table that needs no array. */
function bit(bits: number, index: Node<'int'>): Node<'int'> {
  return int(bits).shiftRight(index).bitAnd(1);
}

export function springMaterial(nodes: NodeTexture, wire: WireUniforms): NodeMaterial {
  const { cols, rows } = wire;
  const vertex = vertexIndex.toInt();
  const node = vertex.div(springVerticesOfNode);
  const y = node.div(cols);
  const x = node.sub(y.mul(cols));
  // The springs of a cell with corners 0 1 / 2 3 are 0-1, 0-2, 0-3 and 1-2.
  const end = (index: Node<'int'>) =>
    ivec2(x.add(bit(0b01100010, index)), y.add(bit(0b10101000, index)));
  const here = end(vertex.bitAnd(7));
  const there = end(vertex.bitAnd(7).bitXor(1));
  const inside = (at: Node<'ivec2'>) => at.x.lessThan(cols).and(at.y.lessThan(rows));
  const exists = inside(here).and(inside(there));
  const placeOf = (at: Node<'ivec2'>) =>
    nodeAt(nodes, exists.select(at.y.mul(cols).add(at.x), node)).xyz;

  const place = placeOf(here).toVar();
  const diagonal = float(vertex.shiftRight(2).bitAnd(1));
  const rest = wire.spacing.mul(mix(1, Math.SQRT2, diagonal));
  const strain = place.distance(placeOf(there)).div(rest).sub(1).div(look.spring_full_strain);
  const strained = strain
    .greaterThan(0)
    .select(vec3(...look.spring_stretched), vec3(...look.spring_compressed));
  const colour = mix(vec3(...look.spring_rest), strained, min(strain.abs(), 1));
  const opacity = wire.opacity.mul(mix(1, 0.3, diagonal));
  // A spring past the border has no length, and so draws nothing.
  return flatMaterial(toClip(place), varying(vec4(colour, opacity)));
}

export function dotMaterial(nodes: NodeTexture, wire: WireUniforms): NodeMaterial {
  const vertex = vertexIndex.toInt();
  const index = vertex.div(dotVerticesOfNode);
  const turn = vertex.sub(index.mul(dotVerticesOfNode));
  const corner = vec2(float(bit(0b110010, turn)), float(bit(0b101100, turn)))
    .mul(2)
    .sub(1);
  const node = nodeAt(nodes, index).toVar();
  const centre = toClip(node.xyz).toVar();
  const cover = smoothstep(0.55, 1, varying(corner).length()).oneMinus();
  return flatMaterial(
    centre.add(vec4(corner.mul(wire.dot).mul(centre.w), 0, 0)),
    vec4(varying(speedColour(node.w)), cover),
  );
}

/** Satin under a light that follows the camera, so that every side is seen well. */
export function surfaceMaterial(): NodeMaterial {
  const base = speedColour(attribute<'float'>('speed', 'float'));
  const light = vec3(-0.62, 0.55, 0.56);
  const lit = normalView.dot(light).mul(0.5).add(0.5);
  const gloss = normalView.dot(light.add(positionViewDirection).normalize()).max(0).pow(48);
  const rim = normalView.dot(positionViewDirection).abs().oneMinus().max(0).pow(3);
  const shade = base.mul(vec3(0.1, 0.12, 0.3));
  const colour = mix(shade, base, lit.pow(3)).add(gloss.mul(0.28)).add(base.mul(rim).mul(0.4));
  const material = new NodeMaterial();
  material.fragmentNode = vec4(colour, 1);
  material.side = DoubleSide;
  return material;
}

/** A grid on a disc of radius 1 that fades towards its rim. */
export function floorMaterial(): NodeMaterial {
  const cell = positionLocal.xz.mul(14);
  const pixels = cell.fract().sub(0.5).abs().div(cell.fwidth());
  const line = clamp(min(pixels.x, pixels.y).oneMinus(), 0, 1);
  const fade = smoothstep(0.1, 1, positionLocal.xz.length()).oneMinus();
  const material = flatMaterial(null, vec4(0.4, 0.55, 0.9, line.mul(0.3).add(0.1).mul(fade)));
  material.depthTest = true;
  return material;
}
