// A lattice's or a cloth's vertex streams, from its state. It follows the printed smooth_normal.
struct Job {
  offset: u32,  // of a cloth in buffers that it shares with others of its mesh
  count: u32,
  cols: u32,  // of a lattice; 0 for a cloth
  lead: f32,
}

@group(0) @binding(0) var<uniform> job: Job;
@group(0) @binding(1) var<storage, read> heads: array<vec4f>;
@group(0) @binding(2) var<storage, read> tails: array<vec2f>;
// A lattice has none, so any buffer stands in.
@group(0) @binding(3) var<storage, read> surfaces: array<vec4f>;
@group(0) @binding(4) var<storage, read_write> places: array<vec4f>;
@group(0) @binding(5) var<storage, read_write> normals: array<vec4f>;

fn between(start: u32, end: u32) -> vec3f {
  return heads[job.offset + end].xyz - heads[job.offset + start].xyz;
}

fn lattice_normal(node: u32) -> vec3f {
  let x = node % job.cols;
  let right = between(node - u32(x > 0), node + u32(x + 1 < job.cols));
  let up = between(select(node, node + job.cols, node + job.cols < job.count),
                   select(node, node - job.cols, node >= job.cols));
  return smooth_normal(cross(right, up));
}

@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  let vertex = id.y * groups.x * 256 + id.x;
  if (vertex >= job.count) { return; }
  let row = job.offset + vertex;
  let velocity = vec3f(heads[row].w, tails[row]);
  places[vertex] = vec4f(heads[row].xyz - velocity * job.lead, length(velocity));
  if (job.cols == 0) {
    normals[vertex] = surfaces[row];
  } else {
    normals[vertex] = vec4f(lattice_normal(vertex), 0);
  }
}
