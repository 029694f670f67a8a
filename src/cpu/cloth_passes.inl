// The passes of a cloth's frame, each over one patch or one run of triangles.

using Lanes3 = Vec3<Lanes>;

struct VertexBlock {
  Stored<Tagged> position;  // with the weight
  Stored<Vec3> velocity;
  Stored<Vec3> drive;  // a free vertex's acceleration in this round, or a held one's target
  Stored<Vec3> tug;
};

struct Instance {
  void keep(backend::Archive& archive) {
    archive(drift, heaped, last_h);
    archive.sized(blocks, offsets);
    if (archive.restoring()) surface.clear();
  }

  ClothStep<float> constants{};
  Vec3<float> drift{};       // how far its origin has moved
  std::uint32_t heaped = 0;  // as in RigidMotion
  float last_h = 0;          // the substep that the tugs are for, s
  std::vector<VertexBlock> blocks;
  std::vector<Stored<Vec3>> offsets;
  std::vector<Stored<Tagged>> surface;  // normals and strains; empty when out of date
};

// The convex colliders that a block of vertices can touch while it stays near where it was.
struct Surroundings {
  Stored<Vec3> place;
  std::uint64_t colliders;  // a bit for each, by its index modulo 64
};

// What a frame needs and need not keep.
struct Workspace {
  explicit Workspace(const Layout& layout)
      : ahead{Records(layout.blocks * lane_count), Records(layout.blocks * lane_count)},
        normals(layout.triangles.size()),
        moments(layout.triangles.size() + 1),
        corners(layout.corner_records()),
        sums(layout.patches.size()),
        surroundings(layout.blocks) {}

  // Where the vertices are heading, with their weights. A substep reads one and writes the other.
  std::array<Records, 2> ahead;
  std::vector<Stored<Vec3>> normals;
  std::vector<Stored<Vec3>> moments;  // the last stays zero, for borders
  Records corners;
  std::vector<Moments<float>> sums;  // by patch
  RigidMotion<float> motion{};
  std::vector<Collider<float>> colliders;  // at the start of the substep
  std::vector<Surroundings> surroundings;  // by block
};

HWY_INLINE Lanes3 spread_record(const Record& record) {
  return {Lanes(record.numbers[0]), Lanes(record.numbers[1]), Lanes(record.numbers[2])};
}

HWY_INLINE Corners<Lanes> gather_corners(const Record* records,
                                         const std::array<Places<std::uint32_t>, 3>& places) {
  return {gather(records, places[0]).vector, gather(records, places[1]).vector,
          gather(records, places[2]).vector};
}

HWY_INLINE void store_corners(Record* corners, std::size_t vector, Lanes3 normal, Lanes3 values) {
  store_records(corners + 3 * vector * lane_count, {normal, values.x});
  store_records(corners + (3 * vector + 1) * lane_count, {normal, values.y});
  store_records(corners + (3 * vector + 2) * lane_count, {normal, values.z});
}

Moments<float> sum_moments(const Instance& cloth, const PatchLayout& patch, std::uint32_t woven) {
  const ClothStep<Lanes> step = spread(cloth.constants);
  StoredLanes records{};
  for (int i = 0; i < lane_count; ++i) records.lane[lane_of(i)] = static_cast<float>(i);
  Moments<Lanes> sum = spread(Moments<float>{});
  for (std::uint32_t b = patch.first_block; b < patch.end_block; ++b) {
    const auto [p, weight] = cloth.blocks[b].position.load();
    const Lanes left(static_cast<float>(std::int64_t{woven} - b * lane_count));
    const Lanes counted = select(records.load() < left, Lanes(1.0F), Lanes(0.0F));
    sum =
        add_moments(sum, vertex_moments(p, cloth.blocks[b].velocity.load(), weight, counted, step));
  }
  Stored<Moments> total;
  total.store(sum);
  for (StoredLanes& number : total.numbers)
    number.store(Lanes(hn::SumOfLanes(LaneTag(), number.load().v)));
  return total.get(0);
}

// Also moves the cloth's origin.
RigidMotion<float> fit_cloth(Instance& cloth, std::span<const Moments<float>> sums) {
  Moments<Lanes> total = spread(Moments<float>{});
  for (const Moments<float>& sum : sums) total = add_moments(total, spread(sum));
  const RigidMotion<Lanes> motion = fit_motion(
      total, Lanes(static_cast<float>(std::exchange(cloth.heaped, 0))), spread(cloth.constants));
  cloth.drift = first_lane(spread(cloth.drift) + motion.recenter);
  return first_lane(motion);
}

void begin_patch(Instance& cloth, const PatchLayout& patch, const RigidMotion<float>& fitted,
                 Record* ahead) {
  const ClothStep<Lanes> step = spread(cloth.constants);
  const RigidMotion<Lanes> motion = spread(fitted);
  const Lanes3 old_drift = spread(cloth.drift) - motion.recenter;
  for (std::size_t b = patch.first_block; b < patch.end_block; ++b) {
    VertexBlock& block = cloth.blocks[b];
    const auto [p, weight] = block.position.load();
    const Lanes3 v =
        begin_frame(p, block.velocity.load(), weight, block.drive.load() - old_drift, motion, step);
    block.position.store({p - motion.recenter, weight});
    block.velocity.store(v);
    block.tug.store(tug_for_frame(block.tug.load(), Lanes(cloth.last_h), step));
    store_records(ahead + b * lane_count,
                  {position_after(p - motion.recenter, v, step.look_ahead), weight});
  }
}

void bend_triangles(const Layout& layout, const Instance& cloth, Workspace& work,
                    const Record* ahead, std::size_t begin, std::size_t end) {
  for (std::size_t t = begin; t < end; ++t) {
    const TriangleVector& triangles = layout.triangles[t];
    const Facet<Lanes> bent = bend_triangle(gather_corners(ahead, triangles.corners),
                                            gather_corners(ahead, triangles.tips),
                                            triangles.hinges.load(), cloth.offsets[t].load());
    work.normals[t].store(bent.normal);
    work.moments[t].store(bent.values);
  }
}

HWY_INLINE Lanes gather_numbers(const float* numbers,
                                const std::array<std::int32_t, lane_count>& at) {
  return Lanes(
      hn::GatherIndex(LaneTag(), numbers, hn::LoadU(hn::RebindToSigned<LaneTag>(), at.data())));
}

void relax_triangles(const Layout& layout, Instance& cloth, Workspace& work, std::size_t begin,
                     std::size_t end) {
  const auto* moments = reinterpret_cast<const float*>(work.moments.data());
  for (std::size_t t = begin; t < end; ++t) {
    const TriangleVector& triangles = layout.triangles[t];
    const Lanes3 beyond{gather_numbers(moments, triangles.twins[0]),
                        gather_numbers(moments, triangles.twins[1]),
                        gather_numbers(moments, triangles.twins[2])};
    const Relaxed<Lanes> relaxed = relax_hinges(work.moments[t].load(), beyond,
                                                triangles.hinges.load(), cloth.offsets[t].load());
    cloth.offsets[t].store(relaxed.offsets);
    store_corners(work.corners.data(), t, work.normals[t].load(), relaxed.pushes);
  }
}

// Finds the round's accelerations, and starts its first substep.
void drive_patch(const Layout& layout, Instance& cloth, const PatchLayout& patch,
                 const Record* corners, Record* ahead) {
  const ClothStep<Lanes> step = spread(cloth.constants);
  const Lanes3 drift = spread(cloth.drift);
  for (std::size_t b = patch.first_block; b < patch.end_block; ++b) {
    Lanes3 bending = spread(Vec3<float>{});
    Lanes3 normals = bending;
    for (std::uint32_t row = layout.corner_starts[b]; row < layout.corner_starts[b + 1]; ++row) {
      const auto [normal, push] = gather(corners, layout.corner_rows[row]);
      bending = add_push(bending, normal, push);
      normals = normals + normal;
    }
    VertexBlock& block = cloth.blocks[b];
    const auto [p, weight] = block.position.load();
    Lanes3 v = block.velocity.load();
    Lanes3 acceleration = body_acceleration(bending, weight, step);
    if (cloth.constants.drag > 0)
      acceleration = acceleration + air_acceleration(p + drift, v, normals, step);
    v = accelerate(v, acceleration, block.tug.load(), weight, step);
    block.drive.store(select(is_free(weight), acceleration, block.drive.load()));
    block.velocity.store(v);
    store_records(ahead + b * lane_count, {position_after(p, v, step.h), weight});
  }
}

void place_colliders(std::span<const Collider<float>> colliders, const Instance& cloth, int substep,
                     std::vector<Collider<float>>& placed) {
  const Lanes time(static_cast<float>(substep) * cloth.constants.h);
  placed.clear();
  for (const Collider<float>& collider : colliders) {
    placed.push_back(first_lane(
        collider_at(spread(collider), time, spread(cloth.drift), spread(cloth.constants))));
  }
}

void describe_surface(const Layout& layout, Instance& cloth, Workspace& work) {
  Record* positions = work.ahead[0].data();
  for (std::size_t b = 0; b < layout.blocks; ++b) {
    store_records(positions + b * lane_count, cloth.blocks[b].position.load());
  }
  for (std::size_t t = 0; t < layout.triangles.size(); ++t) {
    const Facet<Lanes> facet = describe_triangle(
        gather_corners(positions, layout.triangles[t].corners), layout.triangles[t].hinges.load());
    store_corners(work.corners.data(), t, facet.normal, facet.values);
  }
  cloth.surface.resize(layout.blocks);
  for (std::size_t b = 0; b < layout.blocks; ++b) {
    Tagged<Lanes> sum = spread(Tagged<float>{});
    for (std::uint32_t row = layout.corner_starts[b]; row < layout.corner_starts[b + 1]; ++row) {
      sum = add_corner(sum, gather(work.corners.data(), layout.corner_rows[row]));
    }
    cloth.surface[b].store({smooth_normal(sum.vector), sum.tag});
  }
}
