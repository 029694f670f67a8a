// Looks for the parts of the mesh colliders that cloth is near.

// The triangle with the least score so far.
struct Best {
  HWY_INLINE void offer(std::size_t leaf, Lanes scores) {
    if (none_of(scores < Lanes(score))) return;
    // A NaN would match no lane.
    score = hn::ReduceMin(LaneTag(), select(scores < Lanes(score), scores, Lanes(score)).v);
    triangle = static_cast<std::uint32_t>(
        leaf * lane_count + hn::FindKnownFirstTrue(LaneTag(), hn::Eq(scores.v, Lanes(score).v)));
  }

  float score;
  std::uint32_t triangle = prepare::none;
};

struct FoundBump {
  std::array<std::uint32_t, 3> places;
  Shares<float> shares;
  Tangent<float> tangent;
  float margin;
};

class MeshSearch {
 public:
  MeshSearch(TaskSystem& tasks, const backend::ContactScene& scene)
      : tasks_(tasks),
        job_(scene.job),
        leaves_(scene, job_.cloths, scene.parts.size(), job_.mesh_triangles),
        faces_(leaves_.list.size()),
        tree_(leaves_),
        nearest_(job_.meshes == 0 ? 0 : job_.points, prepare::none),
        outwards_(nearest_.size()),
        seen_at_(nearest_.size()) {}

  void keep(backend::Archive& archive) {
    archive.sized(faces_, nearest_);
    tree_.keep(archive);
    outwards_.keep(archive);
    seen_at_.keep(archive);
    for (const std::uint32_t triangle : nearest_) {
      const std::size_t leaf = triangle / lane_count;
      archive.require(triangle == prepare::none ||
                      (leaf < faces_.size() && leaves_.list[leaf].faces != nullptr));
    }
  }

  // Bounds the colliders between two shares of the frame.
  void bound(std::array<Records, 2>& skinned, float begin, float end) {
    share_out(tasks_, faces_.size(), 4096 / lane_count,
              [&](std::size_t first, std::size_t last, int) {
                for (std::size_t leaf = first; leaf < last; ++leaf)
                  bound_leaf(leaf, skinned, begin, end);
              });
    tree_.refit();
  }

  // Finds the tangents of a block of vertices, and gives how many are inside a collider.
  int look_from_block(const Instance& cloth, std::size_t own_block, std::size_t block,
                      const Record* rest, Look<float> span, Meetings& meetings) {
    const ClothStep<Lanes> step = spread(cloth.constants);
    const Look<Lanes> look = spread(span);
    const auto [local, weight] = cloth.blocks[own_block].position.load();
    const Lanes3 p = local + contact_offset(spread(cloth.drift), step);
    const Lanes3 v = cloth.blocks[own_block].velocity.load();
    store_records(seen_at_.data() + block * lane_count, {p, weight});
    store_records(meetings.travels.data() + block * lane_count,
                  {v * look.length, squared_pull(cloth.blocks[own_block].tug.load(), step.h)});
    Record* outwards = outwards_.data() + block * lane_count;
    Stored<Tagged> starts;
    Stored<Vec3> ends;
    starts.store({p, squared_reach(load_records(rest + block * lane_count).tag + step.margin +
                                       step.member.slack,
                                   load_records(outwards).tag, Lanes(job_.depth))});
    ends.store(position_after(p, v, look.length));

    const std::uint32_t doubted =
        job_.depth >= 0 && span.time == 0 ? ~0U : bits_of(load_records(outwards).tag < Lanes(0.0F));
    std::array<Chosen, 2> chosen{};
    for (int lane = 0; lane < lane_count; ++lane) {
      std::uint32_t& last = nearest_[block * lane_count + lane];
      std::array found = look_from_vertex(starts.spread_lane(lane), ends.spread_lane(lane), last);
      if ((doubted >> lane & 1) != 0) found[0] = way_out(starts.spread_lane(lane), found[0]);
      last = found[0];
      choose(chosen[0], lane, found[0]);
      if (found[1] != found[0]) choose(chosen[1], lane, found[1]);
    }
    std::array<Stored<Tangent>, 2>& tangents = meetings.tangents[block];
    std::array<bool, 2>& has_tangent = meetings.marks[block].has_tangent;
    const Lanes3 last_normal = load_records(outwards).vector;
    std::fill_n(outwards, lane_count, Record{});
    int sunken = 0;
    if (chosen[0].lanes != 0) {
      tangents[0].store(tangent_of(chosen[0], p, 0, look));
      const Tagged<Lanes> probe = probe_tangent(p, tangents[0].load(), look.time);
      store_records(outwards, probe);
      sunken = std::popcount(bits_of((probe.tag < Lanes(0.0F)) & is_free(weight)));
      const Lanes3 second = has_tangent[1] ? tangents[1].load().normal : spread(Vec3<float>{});
      Stored<Vec3> normals;
      normals.store(probe.vector);
      for (std::uint32_t lanes =
               ~chosen[1].lanes &
               bits_of(may_be_in_crease(probe, last_normal, dot(second, second), step.margin));
           lanes != 0; lanes &= lanes - 1) {
        const int lane = std::countr_zero(lanes);
        choose(chosen[1], lane,
               look_across(starts.spread_lane(lane).vector, normals.spread_lane(lane),
                           cloth.constants.margin));
      }
    }
    if (chosen[1].lanes != 0) tangents[1].store(tangent_of(chosen[1], p, 1, look));
    has_tangent = {chosen[0].lanes != 0, chosen[1].lanes != 0};
    return sunken;
  }

  bool has_moved(const Instance& cloth, std::size_t first_block, float time) {
    const ClothStep<Lanes> step = spread(cloth.constants);
    const Lanes3 offset = contact_offset(spread(cloth.drift), step);
    const Record* seen = seen_at_.data() + first_block * lane_count;
    for (const VertexBlock& block : cloth.blocks) {
      if (!none_of(has_moved_on(block.position.load().vector + offset, block.velocity.load(),
                                load_records(std::exchange(seen, seen + lane_count)).vector,
                                Lanes(time), step.margin))) {
        return true;
      }
    }
    return false;
  }

  // Finds the bumps beneath a leaf of cloth, once every block has looked.
  void look_from_faces(Leaves::Leaf leaf, Look<float> span, Meetings& meetings,
                       std::vector<FoundBump>& bumps) {
    const auto [part, faces] = leaf;
    const auto [a, b, c] = gather_corners(outwards_.data() + part->first_point, faces->corners);
    std::uint32_t lanes = bits_of(dot(a + b + c, a + b + c) * faces->present.load() > Lanes(0.0F));
    if (lanes == 0) return;
    for (const auto& corner : faces->corners) {
      lanes &= bits_of(gather(meetings.travels.data() + part->first_point, corner).tag <
                       Lanes(part->most_pull));
    }
    const Corners<Lanes> x = gather_corners(seen_at_.data() + part->first_point, faces->corners);
    const Corners<Lanes> travel =
        gather_corners(meetings.travels.data() + part->first_point, faces->corners);
    const SweptFace<Lanes> face{x, {x.a + travel.a, x.b + travel.b, x.c + travel.c}};
    const float reach = part->margin + part->slack;
    Stored<FaceFrame> frames;
    Stored<Sweep> sweeps;
    frames.store(face_frame(face, a + b + c));
    sweeps.store(sweep_of(face, Lanes(reach)));
    std::array<Chosen, 3> by_corner{};
    for (; lanes != 0; lanes &= lanes - 1) {
      const int lane = std::countr_zero(lanes);
      const std::array best =
          look_from_face(frames.spread_lane(lane), sweeps.spread_lane(lane), *part);
      for (std::size_t i = 0; i < 3; ++i) choose(by_corner[i], lane, best[i].triangle);
    }
    for (std::size_t corner = 0; corner < 3; ++corner) {
      const Chosen& chosen = by_corner[corner];
      if (chosen.lanes == 0) continue;
      const Bump<Lanes> bump =
          find_bump(frames.load(), chosen.faces.load(), chosen.solid.load(),
                    lean_towards(Lanes(static_cast<float>(corner)), Lanes(part->margin)));
      Stored<Shares> shares;
      Stored<Tangent> tangents;
      shares.store(bump_shares(bump));
      tangents.store(bump_tangent(x, frames.load().normal, bump,
                                  chosen.root_friction.load() * Lanes(part->root_friction),
                                  spread(span)));
      for (lanes = chosen.lanes; lanes != 0; lanes &= lanes - 1) {
        const std::size_t record = record_in(std::countr_zero(lanes));
        const auto at = [&](int i) {
          return faces->corners[i][record] + place_of(part->first_point);
        };
        bumps.push_back(
            {{at(0), at(1), at(2)}, shares.get(record), tangents.get(record), part->margin});
      }
    }
  }

 private:
  struct Faces {
    Stored<SweptFace> corners;
    StoredLanes solid;
  };

  // A collider's triangle in each of some lanes.
  struct Chosen {
    Stored<SweptFace> faces;
    StoredLanes solid, root_friction;
    std::uint32_t lanes;
  };

  void choose(Chosen& chosen, int lane, std::uint32_t triangle) const {
    if (triangle == prepare::none) return;
    const Faces& faces = faces_[triangle / lane_count];
    for (std::size_t i = 0; i < Stored<SweptFace>::size; ++i)
      chosen.faces.numbers[i].lane[lane] = faces.corners.numbers[i].lane[triangle % lane_count];
    chosen.solid.lane[lane] = faces.solid.lane[triangle % lane_count];
    chosen.root_friction.lane[lane] = leaves_.list[triangle / lane_count].part->root_friction;
    chosen.lanes |= 1U << lane;
  }

  static HWY_INLINE Tangent<Lanes> tangent_of(const Chosen& chosen, Lanes3 p, float flat,
                                              Look<Lanes> look) {
    Tangent<Lanes> tangent = tangent_to(p, chosen.faces.load(), chosen.solid.load(), Lanes(flat),
                                        chosen.root_friction.load(), look);
    tangent.normal = select(mask_of(chosen.lanes), tangent.normal, spread(Vec3<float>{}));
    tangent.level = select(mask_of(chosen.lanes), tangent.level, Lanes(physics::out_of_reach));
    return tangent;
  }

  [[nodiscard]] HWY_INLINE std::uint32_t look_across(Lanes3 p, Lanes3 normal, float margin) const {
    Best best{hn::GetLane(crease_reach(Lanes(margin)).v)};
    tree_.walk(
        0,
        [&](const Sweep<Lanes>& bounds)
            HWY_ATTR { return squared_clearance(p, p, bounds) < Lanes(best.score); },
        [&](std::size_t leaf) HWY_ATTR {
          const Faces& faces = faces_[leaf];
          best.offer(leaf, nearness_across(p, normal, faces.corners.load().from, faces.solid.load(),
                                           Lanes(margin)));
        });
    return best.triangle;
  }

  // For a vertex that a solid encloses, the nearest triangle that it lies behind.
  [[nodiscard]] HWY_NOINLINE std::uint32_t way_out(Tagged<Lanes> start,
                                                   std::uint32_t nearest) const {
    if (nearest == prepare::none) return nearest;
    const Lanes3 p = start.vector;
    Vec2<Lanes> winding = spread(Vec2<float>{});
    tree_.walk(
        0, [&](const Sweep<Lanes>& bounds) HWY_ATTR { return meets_vertical(p, bounds); },
        [&](std::size_t leaf) HWY_ATTR {
          const Lanes solid = faces_[leaf].solid.load() * leaves_.list[leaf].faces->present.load();
          winding = winding + winding_share(p, faces_[leaf].corners.load().from, solid);
        });
    if (none_of(is_enclosed<Lanes>({Lanes(hn::SumOfLanes(LaneTag(), winding.x.v)),
                                    Lanes(hn::SumOfLanes(LaneTag(), winding.y.v))}))) {
      return nearest;
    }
    Best best{hn::GetLane(start.tag.v), nearest};
    tree_.walk(
        0,
        [&](const Sweep<Lanes>& bounds)
            HWY_ATTR { return squared_clearance(p, p, bounds) < Lanes(best.score); },
        [&](std::size_t leaf) HWY_ATTR {
          const Faces& faces = faces_[leaf];
          best.offer(leaf, nearness_behind(p, faces.corners.load().from, faces.solid.load()));
        });
    return best.triangle;
  }

  void bound_leaf(std::size_t leaf, std::array<Records, 2>& skinned, float begin, float end) {
    const auto [part, faces] = leaves_.list[leaf];
    if (faces == nullptr || part->moved == 0) return;
    const SweptFace<Lanes> face =
        during({gather_corners(skinned[0].data() + part->first_skinned, faces->corners),
                gather_corners(skinned[1].data() + part->first_skinned, faces->corners)},
               Lanes(begin), Lanes(end));
    faces_[leaf].corners.store(face);
    faces_[leaf].solid.store(faces->solid.load() * Lanes(part->facing));
    tree_.set_leaf(leaf, sweep_of(face, Lanes(0.0F)));
  }

  // The nearest triangle, and the first in the way. The start's tag is its squared reach.
  [[nodiscard]] HWY_INLINE std::array<std::uint32_t, 2> look_from_vertex(Tagged<Lanes> start,
                                                                         Lanes3 end,
                                                                         std::uint32_t last) const {
    Best nearest{hn::GetLane(start.tag.v)};
    Best first_hit{physics::out_of_reach};
    const auto visit = [&](std::size_t leaf) HWY_ATTR {
      const SweptFace<Lanes> face = faces_[leaf].corners.load();
      nearest.offer(leaf, nearness(start.vector, face.from));
      first_hit.offer(leaf, time_of_impact(start.vector, end, face, faces_[leaf].solid.load()));
    };
    // The last answer is usually near, which rules out most of the tree.
    if (last != prepare::none) visit(last / lane_count);
    tree_.walk(
        0,
        [&](const Sweep<Lanes>& bounds) HWY_ATTR {
          return squared_clearance(start.vector, end, bounds) < Lanes(nearest.score + 1e-12F);
        },
        [&](std::size_t leaf) HWY_ATTR {
          if (leaf != last / lane_count) visit(leaf);
        });
    return {nearest.triangle, first_hit.triangle};
  }

  [[nodiscard]] HWY_INLINE std::array<Best, 3> look_from_face(
      const FaceFrame<Lanes>& frame, const Sweep<Lanes>& sweep,
      const backend::ContactPart& part) const {
    const Best none{part.margin + part.slack};
    std::array best{none, none, none};
    const auto worst = [&]() HWY_ATTR {
      return Lanes(std::max({best[0].score, best[1].score, best[2].score}));
    };
    tree_.walk(
        0,
        [&](const Sweep<Lanes>& bounds) HWY_ATTR {
          return sweeps_overlap(sweep, bounds) &
                 may_lie_beneath(frame, bounds, worst(), Lanes(part.margin));
        },
        [&](std::size_t leaf) HWY_ATTR {
          const Faces& faces = faces_[leaf];
          if (none_of(may_be_bump(frame, faces.corners.load(), worst(), Lanes(part.margin))))
            return;
          const Lanes3 scores =
              bump_scores(frame, faces.corners.load(), faces.solid.load(), Lanes(part.margin));
          best[0].offer(leaf, scores.x);
          best[1].offer(leaf, scores.y);
          best[2].offer(leaf, scores.z);
        });
    return best;
  }

  TaskSystem& tasks_;
  const backend::ContactJob& job_;
  Leaves leaves_;
  std::vector<Faces> faces_;  // by leaf
  Tree tree_;
  std::vector<std::uint32_t> nearest_;  // by block and lane: the triangle at the last look
  Records outwards_;                    // by point: the nearest tangent's normal and distance
  Records seen_at_;
};
