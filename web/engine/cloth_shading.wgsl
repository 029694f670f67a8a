// A cloth's vertex streams, from its state. vertices.cpp does the same on the CPU.
struct Job {
  offset: u32,  // of the cloth in buffers that it shares with others of its mesh
  count: u32,
  lead: f32,
}

@group(0) @binding(0) var<uniform> job: Job;
@group(0) @binding(1) var<storage, read> head: array<vec4f>;
@group(0) @binding(2) var<storage, read> tail: array<vec2f>;
@group(0) @binding(3) var<storage, read_write> places: array<vec4f>;
@group(0) @binding(4) var<storage, read_write> normals: array<vec4f>;
@group(0) @binding(5) var<storage, read> surface: array<vec4f>;

@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  let vertex = id.y * groups.x * 256 + id.x;
  if (vertex >= job.count) { return; }
  let row = job.offset + vertex;
  let velocity = vec3f(head[row].w, tail[row]);
  places[vertex] = vec4f(head[row].xyz - velocity * job.lead, length(velocity));
  normals[vertex] = surface[row];
}
