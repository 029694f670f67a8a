// The sprites' material for WebGLRenderer. three-sprites-nodes.ts is the same for WebGPURenderer.
import { ShaderMaterial, Vector4 } from 'three';

const vertexShader = /* glsl */ `
  uniform vec4 viewport;
  attribute vec4 place;
  attribute vec4 trail;
  attribute vec4 tint;
  varying vec3 spot; // along, across, and the path's length, in radii
  varying vec4 light;

  void main() {
    vec2 halfSize = viewport.zw / 2.0;
    float reach = place.w / 2.0 * length(modelViewMatrix[0].xyz);
    vec4 front = projectionMatrix * (modelViewMatrix * vec4(place.xyz, 1.0));
    vec4 behind = projectionMatrix * (modelViewMatrix * vec4(trail.xyz, 0.0));
    vec4 back = front + behind * min(0.9 * front.w / max(-behind.w, 1e-9), 1.0);
    vec4 bulge = projectionMatrix * vec4(0.0, reach, reach, 0.0);
    vec2 head = front.xy / front.w * halfSize;
    vec2 path = back.xy / back.w * halfSize - head;
    float exact = abs(bulge.y) / front.w * halfSize.y;
    float radius = max(exact, 1.0);
    float span = length(path);
    vec2 way = span > 1e-3 ? path / span : vec2(1.0, 0.0);
    float along = mix(-radius, span + radius, position.x);
    vec2 pixel = head + way * along + vec2(-way.y, way.x) * position.y * radius;
    vec4 nearest = mix(front, back, position.x) + bulge;
    spot = vec3(along / radius, position.y, span / radius);
    light = vec4(tint.rgb, tint.a * exact / radius * (2.0 * exact + span) / (2.0 * radius + span));
    bool seen = place.w > 0.0 && front.w + bulge.w > 0.0;
    gl_Position = seen ? vec4(pixel / halfSize, nearest.z / nearest.w, 1.0) : vec4(0, 0, 2, 1);
  }
`;

const fragmentShader = /* glsl */ `
  varying vec3 spot;
  varying vec4 light;

  void main() {
    float along = clamp(spot.x, 0.0, spot.z);
    vec2 away = vec2(spot.x - along, spot.y);
    float falloff = max(1.0 - dot(away, away), 0.0);
    float fade = 1.0 - along / max(spot.z, 2.0);
    gl_FragColor = sRGBTransferEOTF(vec4(light.rgb, light.a * falloff * falloff * fade));
    #include <colorspace_fragment>
  }
`;

export function classicSpriteMaterial(): ShaderMaterial {
  const viewport = new Vector4();
  const uniforms = { viewport: { value: viewport } };
  const material = new ShaderMaterial({ vertexShader, fragmentShader, uniforms });
  material.onBeforeRender = (renderer) => {
    renderer.getCurrentViewport(viewport);
    material.uniformsNeedUpdate = true;
  };
  return material;
}
