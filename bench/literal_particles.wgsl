// The baselines: with STAGE 0 the particles' definition word for word, and with STAGE 1 the least
// that any step must do, which is to read every particle and write it back.

struct Parameters {
  gravity: vec2f, pointer: vec2f, size: vec2f,
  radius: f32, strength: f32, max_speed: f32, damping: f32, dt: f32,
}

@group(0) @binding(0) var<uniform> params: Parameters;
@group(0) @binding(1) var<storage, read_write> particles: array<vec4f>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  let i = id.y * groups.x * WORKGROUP_SIZE + id.x;
  if (i >= arrayLength(&particles)) {
    return;
  }
  if (STAGE == 1) {
    particles[i] = -particles[i];
    return;
  }
  var position = particles[i].xy;
  var v = particles[i].zw + params.gravity * params.dt;
  let d = position - params.pointer;
  let r = length(d);
  if (r > 0.0 && r < params.radius) {
    v += d / r * (params.strength / r) * params.dt;
  }
  if (length(v) > params.max_speed) {
    v *= params.max_speed / length(v);
  }
  position += v * params.dt;
  let outside = (position < vec2f(0.0)) | (position > params.size);
  particles[i] = vec4f(clamp(position, vec2f(0.0), params.size),
                       select(v, -v * params.damping, outside));
}
