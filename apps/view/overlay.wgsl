@group(0) @binding(0) var image: texture_2d<f32>;
@group(0) @binding(1) var smoothly: sampler;
@group(0) @binding(2) var<uniform> display: vec4f;  // its width and height

struct Point {
  @builtin(position) clip: vec4f,
  @location(0) uv: vec2f,
  @location(1) colour: vec4f,
}

@vertex
fn picture_vertex(@builtin(vertex_index) corner: u32) -> Point {
  let uv = vec2f(vec2u(corner & 1, corner >> 1)) * 2;
  return Point(vec4f((uv - 0.5) * vec2f(2, -2), 0, 1), uv, vec4f(1));
}

@fragment
fn picture_fragment(point: Point) -> @location(0) vec4f {
  return textureLoad(image, vec2u(point.uv * vec2f(textureDimensions(image))), 0);
}

@vertex
fn vertex(@location(0) position: vec2f, @location(1) uv: vec2f,
          @location(2) colour: vec4f) -> Point {
  return Point(vec4f((position / display.xy - 0.5) * vec2f(2, -2), 0, 1), uv, colour);
}

@fragment
fn fragment(point: Point) -> @location(0) vec4f {
  let colour = point.colour * textureSample(image, smoothly, point.uv);
  return vec4f(colour.rgb, 1) * colour.a;
}
