// Narrows pairs of triangles down to the vertices and edges that may soon touch, and those that
// have crossed. Each stage hands full batches to the next.

// The places of two triangles.
template <class T>
struct Candidate {
  T first, second;
};

// A vertex and a triangle, or two edges, and the triangles that own them.
template <class T>
struct Features {
  Shares<T> places;
  Candidate<T> owners;
};

template <class T>
struct Pair {
  Shares<T> places;
  Candidate<T> owners;
  Tagged<T> apart;  // the normal and the distance, when it was last aimed
  T thickness;
  T friction;
};

// The kinds of pair, which also index arrays.
enum Kind : std::uint8_t { vertex_and_face, two_edges };
inline constexpr std::array kinds{vertex_and_face, two_edges};

HWY_INLINE Shares<Lanes> nearest_of(Kind kind, const Four<Lanes>& x) {
  return kind == two_edges ? nearest_on_edges(x) : nearest_on_face(x);
}

struct FoundCrossing {
  std::array<std::uint32_t, 5> places;  // the edge's ends, and the triangle's corners
  Crossing<float> crossing;
  bool counts;    // an edge is found from both its triangles
  bool modelled;  // the rest shape has it too
};

// What one task finds. The lists keep their room from search to search.
struct Findings {
  std::array<std::vector<Batch<Pair>>, kinds.size()> pairs;
  std::vector<FoundCrossing> crossings;
  bool overflowed = false;
};

// What never changes of the cloths, by their places among all points and triangles.
struct RestShapes {
  explicit RestShapes(const backend::ContactScene& scene)
      : points(scene.job.points),
        triangles(scene.job.cloth_triangles),
        parts(scene.job.points / prepare::vertex_block) {
    for (std::size_t i = 0; i < scene.job.cloths; ++i) {
      const prepare::Hull& hull = *scene.bodies[i].hull;
      const backend::ContactPart& part = scene.parts[i];
      std::memcpy(points.data() + part.first_point, hull.rest.data(), part.points * sizeof(Record));
      std::fill_n(parts.begin() + part.first_point / prepare::vertex_block,
                  part.points / prepare::vertex_block, &part);
      for (std::size_t t = 0; t < part.triangles; ++t) {
        prepare::HullTriangle triangle = hull.triangles[t];
        for (std::uint32_t& vertex : triangle.vertices)
          vertex = place_of(part.first_point + vertex);
        triangles.data()[part.first_triangle + t] = std::bit_cast<Record>(triangle);
      }
    }
  }

  [[nodiscard]] const backend::ContactPart& part_at(std::uint32_t place) const {
    return *parts[place / place_of(prepare::vertex_block)];
  }

  Records points;
  Records triangles;                               // the bits of three places and the flags
  std::vector<const backend::ContactPart*> parts;  // by vertex_block
};

class Examiner {
 public:
  Examiner(RestShapes& rest, Courses& courses, Findings& found)
      : rest_(rest), courses_(courses), found_(found) {}

  HWY_INLINE void add(std::uint32_t lanes, const Candidate<Lanes>& candidates) {
    if (candidates_.add(lanes, candidates)) sift();
  }

  // Passes on the batches that are not full.
  void finish() {
    if (!candidates_.empty()) sift();
    if (!near_.empty()) find_crossings();
    for (const Kind kind : kinds) {
      if (!features_[kind].empty()) measure(kind);
      if (!pairs_[kind].empty()) enlist(kind);
    }
  }

 private:
  // A vector of pairs of triangles. Corners 0 to 2 are the first's, and 3 to 5 the second's.
  struct Sides {
    HWY_INLINE Sides(const Record* triangles, const Stored<Candidate>& candidates) {
      for (std::size_t side = 0; side < 2; ++side) {
        const auto [corners, bits] = gather(triangles, candidates.numbers[side]);
        places[3 * side].store(corners.x);
        places[3 * side + 1].store(corners.y);
        places[3 * side + 2].store(corners.z);
        flags[side].store(bits);
      }
      for (int i = 0; i < 3; ++i) {
        for (int k = 3; k < 6; ++k) {
          const std::uint32_t same = same_places(at(i), at(k));
          shared[i] |= same;
          shared[k] |= same;
        }
      }
    }

    [[nodiscard]] HWY_INLINE Lanes at(int corner) const { return places[corner].load(); }

    // `what` is owns_corner or owns_edge.
    [[nodiscard]] HWY_INLINE std::uint32_t owns(std::uint32_t what, int corner) const {
      return lanes_with(hn::BitCast(WordTag(), flags[corner / 3].load().v), what << corner % 3);
    }

    [[nodiscard]] HWY_INLINE Corners<Lanes> face(const Record* records, int start) const {
      return {gather(records, places[start]).vector, gather(records, places[after(start)]).vector,
              gather(records, places[after(after(start))]).vector};
    }

    std::array<StoredLanes, 6> places;
    std::array<StoredLanes, 2> flags;
    std::array<std::uint32_t, 6> shared{};  // lanes in which the other triangle has the corner too
  };

  static constexpr int after(int corner) { return corner % 3 == 2 ? corner - 2 : corner + 1; }
  static constexpr int other_face(int corner) { return corner < 3 ? 3 : 0; }

  HWY_NOINLINE void sift() {
    const auto [candidates, present] = candidates_.take();
    const Sides sides(rest_.triangles.data(), candidates);
    const Record* from = courses_.from();
    const Record* to = courses_.to();
    const Lanes reach = gather(from, sides.places[0]).tag + gather(from, sides.places[3]).tag;
    const std::uint32_t near =
        present & bits_of(faces_may_touch<Lanes>({sides.face(from, 0), sides.face(to, 0)},
                                                 {sides.face(from, 3), sides.face(to, 3)}, reach));
    if (near == 0) return;
    if (near_.add(near, candidates.load())) find_crossings();
    split(sides, candidates.load(), near);
  }

  // Into the vertices and edges that the triangles own, and do not share.
  HWY_INLINE void split(const Sides& sides, const Candidate<Lanes>& owners, std::uint32_t near) {
    HWY_UNROLL(6)
    for (int i = 0; i < 6; ++i) {
      const int k = other_face(i);
      if (features_[vertex_and_face].add(
              near & sides.owns(prepare::owns_corner, i) & ~sides.shared[i],
              {{sides.at(i), sides.at(k), sides.at(k + 1), sides.at(k + 2)}, owners})) {
        measure(vertex_and_face);
      }
    }
    HWY_UNROLL(3)
    for (int i = 0; i < 3; ++i) {
      HWY_UNROLL(3)
      for (int k = 3; k < 6; ++k) {
        const Shares<Lanes> ends{sides.at(i), sides.at(after(i)), sides.at(k), sides.at(after(k))};
        const std::uint32_t joined = same_places(ends.a, ends.c) | same_places(ends.a, ends.d) |
                                     same_places(ends.b, ends.c) | same_places(ends.b, ends.d);
        const std::uint32_t owned =
            sides.owns(prepare::owns_edge, i) & sides.owns(prepare::owns_edge, k);
        if (features_[two_edges].add(near & owned & ~joined, {ends, owners})) measure(two_edges);
      }
    }
  }

  // Keeps those whose courses come near.
  HWY_NOINLINE void measure(Kind kind) {
    const auto [features, present] = features_[kind].take();
    const auto [from, reaches] = gather_four(courses_.from(), features);
    const Four<Lanes> to = gather_four(courses_.to(), features).vectors;
    const Tagged<Lanes> apart =
        separation(from, nearest_of(kind, from), spread(Vec3<float>{}), Lanes(0.0F));
    const Lanes least = least_distance(apart, to, Lanes(kind == two_edges ? 1.0F : 0.0F));
    if (pairs_[kind].add(present & bits_of(least < reaches.a + reaches.d), features.load())) {
      enlist(kind);
    }
  }

  HWY_NOINLINE void enlist(Kind kind) {
    const auto [features, present] = pairs_[kind].take();
    StoredLanes thickness{};
    StoredLanes friction{};
    std::uint32_t same_cloth = 0;
    for (int lane = 0; lane < lane_count; ++lane) {
      const backend::ContactPart& a = rest_.part_at(place_in(features.numbers[0], lane));
      const backend::ContactPart& b = rest_.part_at(place_in(features.numbers[3], lane));
      thickness.lane[lane] = a.half_thickness + b.half_thickness;
      friction.lane[lane] = a.root_friction * b.root_friction;
      same_cloth |= (&a == &b ? 1U : 0U) << lane;
    }
    const Four<Lanes> x = gather_four(courses_.now(), features).vectors;
    const Shares<Lanes> shares = nearest_of(kind, x);
    const Lanes own =
        own_thickness(gather_four(rest_.points.data(), features).vectors, shares, thickness.load());
    Batch<Pair>& batch = found_.pairs[kind].emplace_back();
    batch.present = present;
    batch.rows.store({features.load().places, features.load().owners,
                      separation(x, shares, spread(Vec3<float>{}), Lanes(0.0F)),
                      select(mask_of(same_cloth), own, thickness.load()), friction.load()});
  }

  HWY_NOINLINE void find_crossings() {
    const auto [candidates, present] = near_.take();
    const Sides sides(rest_.triangles.data(), candidates);
    std::array<Stored<Vec3>, 6> x;  // NOLINT(*-member-init)
    for (int i = 0; i < 6; ++i) x[i].store(gather(courses_.now(), sides.places[i]).vector);
    HWY_UNROLL(6)
    for (int i = 0; i < 6; ++i) {
      const int k = other_face(i);
      const Lanes found =
          cross_face<Lanes>({x[i].load(), x[after(i)].load(), x[after(after(i))].load()},
                            {x[k].load(), x[k + 1].load(), x[k + 2].load()})
              .found;
      const std::uint32_t lanes =
          present & ~(sides.shared[i] | sides.shared[after(i)]) & bits_of(found > Lanes(0.0F));
      if (lanes != 0) describe_crossings(sides, i, lanes);
    }
  }

  // Of the edges that start at a corner. This is rare, so it reads the triangles again.
  HWY_NOINLINE void describe_crossings(const Sides& sides, int start, std::uint32_t lanes) {
    const int other = other_face(start);
    const Crossing<Lanes> crossing =
        cross_face(sides.face(courses_.now(), start), sides.face(courses_.now(), other));
    const std::uint32_t as_at_rest = bits_of(was_modelled(
        crossing, sides.face(rest_.points.data(), start), sides.face(rest_.points.data(), other)));
    const std::uint32_t owned = sides.owns(prepare::owns_edge, start);
    Stored<Crossing> crossings;
    crossings.store(crossing);
    for (; lanes != 0; lanes &= lanes - 1) {
      const int lane = std::countr_zero(lanes);
      const auto at = [&](int corner) HWY_ATTR { return place_in(sides.places[corner], lane); };
      const bool same_cloth = &rest_.part_at(at(start)) == &rest_.part_at(at(other));
      found_.crossings.push_back(
          {{at(start), at(after(start)), at(other), at(other + 1), at(other + 2)},
           crossings.get(record_in(lane)),
           (owned >> lane & 1) != 0,
           same_cloth && (as_at_rest >> lane & 1) != 0});
    }
  }

  Batcher<Candidate> candidates_, near_;
  std::array<Batcher<Features>, kinds.size()> features_, pairs_;
  RestShapes& rest_;
  Courses& courses_;
  Findings& found_;
};
