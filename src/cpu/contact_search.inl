// Finds the vertices, edges and triangles of cloth that may soon touch, and those that have
// crossed.

using FourPlaces = std::array<Places<std::uint32_t>, 4>;

HWY_INLINE Four<Lanes> gather_four(const Record* records, const FourPlaces& places) {
  return {gather(records, places[0]).vector, gather(records, places[1]).vector,
          gather(records, places[2]).vector, gather(records, places[3]).vector};
}

struct FoundPair {
  std::array<std::uint32_t, 4> places;
  Vec3<float> normal;
  float thickness;
  float friction;
};

struct FoundCrossing {
  std::array<std::uint32_t, 5> places;  // the edge's ends, and the triangle's corners
  Crossing<float> crossing;
  bool counts;  // an edge is found from both its triangles
};

// What one task finds, in the order of the triangles.
struct Findings {
  std::array<std::vector<FoundPair>, 2> pairs;  // vertex and triangle, and two edges
  std::vector<FoundCrossing> crossings;
  std::vector<std::array<std::uint32_t, 2>> candidates;
  bool overflowed = false;
};

class PairSearch {
 public:
  PairSearch(TaskSystem& tasks, const backend::ContactScene& scene, const Leaves& leaves)
      : tasks_(tasks),
        leaves_(leaves),
        from_(scene.job.points),
        to_(scene.job.points),
        rest_(scene.job.points),
        triangles_(scene.job.cloth_triangles),
        bounds_(leaves.list.size()),
        lies_(leaves.list.size()),
        tree_(leaves.list.size()),
        findings_(tasks.concurrency()) {
    for (std::size_t i = 0; i < scene.job.cloths; ++i) {
      const prepare::Hull& hull = *scene.bodies[i].hull;
      const backend::ContactPart& part = scene.parts[i];
      std::memcpy(rest_.data() + part.first_point, hull.rest.data(), part.points * sizeof(Record));
      for (std::size_t t = 0; t < part.triangles; ++t) {
        prepare::HullTriangle& triangle = triangles_[part.first_triangle + t] = hull.triangles[t];
        for (std::uint32_t& vertex : triangle.vertices)
          vertex = place_of(part.first_point + vertex);
      }
    }
  }

  // Each vertex's course, which the caller sets before run(). They stay as they are until the next.
  Record* from() { return from_.data(); }
  Record* to() { return to_.data(); }
  const Record* rest() { return rest_.data(); }

  // The result does not depend on how the tasks divide it.
  std::span<const Findings> run() {
    constexpr std::size_t least = 1024 / lane_count;
    share_out(tasks_, bounds_.size(), 4 * least, [&](std::size_t begin, std::size_t end, int) {
      for (std::size_t leaf = begin; leaf < end; ++leaf) bound(leaf);
    });
    tree_.refit();
    for (Findings& found : findings_) {
      for (auto& pairs : found.pairs) pairs.clear();
      found.crossings.clear();
      found.overflowed = false;
    }
    share_out(tasks_, bounds_.size(), least, [&](std::size_t begin, std::size_t end, int task) {
      try {
        for (std::size_t leaf = begin; leaf < end; ++leaf) search_from(leaf, findings_[task]);
      } catch (const std::bad_alloc&) {
        findings_[task].overflowed = true;
      }
    });
    return findings_;
  }

 private:
  void bound(std::size_t leaf) {
    const auto [part, faces] = leaves_.list[leaf];
    if (faces == nullptr) return;
    const SweptFace<Lanes> face{gather_corners(from() + part->first_point, faces->corners),
                                gather_corners(to() + part->first_point, faces->corners)};
    const Sweep<Lanes> sweep = sweep_of(
        face, padding_of(*faces, part->half_thickness > 0 ? part->half_thickness + part->slack
                                                          : -physics::out_of_reach));
    bounds_[leaf].store(sweep);
    lies_[leaf].store(
        lie_of(face, middle_of(gather_corners(rest() + part->first_point, faces->corners))));
    tree_.set_leaf(leaf, sweep);
  }

  void search_from(std::size_t leaf, Findings& found) {
    if (leaves_.list[leaf].faces == nullptr) return;
    found.candidates.clear();
    const Sweep<Lanes> whole = tree_.spread_leaf(leaf);
    bool full = false;
    tree_.walk(
        leaf,
        [&](const Sweep<Lanes>& bounds) HWY_ATTR {
          return sweeps_overlap(whole, bounds) & LaneMask{hn::SetMask(LaneTag(), !full)};
        },
        [&](std::size_t other) HWY_ATTR {
          pair_leaves(leaf, other, found);
          full = found.candidates.size() > std::size_t{backend::most_candidates} * lane_count;
        });
    found.overflowed |= full;
    for (std::size_t first = 0; first < found.candidates.size(); first += lane_count)
      examine(std::span(found.candidates).subspan(first), found);
  }

  void pair_leaves(std::size_t leaf, std::size_t other, Findings& found) const {
    const hn::RebindToUnsigned<LaneTag> words;
    const auto [part, faces] = leaves_.list[leaf];
    const std::size_t first = other * lane_count - part->first_triangle;
    auto neighbours = hn::Zero(words);
    for (std::size_t i = 0; i < 4 && part == leaves_.list[other].part; ++i) {
      const auto word = hn::LoadU(words, faces->neighbours[i].data());
      const auto same_run = hn::Eq(hn::And(word, hn::Set(words, 0xffff)),
                                   hn::Set(words, static_cast<std::uint32_t>(first / 16 & 0xffff)));
      neighbours = hn::Or(neighbours, hn::IfThenElseZero(same_run, word));
    }
    const Sweep<Lanes> own = bounds_[leaf].load();
    for (std::uint32_t near =
             bits_of(sweeps_overlap(tree_.spread_leaf(leaf), bounds_[other].load()));
         near != 0; near &= near - 1) {
      const int lane = std::countr_zero(near);
      const LaneMask neighbouring{hn::RebindMask(
          LaneTag(), hn::TestBit(neighbours, hn::Set(words, 0x10000U << (first + lane) % 16)))};
      const LaneMask folded = is_folded(lies_[leaf].load(), lies_[other].spread_lane(lane));
      std::uint32_t chosen = bits_of(sweeps_overlap(own, bounds_[other].spread_lane(lane))) &
                             (~bits_of(neighbouring) | bits_of(folded));
      if (other == leaf) chosen &= (1U << lane) - 1;
      for (; chosen != 0; chosen &= chosen - 1) {
        found.candidates.push_back(
            {static_cast<std::uint32_t>(leaf * lane_count + std::countr_zero(chosen)),
             static_cast<std::uint32_t>(other * lane_count + lane)});
      }
    }
  }

  // A vector of pairs of triangles. Corners 0 to 2 are the first's, and 3 to 5 the second's.
  struct Examined {
    std::array<Places<std::uint32_t>, 6> places;
    std::array<Stored<Vec3>, 6> from, to;
    // A bit for each lane.
    std::array<std::uint32_t, 6> owned_corners, owned_edges;
    std::array<std::uint32_t, 6> shared;  // the corner is one of the other triangle's too
    std::uint32_t present, same_cloth;
    StoredLanes thickness, slack, friction;
  };

  static constexpr int after(int corner) { return corner % 3 == 2 ? corner - 2 : corner + 1; }

  void examine(std::span<const std::array<std::uint32_t, 2>> candidates, Findings& found) {
    Examined pairs;
    pairs.owned_corners = pairs.owned_edges = pairs.shared = {};
    pairs.present = pairs.same_cloth = 0;
    for (std::size_t lane = 0; lane < lane_count; ++lane) {
      const auto [first, second] = candidates[std::min(lane, candidates.size() - 1)];
      const std::uint32_t bit = lane < candidates.size() ? 1U << lane : 0;
      const backend::ContactPart& a = *leaves_.list[first / lane_count].part;
      const backend::ContactPart& b = *leaves_.list[second / lane_count].part;
      pairs.present |= bit;
      pairs.same_cloth |= &a == &b ? bit : 0;
      pairs.thickness.lane[lane] = a.half_thickness + b.half_thickness;
      pairs.slack.lane[lane] = a.slack + b.slack;
      pairs.friction.lane[lane] = a.root_friction * b.root_friction;
      HWY_UNROLL(6)
      for (int i = 0; i < 6; ++i) {
        const prepare::HullTriangle& own = triangles_[i < 3 ? first : second];
        const auto& others = triangles_[i < 3 ? second : first].vertices;
        const std::uint32_t place = own.vertices[i % 3];
        pairs.places[i][record_in(lane)] = place;
        pairs.owned_corners[i] |= bit * (own.flags / (prepare::owns_corner << i % 3) % 2);
        pairs.owned_edges[i] |= bit * (own.flags / (prepare::owns_edge << i % 3) % 2);
        pairs.shared[i] |=
            bit * (int{place == others[0]} | int{place == others[1]} | int{place == others[2]});
      }
    }
    for (int i = 0; i < 6; ++i) {
      pairs.from[i].store(gather(from(), pairs.places[i]).vector);
      pairs.to[i].store(gather(to(), pairs.places[i]).vector);
    }
    const auto face = [&](const auto& x, int first) HWY_ATTR {
      return Corners<Lanes>{x[first].load(), x[first + 1].load(), x[first + 2].load()};
    };
    const std::uint32_t near =
        pairs.present &
        bits_of(faces_may_touch(SweptFace<Lanes>{face(pairs.from, 0), face(pairs.to, 0)},
                                SweptFace<Lanes>{face(pairs.from, 3), face(pairs.to, 3)},
                                pairs.thickness.load() + pairs.slack.load()));

    if (near == 0) return;
    for (int i = 0; i < 6; ++i) {
      const int other = i < 3 ? 3 : 0;
      test_pair(pairs, {i, other, other + 1, other + 2},
                near & pairs.owned_corners[i] & ~pairs.shared[i], false, found);
      test_crossing(pairs, i, near & ~(pairs.shared[i] | pairs.shared[after(i)]), found);
      for (int k = 3; k < 6 && i < 3; ++k) {
        test_pair(pairs, {i, after(i), k, after(k)},
                  near & pairs.owned_edges[i] & pairs.owned_edges[k], true, found);
      }
    }
  }

  void test_pair(const Examined& pairs, std::array<int, 4> corners, std::uint32_t lanes, bool edges,
                 Findings& found) {
    if (lanes == 0) return;
    const auto four = [&](const auto& x) HWY_ATTR {
      return Four<Lanes>{x[corners[0]].load(), x[corners[1]].load(), x[corners[2]].load(),
                         x[corners[3]].load()};
    };
    const Four<Lanes> x = four(pairs.from);
    const Shares<Lanes> shares = edges ? nearest_on_edges(x) : nearest_on_face(x);
    const Tagged<Lanes> apart = separation(x, shares, spread(Vec3<float>{}), Lanes(0.0F));
    const Lanes least = least_distance(apart, four(pairs.to), Lanes(edges ? 1.0F : 0.0F));
    lanes &= bits_of(least < pairs.thickness.load() + pairs.slack.load());
    if (lanes == 0) return;
    const FourPlaces places{pairs.places[corners[0]], pairs.places[corners[1]],
                            pairs.places[corners[2]], pairs.places[corners[3]]};
    Stored<Tagged> result;
    result.store(
        {apart.vector, own_thickness(gather_four(rest(), places), shares, pairs.thickness.load())});
    for (; lanes != 0; lanes &= lanes - 1) {
      const int lane = std::countr_zero(lanes);
      const std::size_t record = record_in(lane);
      const std::array at{places[0][record], places[1][record], places[2][record],
                          places[3][record]};
      if (edges && (at[0] == at[2] || at[0] == at[3] || at[1] == at[2] || at[1] == at[3])) continue;
      const auto [normal, thickness] = result.get(record);
      found.pairs[edges ? 1 : 0].push_back(
          {at, normal, (pairs.same_cloth >> lane & 1) != 0 ? thickness : pairs.thickness.lane[lane],
           pairs.friction.lane[lane]});
    }
  }

  void test_crossing(const Examined& pairs, int start, std::uint32_t lanes, Findings& found) {
    const int other = start < 3 ? 3 : 0;
    const auto& x = pairs.from;
    const Corners<Lanes> own{x[start].load(), x[after(start)].load(),
                             x[after(after(start))].load()};
    const Corners<Lanes> face{x[other].load(), x[other + 1].load(), x[other + 2].load()};
    Crossing<Lanes> crossing = cross_face(own, face);
    lanes &= bits_of(crossing.found > Lanes(0.0F));
    if (lanes == 0) return;
    const auto rest_at = [&](int corner)
                             HWY_ATTR { return gather(rest(), pairs.places[corner]).vector; };
    const LaneMask modelled =
        was_modelled(crossing, {rest_at(start), rest_at(after(start)), rest_at(start)},
                     {rest_at(other), rest_at(other + 1), rest_at(other + 2)});
    crossing.escape =
        select(mask_of(pairs.same_cloth) & modelled, spread(Vec3<float>{}), crossing.escape);
    Stored<Crossing> result;
    result.store(crossing);
    for (; lanes != 0; lanes &= lanes - 1) {
      const int lane = std::countr_zero(lanes);
      const auto at = [&](int corner) { return pairs.places[corner][record_in(lane)]; };
      found.crossings.push_back(
          {{at(start), at(after(start)), at(other), at(other + 1), at(other + 2)},
           result.get(record_in(lane)),
           (pairs.owned_edges[start] >> lane & 1) != 0});
    }
  }

  TaskSystem& tasks_;
  const Leaves& leaves_;
  Records from_, to_, rest_;
  std::vector<prepare::HullTriangle> triangles_;  // with places among all points
  std::vector<Stored<Sweep>> bounds_;             // by leaf
  std::vector<Stored<Lie>> lies_;
  Tree tree_;
  std::vector<Findings> findings_;  // by task
};
