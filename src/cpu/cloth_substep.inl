// A substep of one patch: stretch, then all that confines single vertices.

// What the contact solver has found about a block of vertices.
struct BlockMarks {
  std::array<bool, 2> has_tangent;
  bool tangled;
  bool paired;  // in a listed pair or under a bump, so its substep ends only after those are solved
  bool guarded;  // a vertex has a leader in this substep
};

// What member cloths share with the contact solver. Blocks and records count through all members.
struct Meetings {
  // The rest lasts only for a substep.
  void keep(backend::Archive& archive) {
    for (Records* records : {&pushes, &escapes, &skinned[0], &skinned[1]}) records->keep(archive);
    archive.sized(tangents);
    for (BlockMarks& block : marks) {
      archive(block.tangled);
      if (!tangents.empty()) archive(block.has_tangent[0], block.has_tangent[1]);
    }
  }

  Records points;   // where the substep started, in contact space, and the inverse mass
  Records travels;  // in this substep, and the load
  Records pushes;   // from contacts, since the vertex was last confined
  std::vector<std::uint32_t> leaders;  // by point: the point whose travel it takes
  std::vector<BlockMarks> marks;
  Records pools;                   // by leader: the sum of pool_share
  std::vector<StoredLanes> ranks;  // for the guard, of paired blocks
  std::vector<std::array<Stored<Tangent>, 2>> tangents;
  Records escapes;                 // and 1 for a tangled vertex
  std::array<Records, 2> skinned;  // at the start and the end of the frame
};

// Where a member's blocks start among those of all members.
std::size_t first_shared_block(const Instance& cloth) {
  return static_cast<std::size_t>(cloth.constants.member.first_block) *
         (prepare::vertex_block / lane_count);
}

struct Substep {
  Substep(const Instance& cloth, Workspace& work, int done, Meetings* meetings)
      : ahead(work.ahead[done % 2].data()),
        next(work.ahead[(done + 1) % 2].data()),
        colliders(work.colliders),
        surroundings(work.surroundings.data()),
        meetings(meetings),
        first_block(first_shared_block(cloth)),
        time(static_cast<float>(done) * cloth.constants.h),
        end(static_cast<float>(done + 1) / cloth.constants.substeps),
        ends_round((done + 1) % static_cast<int>(cloth.constants.round) == 0 ||
                   done + 1 == static_cast<int>(cloth.constants.substeps)) {}

  const Record* ahead;
  Record* next;
  std::span<const Collider<float>> colliders;
  Surroundings* surroundings;
  Meetings* meetings;  // null for a cloth that is no member
  std::size_t first_block;
  float time;  // s
  float end;   // share of the frame
  bool ends_round;
};

// Vectors of elements that are under way together, and stay in the nearest cache.
constexpr std::size_t stretch_batch = 8;

// An element is one chain of dependent instructions, too long for the processor to see past. So
// each stage runs for a batch of one colour, and the processor overlaps the turns of these short
// loops.
HWY_NOINLINE void stretch_elements(std::span<const ElementVector> batch, Record* records,
                                   const Vec3<float>& softness) {
  struct Element {
    Tagged<Lanes> a, b, c, d;
    // Stored, or the compiler would call memcpy for each.
    Stored<StretchGains> first, second;
    Stored<Threads> threads;
    Pulls<Lanes> pulls;
  };
  Element elements[stretch_batch];  // NOLINT(*-avoid-c-arrays): as in Several
  const Lanes3 compliance = spread(softness);
  for (std::size_t i = 0; i < batch.size(); ++i) {
    const auto& [vertices, weaves] = batch[i];
    Element& e = elements[i];
    e.a = gather(records, vertices[0]);
    e.b = gather(records, vertices[1]);
    e.c = gather(records, vertices[2]);
    e.d = gather(records, vertices[3]);
    e.first.store(stretch_gains<Lanes>({e.a.tag, e.b.tag, e.c.tag}, weaves[0].load(), compliance));
    e.second.store(stretch_gains<Lanes>({e.d.tag, e.c.tag, e.b.tag}, weaves[1].load(), compliance));
  }
  for (std::size_t i = 0; i < batch.size(); ++i) {
    Element& e = elements[i];
    e.threads.store(correct_warp<Lanes>({e.a.vector, e.b.vector, e.c.vector},
                                        batch[i].weaves[0].load(), e.first.load()));
  }
  for (std::size_t i = 0; i < batch.size(); ++i)
    elements[i].pulls =
        correct_weft_and_angle(elements[i].threads.load(), elements[i].first.load());
  for (std::size_t i = 0; i < batch.size(); ++i) {
    Element& e = elements[i];
    const auto [a, b, c] =
        pull_corners<Lanes>({e.a.vector, e.b.vector, e.c.vector}, e.pulls, e.first.load());
    e.a.vector = a;
    e.b.vector = b;
    e.c.vector = c;
    e.threads.store(
        correct_warp<Lanes>({e.d.vector, c, b}, batch[i].weaves[1].load(), e.second.load()));
  }
  for (std::size_t i = 0; i < batch.size(); ++i)
    elements[i].pulls =
        correct_weft_and_angle(elements[i].threads.load(), elements[i].second.load());
  for (std::size_t i = 0; i < batch.size(); ++i) {
    const auto& vertices = batch[i].vertices;
    const Element& e = elements[i];
    const auto [d, c, b] =
        pull_corners<Lanes>({e.d.vector, e.c.vector, e.b.vector}, e.pulls, e.second.load());
    // The fourth vertex first: for a lone triangle it is the first again, unmoved.
    scatter(records, vertices[3], {d, e.d.tag});
    scatter(records, vertices[0], e.a);
    scatter(records, vertices[1], {b, e.b.tag});
    scatter(records, vertices[2], {c, e.c.tag});
  }
}

void stretch_patch(const PatchLayout& patch, Record* records, const Vec3<float>& softness) {
  std::size_t next = 0;
  for (const std::size_t end : patch.colour_ends) {
    while (next < end) {
      const std::size_t count = std::min(end - next, stretch_batch);
      stretch_elements(std::span(patch.elements).subspan(next, count), records, softness);
      next += count;
    }
  }
}

HWY_INLINE Moving<Lanes> meet_surface(Moving<Lanes> vertex, Tagged<Lanes> probe, Lanes3 velocity,
                                      Lanes root_friction, float rescuing,
                                      const ClothStep<Lanes>& step) {
  const Lanes3 travel = relative_travel(vertex, velocity, step);
  if (none_of(may_touch(travel, probe, step))) return vertex;
  return resolve_contact(vertex, travel, probe, root_friction, Lanes(rescuing), step);
}

HWY_INLINE Goal<Lanes> goal_of(const Instance& cloth, Meetings& meetings, std::size_t block) {
  const auto padded = prepare::padded(cloth.blocks.size() * lane_count);
  const std::size_t first =
      static_cast<std::size_t>(cloth.constants.member.guide_block) * prepare::vertex_block +
      block * lane_count;
  const Record* from = meetings.skinned[0].data() + first;
  const Record* to = meetings.skinned[1].data() + first;
  const auto [start, distance] = load_records(from);
  return {start, load_records(to).vector, load_records(from + padded).vector,
          load_records(to + padded).vector, distance};
}

HWY_INLINE Tagged<Lanes> probe_solid(Lanes3 p, const Collider<float>& solid) {
  const Collider<Lanes> collider = spread(solid);
  return solid.shape == physics::plane_shape     ? probe_plane(p, collider)
         : solid.shape == physics::capsule_shape ? probe_capsule(p, collider)
                                                 : probe_box(p, collider);
}

// How far a vertex may be from its surroundings' place, and how far it may travel from there in a
// substep, as a share of the cloth's cell.
constexpr float roaming = 1.0F / 64;

HWY_INLINE bool stays_within(const Surroundings& around, Moving<Lanes> vertex,
                             const ClothStep<Lanes>& step) {
  const Lanes3 off = vertex.position - around.place.load();
  const Lanes3 travel = mul_add(vertex.velocity, step.h, vertex.shift);
  const Lanes reach = step.cell * Lanes(roaming);
  return none_of(max(dot(off, off), dot(travel, travel)) > reach * reach);
}

// They hold for the rest of the frame.
HWY_NOINLINE void look_around(Surroundings& around, std::span<const Collider<float>> colliders,
                              const ClothStep<float>& step) {
  around.colliders = 0;
  for (std::size_t i = 0; i < colliders.size(); ++i) {
    const Collider<float>& solid = colliders[i];
    const auto [x, y, z] = solid.velocity;
    const float reach = 2.1F * roaming * step.cell + step.margin + contact_skin +
                        (std::abs(x) + std::abs(y) + std::abs(z)) / step.frame_rate;
    if (solid.spin_rate != 0 ||
        !none_of(probe_solid(around.place.load(), solid).tag < Lanes(reach)))
      around.colliders |= std::uint64_t{1} << i % 64;
  }
}

// Gives what meeting every collider would, but tries only those that are near.
HWY_INLINE Moving<Lanes> meet_colliders(Moving<Lanes> vertex, const Instance& cloth,
                                        std::size_t block, const Substep& substep, float rescuing,
                                        const ClothStep<Lanes>& step) {
  Surroundings& around = substep.surroundings[block];
  // Looking around would cost more than one collider does.
  bool knows = substep.colliders.size() > 1;
  if (knows && (substep.time == 0 || !stays_within(around, vertex, step))) {
    around.place.store(vertex.position);
    look_around(around, substep.colliders, cloth.constants);
    knows = stays_within(around, vertex, step);
  }
  for (std::size_t i = 0; i < substep.colliders.size(); ++i) {
    if (knows && (around.colliders >> i % 64 & 1) == 0) continue;
    const Collider<Lanes> collider = spread(substep.colliders[i]);
    vertex = meet_surface(vertex, probe_solid(vertex.position, substep.colliders[i]),
                          surface_velocity(vertex.position, collider), collider.root_friction,
                          rescuing, step);
    knows = knows && stays_within(around, vertex, step);
  }
  return vertex;
}

// Colliders, and last of all the painted limits. `offset` is to contact space.
HWY_INLINE Moving<Lanes> confine(Moving<Lanes> vertex, const Instance& cloth, std::size_t block,
                                 const Substep& substep, float rescuing, Lanes3 offset,
                                 const ClothStep<Lanes>& step) {
  const Lanes3 start = vertex.position;
  vertex = meet_colliders(vertex, cloth, block, substep, rescuing, step);
  if (substep.meetings == nullptr) return vertex;
  Meetings& meetings = *substep.meetings;
  const std::size_t shared = substep.first_block + block;
  const std::array has_tangent = meetings.marks[shared].has_tangent;
  const auto tangent = [&](std::size_t i) HWY_ATTR { return meetings.tangents[shared][i].load(); };
  const auto probe = [&](std::size_t i) HWY_ATTR {
    return probe_tangent(vertex.position + offset, tangent(i), Lanes(substep.time));
  };
  if (has_tangent[0] && has_tangent[1]) {
    vertex = meet_surface(vertex, probe_wedge(probe(0), probe(1), step.margin), tangent(0).velocity,
                          Lanes(0.0F), 0, step);
  }
  for (std::size_t i = 0; i < 2; ++i) {
    if (!has_tangent[i]) continue;
    vertex = meet_surface(vertex, probe(i), tangent(i).velocity, tangent(i).root_friction, rescuing,
                          step);
  }
  if (cloth.constants.member.guide_block < 0) return vertex;
  return keep_near_goal(vertex, goal_of(cloth, meetings, block), offset, Lanes(substep.end),
                        Lanes(rescuing), vertex.position - start, step);
}

HWY_INLINE void end_substep(VertexBlock& block, Record* next, Moving<Lanes> vertex, Lanes weight,
                            bool ends_round, const ClothStep<Lanes>& step) {
  const Lanes3 p = position_after(vertex.position, vertex.velocity, step.h);
  const Lanes3 v =
      ends_round ? vertex.velocity
                 : accelerate(vertex.velocity, block.drive.load(), block.tug.load(), weight, step);
  block.position.store({p, weight});
  block.velocity.store(v);
  store_records(next, {position_after(p, v, ends_round ? step.look_ahead : step.h), weight});
}

// Copies where a patch and its halo are heading, and gives the origin that they are measured from.
// Corrections are often smaller than a position's last bit, so that lies within the patch.
HWY_INLINE Record localize(const PatchLayout& patch, const Record* ahead, Record* local) {
  const Record* own = ahead + std::size_t{patch.first_block} * lane_count;
  const std::size_t owned = std::size_t{patch.end_block - patch.first_block} * lane_count;
  Record origin = own[(owned - lane_count) / 2];
  origin.numbers[3] = 0;
  const auto repeated = hn::LoadDup128(LaneTag(), origin.numbers.data());
  for (std::size_t i = 0; i < 4 * owned; i += lane_count) {
    hn::Store(hn::Sub(hn::Load(LaneTag(), reinterpret_cast<const float*>(own) + i), repeated),
              LaneTag(), reinterpret_cast<float*>(local) + i);
  }
  Record* halo = local + patch.halo_start;
  for (const std::uint32_t vertex : patch.halo) {
    hn::Store(hn::Sub(hn::Load(RecordTag(), ahead[vertex].numbers.data()),
                      hn::Load(RecordTag(), origin.numbers.data())),
              RecordTag(), (halo++)->numbers.data());
  }
  *halo = {};
  return origin;
}

HWY_INLINE Moving<Lanes> pull_tethers(Moving<Lanes> vertex,
                                      const std::array<TetherVector, 2>& tethers,
                                      const Record* ahead, const ClothStep<Lanes>& step) {
  for (const TetherVector& tether : tethers) {
    if (!tether.needed) continue;
    const Lanes3 anchor = tether.one_anchor ? spread_record(ahead[tether.anchors[0] / place_of(1)])
                                            : gather(ahead, tether.anchors).vector;
    vertex = pull_tether(vertex, anchor, tether.lengths.load(), step);
  }
  return vertex;
}

// Leaves a paired block to the contact solver. `start` has the weight, and `rescued` is where
// colliders have carried it. Both are in contact space.
HWY_INLINE void hand_over(Meetings& meetings, std::size_t block, Tagged<Lanes> start,
                          Lanes3 rescued, Lanes3 velocity, const ClothStep<Lanes>& step) {
  store_records(meetings.points.data() + block * lane_count,
                {start.vector, start.tag * step.member.lightness});
  store_records(meetings.travels.data() + block * lane_count,
                {position_after(rescued - start.vector, velocity, step.h), Lanes(0.0F)});
}

void substep_patch(const Layout& layout, Instance& cloth, const PatchLayout& patch,
                   const Substep substep, Record* local) {
  const Record origin = localize(patch, substep.ahead, local);
  stretch_patch(patch, local, cloth.constants.compliance);

  const ClothStep<Lanes> step = spread(cloth.constants);
  const Lanes3 offset = contact_offset(spread(cloth.drift), step);
  Meetings* meetings = substep.meetings;
  for (std::size_t b = patch.first_block; b < patch.end_block; ++b, local += lane_count) {
    VertexBlock& block = cloth.blocks[b];
    auto [p, weight] = block.position.load();
    const Lanes3 v = block.velocity.load();
    Moving<Lanes> pulled{
        p, v, load_records(local).vector - (position_after(p, v, step.h) - spread_record(origin))};
    block.tug.store(next_tug(block.tug.load(), pulled.shift, step));
    if (!layout.tethers.empty())
      pulled = pull_tethers(pulled, layout.tethers[b], substep.ahead, step);
    const std::size_t shared = substep.first_block + b;
    const BlockMarks marks = meetings != nullptr ? meetings->marks[shared] : BlockMarks{};
    if (marks.tangled) {
      const Lanes3 escapes = load_records(meetings->escapes.data() + shared * lane_count).vector;
      pulled.position = p = untangle(p, escapes, weight, step.h);
    }
    const Moving<Lanes> vertex =
        take_shift(confine(pulled, cloth, b, substep, 1, offset, step), p, weight, step);
    if (!marks.paired) {
      end_substep(block, substep.next + b * lane_count, vertex, weight, substep.ends_round, step);
      continue;
    }
    block.position.store({vertex.position, weight});
    block.velocity.store(vertex.velocity);
    hand_over(*meetings, shared, {p + offset, weight}, vertex.position + offset, vertex.velocity,
              step);
    meetings->ranks[shared].store(guard_rank(vertex, take_shift(pulled, p, weight, step), weight));
  }
}

// Applies the contacts' pushes.
void push_patch(Instance& cloth, const PatchLayout& patch, const Substep substep) {
  const ClothStep<Lanes> step = spread(cloth.constants);
  const Lanes3 offset = contact_offset(spread(cloth.drift), step);
  Meetings& meetings = *substep.meetings;
  for (std::size_t b = patch.first_block; b < patch.end_block; ++b) {
    const std::size_t shared = substep.first_block + b;
    if (!meetings.marks[shared].paired) continue;
    Record* travels = meetings.travels.data() + shared * lane_count;
    const Lanes load = load_records(travels).tag;
    if (none_of(load > Lanes(0.0F))) continue;
    std::atomic_ref(cloth.heaped).store(1, std::memory_order_relaxed);
    VertexBlock& block = cloth.blocks[b];
    Record* pushes = meetings.pushes.data() + shared * lane_count;
    const auto [p, weight] = block.position.load();
    const auto [start, lightness] = load_records(meetings.points.data() + shared * lane_count);
    const Moving<Lanes> pushed{p, block.velocity.load(), load_records(pushes).vector * lightness};
    std::fill_n(pushes, lane_count, Record{});
    const Moving<Lanes> vertex =
        take_shift(confine(pushed, cloth, b, substep, 0, offset, step), p, weight, step);
    block.velocity.store(vertex.velocity);
    store_records(travels, {position_after((p + offset) - start, vertex.velocity, step.h), load});
    meetings.ranks[shared].store(guard_rank(vertex, take_shift(pushed, p, weight, step), weight));
  }
}

// Ends the substep of the paired blocks.
void end_patch(Instance& cloth, const PatchLayout& patch, const Substep substep) {
  const ClothStep<Lanes> step = spread(cloth.constants);
  Meetings& meetings = *substep.meetings;
  for (std::size_t b = patch.first_block; b < patch.end_block; ++b) {
    const std::size_t shared = substep.first_block + b;
    BlockMarks& marks = meetings.marks[shared];
    if (!marks.paired) continue;
    VertexBlock& block = cloth.blocks[b];
    const auto [p, weight] = block.position.load();
    Moving<Lanes> vertex{p, block.velocity.load(), {}};
    if (marks.guarded) {
      Places<std::uint32_t> leaders;
      StoredLanes ranks;
      for (std::size_t i = 0; i < lane_count; ++i) {
        const std::size_t point = shared * lane_count + i;
        const std::uint32_t leader = meetings.leaders[point];
        leaders[i] = place_of(leader);
        ranks.lane[lane_of(i)] =
            meetings.ranks[leader / lane_count].lane[lane_of(leader % lane_count)];
      }
      const Moving<Lanes> joining =
          follow_leader(vertex, load_records(meetings.travels.data() + shared * lane_count).vector,
                        gather(meetings.travels.data(), leaders).vector);
      const Moving<Lanes> confined =
          confine(joining, cloth, b, substep, 0, contact_offset(spread(cloth.drift), step), step);
      vertex = keep_momentum(joining, take_shift(confined, p, weight, step),
                             gather(meetings.pools.data(), leaders), ranks.load(), step);
    }
    end_substep(block, substep.next + b * lane_count, vertex, weight, substep.ends_round, step);
  }
}
