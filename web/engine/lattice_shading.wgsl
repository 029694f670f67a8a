// A lattice's vertex streams, from its state. vertices.cpp does the same on the CPU.
struct Job {
  cols: u32,
  rows: u32,
  lead: f32,
}

@group(0) @binding(0) var<uniform> job: Job;
@group(0) @binding(1) var<storage, read> head: array<vec4f>;
@group(0) @binding(2) var<storage, read> tail: array<vec2f>;
@group(0) @binding(3) var<storage, read_write> places: array<vec4f>;
@group(0) @binding(4) var<storage, read_write> normals: array<vec4f>;

fn position(x: u32, y: u32) -> vec3f {
  return head[y * job.cols + x].xyz;
}

@compute @workgroup_size(16, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= job.cols || id.y >= job.rows) { return; }
  let node = id.y * job.cols + id.x;
  let velocity = vec3f(head[node].w, tail[node]);
  places[node] = vec4f(head[node].xyz - velocity * job.lead, length(velocity));

  let right = position(min(id.x + 1, job.cols - 1), id.y) - position(max(id.x, 1) - 1, id.y);
  let up = position(id.x, max(id.y, 1) - 1) - position(id.x, min(id.y + 1, job.rows - 1));
  let normal = cross(right, up);
  let size = length(normal);
  normals[node] = vec4f(select(vec3f(0, 0, 1), normal / size, size > 0), 0);
}
