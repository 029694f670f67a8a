// Bounds the eight levels of the tree above the one that has `level` nodes.

@group(0) @binding(0) var<uniform> level: u32;
@group(0) @binding(1) var<storage, read> faces: array<Face>;
@group(0) @binding(2) var<storage, read_write> nodes: array<Node>;

var<workgroup> bounds: array<Node, WORKGROUP_SIZE>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u,
        @builtin(local_invocation_index) local: u32) {
  let index = id.y * groups.x * WORKGROUP_SIZE + id.x;
  var own = Node(vec4f(OUT_OF_REACH), vec4f(-OUT_OF_REACH));
  if (index < level && 2u * level == arrayLength(&nodes)) {
    if (index < arrayLength(&faces) && faces[index].margin > 0.0) {
      let box = swept_bounds(before_of(faces[index]), after_of(faces[index]), faces[index].margin);
      own = Node(vec4f(box.a, 0.0), vec4f(box.b, 0.0));
    }
    nodes[level + index] = own;
  } else if (index < level) {
    own = nodes[level + index];
  }
  bounds[local] = own;
  for (var span = 2u; span <= WORKGROUP_SIZE; span *= 2u) {
    workgroupBarrier();
    if (local % span == 0u && index < level && span <= level) {
      let other = bounds[local + span / 2u];
      own = Node(min(own.low, other.low), max(own.high, other.high));
      bounds[local] = own;
      nodes[(level + index) / span] = own;
    }
  }
}
