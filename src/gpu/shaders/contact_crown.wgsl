// One workgroup bounds the top of a tree, and starts the search or, if MESHES is 1, the look.

fn tree() -> ContactTree {
  if (MESHES != 0) {
    return room.meshes;
  }
  return room.cloths;
}

var<workgroup> needed: u32;

fn start_search() -> u32 {
  let searching = u32(wants_search());
  atomicStore(&sums[SEARCHING], searching);
  if (searching != 0u) {
    atomicStore(&sums[HORIZON], bitcast<u32>(next_horizon(header_number(AGE), meet.h * f32(meet.check_every))));
    atomicStore(&sums[AGE], 0u);
    atomicStore(&sums[STRAYED], 0u);
    atomicStore(&sums[CROSSINGS], 0u);
    atomicStore(&sums[CANDIDATES], 0u);
    atomicStore(&sums[PAIRS], 0u);
  }
  return searching;
}

fn start_look() -> u32 {
  let looking = meet.moved | atomicExchange(&sums[MOVED_ON], 0u);
  atomicStore(&sums[LOOKING], looking);
  if (looking != 0u) {
    atomicStore(&sums[SUNKEN], 0u);
    atomicStore(&sums[BUMPS], 0u);
  }
  return meet.moved;
}

fn child(level: u32, index: u32) -> Sweep {
  return load_sweep(node_at(level, min(index, nodes_in(level) - 1u)));
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(local_invocation_index) lane: u32) {
  _ = mention_bindings();
  if (lane == 0u && MESHES != 0) {
    needed = start_look();
  } else if (lane == 0u) {
    needed = start_search();
  }
  if (workgroupUniformLoad(&needed) == 0u) {
    return;
  }
  // No walk reads the root's own bounds.
  for (var level = tree().depth + MESHES - 4u; level > 1u; level--) {
    for (var node = lane; node < nodes_in(level - 1u); node += WORKGROUP_SIZE) {
      let sweep = merge_sweeps(merge_sweeps(child(level, 4u * node), child(level, 4u * node + 1u)),
                               merge_sweeps(child(level, 4u * node + 2u), child(level, 4u * node + 3u)));
      store_three(node_at(level - 1u, node), pack_sweep(sweep));
    }
    storageBarrier();
  }
}
