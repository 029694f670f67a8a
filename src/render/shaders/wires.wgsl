// Springs and nodes, as quads whose fragments work out their own coverage.

struct SpringSet {
  cols: u32,
  direction: u32,  // right, down, down-right or down-left
  spacing: f32,
}

@group(0) @binding(1) var<uniform> springs: SpringSet;

struct Stroke {
  @builtin(position) clip: vec4f,
  @location(0) @interpolate(flat) colour: vec4f,
  // The offset from the middle and the radius, in pixels.
  @location(1) @interpolate(linear) shape: vec3f,
}

const HIDDEN = Stroke(vec4f(2, 2, 0, 1), vec4f(0), vec3f(0));

fn to_clip(position: vec3f) -> vec4f {
  return scene.view_projection * vec4f(position, 1);
}

// The pixels between neighbours at this depth, limited so that a close view stays open.
fn cell_pixels(clip: vec4f) -> f32 {
  return min(springs.spacing * scene.focal / clip.w, scene.size.y / 25);
}

fn moved(clip: vec4f, pixels: vec2f) -> vec4f {
  return vec4f(clip.xy + pixels * 2 / scene.size * clip.w, clip.zw);
}

// What lies behind the stage's centre is fainter, which is all that tells layers apart.
fn haze(position: vec3f) -> f32 {
  let behind = dot(position - scene.stage.xyz, scene.forward) / scene.stage.w;
  return clamp(1 - 0.8 * behind, 0.45, 1.0);
}

@vertex
fn spring_vertex(@builtin(vertex_index) corner: u32, @builtin(instance_index) node: u32,
                 @location(0) start: vec4f, @location(1) end: vec4f,
                 @location(2) strains: vec4f) -> Stroke {
  let column = node % springs.cols;
  let leaves = select(column + 1 == springs.cols, column == 0, springs.direction == 3);
  let a = to_clip(start.xyz);
  let b = to_clip(end.xyz);
  if ((leaves && springs.direction != 1) || a.w < a.z || b.w < b.z) {
    return HIDDEN;
  }
  let along = (b.xy / b.w - a.xy / a.w) * scene.size;
  let across = vec2f(-along.y, along.x) / max(length(along), 1e-9);
  let clip = select(a, b, corner >= 2);
  let diagonal = springs.direction >= 2;
  let radius = cell_pixels(clip) * select(0.045, 0.03, diagonal);
  // A line thinner than a pixel is drawn a pixel wide, and fainter.
  let drawn = max(radius, 0.5);
  let alpha = select(0.9, 0.45, diagonal) * sqrt(radius / drawn) * haze(start.xyz);
  let side = (f32(corner & 1) * 2 - 1) * (drawn + 1);
  let colour = strain_colour(SPRING_REST, strains[springs.direction]);
  return Stroke(moved(clip, across * side), vec4f(colour, alpha), vec3f(side, 0, drawn));
}

@fragment
fn spring_fragment(stroke: Stroke) -> @location(0) vec4f {
  let alpha = stroke.colour.a * saturate(stroke.shape.z + 0.5 - abs(stroke.shape.x));
  return vec4f(stroke.colour.rgb, 1) * alpha;
}

@vertex
fn node_vertex(@builtin(vertex_index) corner: u32, @location(0) node: vec4f) -> Stroke {
  let clip = to_clip(node.xyz);
  if (clip.w < clip.z) {
    return HIDDEN;
  }
  let radius = max(0.16 * cell_pixels(clip), 0.7);
  let offset = (vec2f(vec2u(corner & 1, corner >> 1)) * 2 - 1) * (radius + 1);
  let colour = mix(NODE_SLOW, NODE_FAST, min(node.w / NODE_FULL_SPEED, 1.0));
  return Stroke(moved(clip, offset), vec4f(colour, haze(node.xyz)), vec3f(offset, radius));
}

@fragment
fn node_fragment(stroke: Stroke) -> @location(0) vec4f {
  let alpha = stroke.colour.a * saturate(stroke.shape.z + 0.5 - length(stroke.shape.xy));
  return vec4f(stroke.colour.rgb, 1) * alpha;
}
