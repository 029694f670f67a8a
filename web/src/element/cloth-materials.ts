// The Look of cloth and colliders, in three.js's shading language.
import {
  attribute,
  faceDirection,
  materialColor,
  mix,
  normalView,
  output,
  positionLocal,
  smoothstep,
  sRGBTransferOETF,
  vec3,
  vec4,
} from 'three/tsl';
import {
  DoubleSide,
  MeshPhongNodeMaterial,
  NodeMaterial,
  SRGBColorSpace,
  type Node,
} from 'three/webgpu';

import { look } from '../generated/tables.js';

export type Colour = readonly [number, number, number];

export function dye({ color }: MeshPhongNodeMaterial, colour: Colour): void {
  color.setRGB(...colour, SRGBColorSpace);
}

// Light adds up in linear values, and the element's renderer converts nothing.
function litMaterial(colour: Colour, gloss: number, shininess: number): MeshPhongNodeMaterial {
  const material = new MeshPhongNodeMaterial({ shininess });
  material.specular.setScalar(gloss);
  material.outputNode = vec4(sRGBTransferOETF(output.rgb) as Node<'vec3'>, output.a);
  dye(material, colour);
  return material;
}

export function fabricMaterial(): MeshPhongNodeMaterial {
  const material = litMaterial(look.fabrics.cotton, 0.015, 12);
  material.side = DoubleSide;
  material.colorNode = materialColor.mul(mix(look.cloth_back, 1, faceDirection.max(0)));
  return material;
}

export function colliderMaterial(): MeshPhongNodeMaterial {
  const material = litMaterial(look.collider, 0.06, 40);
  // A mesh may be open, or wound either way.
  material.side = DoubleSide;
  return material;
}

/** For a plane, which fades out at `reach` from its point. */
export function groundMaterial(reach: number): MeshPhongNodeMaterial {
  const material = litMaterial(look.collider, 0, 1);
  material.transparent = true;
  material.depthWrite = false;
  material.opacityNode = smoothstep(0.1, 1, positionLocal.xz.length().div(reach))
    .oneMinus()
    .mul(0.55);
  return material;
}

/** The heat map, shaded only enough to show the folds. */
export function strainMaterial(): NodeMaterial {
  const { cloth_least_strain: least, cloth_full_strain: full, cloth_heat: heat } = look;
  const decades = attribute<'float'>('strain', 'float').div(least).max(1).log();
  const place = decades.mul((heat.length - 1) / Math.log(full / least));
  const [coolest, ...warmer] = heat;
  const colour = warmer.reduce<Node<'vec3'>>(
    (below, next: Colour, i) => mix(below, vec3(...next), place.sub(i).saturate()),
    vec3(...coolest),
  );
  const material = new NodeMaterial();
  material.fragmentNode = vec4(colour.mul(normalView.z.abs().mul(0.35).add(0.65)), 1);
  material.side = DoubleSide;
  return material;
}
