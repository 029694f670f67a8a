// Solves the listed pairs and bumps, all at once and a vector at a time. Here a pair is a record.

class ContactList {
 public:
  ContactList(TaskSystem& tasks, Meetings& meetings) : tasks_(tasks), meetings_(meetings) {}

  [[nodiscard]] bool empty() const { return pairs_.empty() && bumps_.empty(); }
  [[nodiscard]] std::size_t pair_count() const { return pair_count_; }

  void set_pairs(std::span<const Findings> findings) {
    pairs_.clear();
    pair_count_ = 0;
    for (const bool edges : {false, true}) {
      std::size_t count = 0;
      for (const Findings& found : findings) {
        for (const FoundPair& pair : found.pairs[edges ? 1 : 0]) {
          const std::size_t record = count++ % lane_count;
          if (record == 0) pairs_.push_back({.edges = edges});
          PairVector& vector = pairs_.back();
          enter(vector.common, record, pair.places);
          vector.normals.set(record, {pair.normal, pair.thickness});
          vector.friction.lane[lane_of(record)] = pair.friction;
        }
      }
      pair_count_ += count;
    }
  }

  // A point's tag is 1 if it is tangled.
  void loosen(const Record* knots) {
    for (PairVector& vector : pairs_) {
      const auto [normal, thickness] = vector.normals.load();
      vector.normals.store(
          {normal, tangled_thickness(thickness, gather_tagged(knots, vector.common.places).tags,
                                     Lanes(vector.edges ? 1.0F : 0.0F))});
    }
  }

  void set_bumps(std::span<const std::vector<FoundBump>> findings) {
    bumps_.clear();
    std::size_t count = 0;
    for (const std::vector<FoundBump>& found : findings) {
      for (const auto& [places, shares, tangent, margin] : found) {
        const std::size_t record = count++ % lane_count;
        if (record == 0) bumps_.emplace_back();
        BumpVector& vector = bumps_.back();
        enter(vector.common, record, {places[0], places[1], places[2], places[0]});
        vector.shares.set(record, shares);
        vector.tangents.set(record, tangent);
        vector.margins.lane[lane_of(record)] = margin;
      }
    }
  }

  void mark_paired_blocks() {
    for (BlockMarks& marks : meetings_.marks) marks.paired = false;
    for (std::size_t i = 0; i < size(); ++i) {
      for (const Places<std::uint32_t>& places : at(i).places) {
        for (const std::uint32_t place : places) marks_at(place).paired = true;
      }
    }
  }

  // Finds which contacts take part in the substep, and their vertices' loads. False if none does.
  bool aim(float time, float h) {
    share_out(tasks_, size(), least_share, [&](std::size_t begin, std::size_t end, int) {
      for (std::size_t i = begin; i < end; ++i) {
        if (i < pairs_.size()) {
          aim_pairs(pairs_[i], h);
        } else {
          aim_bumps(bumps_[i - pairs_.size()], time, h);
        }
      }
    });
    active_.clear();
    Record* travels = meetings_.travels.data();
    for (std::size_t i = 0; i < size(); ++i) {
      Common& vector = at(i);
      if (vector.active == 0) continue;
      active_.push_back(&vector);

      for (std::uint32_t lanes = vector.active; lanes != 0; lanes &= lanes - 1) {
        const int lane = std::countr_zero(lanes);
        for (std::size_t k = 0; k < 4; ++k) {
          const std::uint32_t place = vector.places[k][record_in(lane)];
          travels[place / place_of(1)].numbers[3] += vector.contact.numbers.back().lane[lane] *
                                                     std::abs(vector.contact.numbers[k].lane[lane]);
          marks_at(place).touched = true;
        }
      }
    }
    return !active_.empty();
  }

  // Sums one pass's impulses at the vertices. The sums keep their order, whatever the tasks.
  void solve(bool first_pass) {
    share_out(tasks_, active_.size(), least_share, [&](std::size_t begin, std::size_t end, int) {
      for (std::size_t i = begin; i < end; ++i) solve_vector(*active_[i], first_pass);
    });
    for (const Common* vector : active_) {
      for (std::uint32_t lanes = vector->active; lanes != 0; lanes &= lanes - 1) {
        const int lane = std::countr_zero(lanes);
        const auto change = hn::Load(RecordTag(), vector->changes[record_in(lane)].numbers.data());
        for (std::size_t k = 0; k < 4; ++k) {
          float* sum = meetings_.pushes.data()[vector->places[k][record_in(lane)] / place_of(1)]
                           .numbers.data();
          const auto share = hn::Set(RecordTag(), vector->contact.numbers[k].lane[lane]);
          hn::Store(hn::MulAdd(change, share, hn::Load(RecordTag(), sum)), RecordTag(), sum);
        }
      }
    }
  }

  // One pass of the guard. False if it changed nothing.
  bool guard(bool first_pass) {
    followings_.clear();
    for (PairVector& vector : pairs_) {
      guard_vector(vector, first_pass);
    }
    bool changed = false;
    for (const auto& [point, leader] : followings_) {
      if (order_of(leader) >= order_of(meetings_.leaders[point])) continue;
      meetings_.leaders[point] = leader;
      meetings_.marks[point / lane_count].guarded = changed = true;
    }
    return changed;
  }

 private:
  static constexpr std::size_t least_share = 2048 / lane_count;

  // Spare lanes repeat the first, and take no part.
  struct Common {
    FourPlaces places;
    std::uint32_t present, active;  // a bit for each lane
    Stored<Contact> contact;
    Stored<Shares> weights;
    StoredLanes mobility;
    Stored<Vec3> impulse;
    std::array<Record, lane_count> changes;  // of the impulse, in this pass
  };

  struct PairVector {
    Common common;
    Stored<Tagged> normals;  // with the thickness
    StoredLanes friction, distance;
    bool edges;
  };

  struct BumpVector {
    Common common;
    Stored<Shares> shares;
    Stored<Tangent> tangents;
    StoredLanes margins;
  };

  [[nodiscard]] std::size_t size() const { return pairs_.size() + bumps_.size(); }
  Common& at(std::size_t i) {
    return i < pairs_.size() ? pairs_[i].common : bumps_[i - pairs_.size()].common;
  }
  BlockMarks& marks_at(std::uint32_t place) {
    return meetings_.marks[place / place_of(lane_count)];
  }

  static void enter(Common& vector, std::size_t record, std::array<std::uint32_t, 4> places) {
    for (std::size_t k = 0; k < 4; ++k) {
      if (record == 0) vector.places[k].fill(places[k]);
      vector.places[k][record] = places[k];
    }
    vector.present |= 1U << lane_of(record);
  }

  struct Gathered {
    Four<Lanes> vectors;
    Shares<Lanes> tags;
  };

  static HWY_INLINE Gathered gather_tagged(const Record* records, const FourPlaces& places) {
    const Tagged<Lanes> a = gather(records, places[0]);
    const Tagged<Lanes> b = gather(records, places[1]);
    const Tagged<Lanes> c = gather(records, places[2]);
    const Tagged<Lanes> d = gather(records, places[3]);
    return {{a.vector, b.vector, c.vector, d.vector}, {a.tag, b.tag, c.tag, d.tag}};
  }

  static HWY_INLINE void offer(Common& vector, const Contact<Lanes>& contact, Shares<Lanes> weights,
                               Lanes3 travel, Lanes thickness) {
    vector.active = vector.present & bits_of(takes_part(contact, weights, travel, thickness));
    if (vector.active == 0) return;
    vector.contact.store(contact);
    vector.weights.store(weights);
  }

  void aim_pairs(PairVector& vector, float h) {
    const auto [x, weights] = gather_tagged(meetings_.points.data(), vector.common.places);
    const auto [last_normal, thickness] = vector.normals.load();
    const Shares<Lanes> shares = vector.edges ? nearest_on_edges(x) : nearest_on_face(x);
    const Tagged<Lanes> apart = separation(x, shares, last_normal, thickness);
    vector.normals.store({apart.vector, thickness});
    vector.distance.store(apart.tag);
    const Lanes3 travel =
        weigh(gather_four(meetings_.travels.data(), vector.common.places), shares);
    offer(vector.common,
          pair_contact(shares, apart, travel, thickness, vector.friction.load(), Lanes(h)), weights,
          travel, thickness);
  }

  void aim_bumps(BumpVector& vector, float time, float h) {
    const auto [x, weights] = gather_tagged(meetings_.points.data(), vector.common.places);
    const Shares<Lanes> shares = vector.shares.load();
    const Lanes3 travel =
        weigh(gather_four(meetings_.travels.data(), vector.common.places), shares);
    offer(vector.common,
          bump_contact<Lanes>({x.a, x.b, x.c}, shares, weights, travel, vector.tangents.load(),
                              vector.margins.load(), Lanes(time), Lanes(h)),
          weights, travel, vector.margins.load());
  }

  void solve_vector(Common& vector, bool first_pass) {
    const auto [travels, loads] = gather_tagged(meetings_.travels.data(), vector.places);
    const Contact<Lanes> contact = vector.contact.load();
    if (first_pass) {
      vector.mobility.store(contact_mobility(contact, vector.weights.load(), loads));
      vector.impulse.store(spread(Vec3<float>{}));
    }
    const Lanes3 before = vector.impulse.load();
    const Lanes3 after =
        contact_impulse(contact, weigh(travels, contact.shares), vector.mobility.load(), before);
    vector.impulse.store(after);
    store_records(vector.changes.data(), {after - before, Lanes(0.0F)});
  }

  [[nodiscard]] std::pair<float, std::uint32_t> order_of(std::uint32_t point) const {
    return {meetings_.ranks[point / lane_count].lane[lane_of(point % lane_count)], point};
  }

  void guard_vector(PairVector& vector, bool first_pass) {
    FourPlaces leaders = vector.common.places;
    for (std::size_t k = 0; k < 4 && !first_pass; ++k) {
      for (std::uint32_t& place : leaders[k])
        place = place_of(meetings_.leaders[place / place_of(1)]);
    }
    const Four<Lanes> travels = gather_four(meetings_.travels.data(), leaders);
    const auto [normal, thickness] = vector.normals.load();
    if (none_of(may_come_too_near(vector.distance.load(), travels, thickness))) return;
    const Four<Lanes> x =
        after_travels(gather_four(meetings_.points.data(), vector.common.places), travels);
    const Tagged<Lanes> apart =
        separation(x, vector.edges ? nearest_on_edges(x) : nearest_on_face(x), normal, thickness);
    for (std::uint32_t lanes =
             vector.common.present &
             bits_of(comes_too_near(vector.distance.load(), apart.tag, thickness));
         lanes != 0; lanes &= lanes - 1) {
      const std::size_t record = record_in(std::countr_zero(lanes));
      const std::uint32_t leader =
          std::ranges::min({leaders[0][record] / 2, leaders[1][record] / 2, leaders[2][record] / 2,
                            leaders[3][record] / 2},
                           {}, [&](std::uint32_t point) { return order_of(point); });
      for (const auto& places : vector.common.places)
        followings_.emplace_back(places[record] / place_of(1), leader);
    }
  }

  TaskSystem& tasks_;
  Meetings& meetings_;
  std::vector<PairVector> pairs_;
  std::vector<BumpVector> bumps_;
  std::vector<Common*> active_;
  std::vector<std::pair<std::uint32_t, std::uint32_t>> followings_;  // points and their new leaders
  std::size_t pair_count_ = 0;
};
