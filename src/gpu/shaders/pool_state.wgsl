// One part of a pool, as all its shaders bind it.

struct Tally {
  hit_count: atomic<u32>,
  alive: atomic<u32>,
  replaced: array<atomic<u32>, 2>,  // the low word, and the high
  hits: array<HitRecord>,
}

@group(0) @binding(0) var<uniform> job: PoolJob;
@group(0) @binding(1) var<uniform> first_row: u32;
@group(0) @binding(2) var<storage, read_write> heads: array<vec4f>;
@group(0) @binding(3) var<storage, read_write> tails: array<vec2f>;
@group(0) @binding(4) var<storage, read_write> lives: array<vec2f>;
@group(0) @binding(5) var<storage, read_write> tally: Tally;

fn index_of(id: vec3u, groups: vec3u) -> u32 {
  return id.y * groups.x * WORKGROUP_SIZE + id.x;
}

fn is_used(index: u32) -> bool {
  return index < arrayLength(&lives) && first_row + index < job.used;
}

fn load_row(index: u32) -> PoolRow {
  let head = heads[index];
  let life = lives[index];
  if (FLAT == 1) {
    return PoolRow(vec3f(head.xy, 0.0), vec3f(head.zw, 0.0), life.x, life.y);
  }
  return PoolRow(head.xyz, vec3f(head.w, tails[index]), life.x, life.y);
}

fn store_row(index: u32, row: PoolRow) {
  if (FLAT == 1) {
    heads[index] = vec4f(row.position.xy, row.velocity.xy);
  } else {
    heads[index] = vec4f(row.position, row.velocity.x);
    tails[index] = row.velocity.yz;
  }
  lives[index] = vec2f(row.age, row.lifetime);
}
