// The sprites' material for WebGPURenderer, on WebGPU or WebGL2.
import { NodeMaterial, TSL, type Node } from 'three/webgpu';

const { attribute, cameraProjectionMatrix, float, mix, modelViewMatrix, select } = TSL;
const { sRGBTransferEOTF, varying, vec2, vec3, vec4, viewportSize } = TSL;

/** With `asDisplayed`, colours stay display values, for a renderer that converts nothing. */
export function nodeSpriteMaterial(asDisplayed = false): NodeMaterial {
  const corner = attribute<'vec3'>('position', 'vec3');
  const place = attribute<'vec4'>('place', 'vec4');
  const trail = attribute<'vec4'>('trail', 'vec4');
  const tint = attribute<'vec4'>('tint', 'vec4');
  const toClip = (point: Node<'vec4'>) => cameraProjectionMatrix.mul(modelViewMatrix.mul(point));

  const halfSize = viewportSize.div(2);
  const scale = modelViewMatrix.mul(vec4(1, 0, 0, 0)).length();
  const reach = place.w.div(2).mul(scale);
  const front = toClip(vec4(place.xyz, 1));
  const behind = toClip(vec4(trail.xyz, 0));
  // A streak ends before it would pass the camera.
  const back = front.add(behind.mul(front.w.mul(0.9).div(behind.w.negate().max(1e-9)).min(1)));
  const bulge = cameraProjectionMatrix.mul(vec4(0, reach, reach, 0));
  const head = front.xy.div(front.w).mul(halfSize);
  const path = back.xy.div(back.w).mul(halfSize).sub(head);
  const exact = bulge.y.abs().div(front.w).mul(halfSize.y);
  // Smaller sprites are widened and dimmed, so they neither twinkle nor vanish.
  const radius = exact.max(1);
  const span = path.length();
  const way = path.add(vec2(1e-3, 0)).normalize();
  const along = mix(radius.negate(), span.add(radius), corner.x);
  const across = vec2(way.y.negate(), way.x).mul(corner.y).mul(radius);
  const pixel = head.add(way.mul(along)).add(across);
  // The depth is that of the near side of a ball, so a surface does not cut what lies on it.
  const nearest = mix(front, back, corner.x).add(bulge);
  const dimmed = exact.div(radius).mul(exact.mul(2).add(span)).div(radius.mul(2).add(span));
  const seen = place.w.greaterThan(0).and(front.w.add(bulge.w).greaterThan(0));

  // Along, across, and the path's length, in radii.
  const spot = varying(vec3(along.div(radius), corner.y, span.div(radius)));
  const light = varying(vec4(tint.rgb, tint.a.mul(dimmed)));
  const passed = spot.x.clamp(0, spot.z);
  const falloff = float(1)
    .sub(vec2(spot.x.sub(passed), spot.y).lengthSq())
    .max(0);
  const fade = passed.div(spot.z.max(2)).oneMinus();
  const colour = asDisplayed ? light.rgb : (sRGBTransferEOTF(light.rgb) as Node<'vec3'>);

  const material = new NodeMaterial();
  material.fog = false;
  const placed = vec4(pixel.div(halfSize), nearest.z.div(nearest.w), 1).toVar();
  material.vertexNode = select(seen, placed, vec4(0, 0, 2, 1));
  material.fragmentNode = vec4(colour, light.a.mul(falloff).mul(falloff).mul(fade));
  return material;
}
