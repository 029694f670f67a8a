// Gives leaders to the vertices of the pairs that would still come too near, and notes how far
// each vector of pairs has moved.

class Guard {
 public:
  Guard(PairList& pairs, Meetings& meetings)
      : pairs_(pairs), meetings_(meetings), ranges_(meetings.marks.size()) {}

  void run() {
    if (pairs_.vectors().empty()) return;
    for (std::size_t block = 0; block < ranges_.size(); ++block) {
      if (meetings_.marks[block].paired) measure_block(block);
    }
    for (PairVector& vector : pairs_.vectors()) {
      vector.pace = width_of(vector);
      if (vector.moved + vector.pace > vector.room) guard_vector(vector, true);
      vector.moved += vector.pace;
    }
    for (int pass = 1; take_leaders() && pass < most_passes; ++pass) {
      for (PairVector& vector : pairs_.vectors()) {
        if (!has_follower(vector)) continue;
        vector.pace = physics::out_of_reach;
        guard_vector(vector, false);
      }
    }
  }

  // Once the leaders are final.
  void pool() {
    for (std::size_t block = 0; block < meetings_.marks.size(); ++block) {
      if (meetings_.marks[block].guarded) pool_block(block * lane_count);
    }
  }

  // Once the substep has ended.
  void release() {
    for (std::size_t block = 0; block < meetings_.marks.size(); ++block) {
      if (!std::exchange(meetings_.marks[block].guarded, false)) continue;
      std::iota(&meetings_.leaders[block * lane_count],
                &meetings_.leaders[block * lane_count] + lane_count,
                static_cast<std::uint32_t>(block * lane_count));
      std::fill_n(meetings_.pools.data() + block * lane_count, lane_count, Record{});
    }
  }

 private:
  void pool_block(std::size_t first) {
    const Record* travels = meetings_.travels.data();
    const Record* points = meetings_.points.data();
    Places<std::uint32_t> leaders;
    for (std::size_t i = 0; i < lane_count; ++i)
      leaders[i] = place_of(meetings_.leaders[first + i]);
    std::array<Record, lane_count> shares;
    store_records(
        shares.data(),
        pool_share<Lanes>({load_records(travels + first).vector, load_records(points + first).tag},
                          {gather(travels, leaders).vector, gather(points, leaders).tag}));
    for (std::size_t i = 0; i < lane_count; ++i) {
      Record& sum = meetings_.pools.data()[meetings_.leaders[first + i]];
      std::ranges::transform(sum.numbers, shares[i].numbers, sum.numbers.begin(), std::plus());
    }
  }

  static constexpr int most_passes = 32;

  // The bounds of a block's travels.
  struct Range {
    Record low, high;
  };

  void measure_block(std::size_t block) {
    const RecordTag tag;
    const Record* travels = meetings_.travels.data() + block * lane_count;
    auto low = hn::Load(tag, travels->numbers.data());
    auto high = low;
    for (int i = 1; i < lane_count; ++i) {
      low = hn::Min(low, hn::Load(tag, travels[i].numbers.data()));
      high = hn::Max(high, hn::Load(tag, travels[i].numbers.data()));
    }
    // The steps by which crossings are worked apart are in no travel.
    if (meetings_.marks[block].tangled) high = hn::Add(high, hn::Set(tag, 1.0F));
    hn::Store(low, tag, ranges_[block].low.numbers.data());
    hn::Store(high, tag, ranges_[block].high.numbers.data());
  }

  // No two of the vector's vertices have travels that differ by more, m.
  [[nodiscard]] float width_of(const PairVector& vector) const {
    const RecordTag tag;
    auto low = hn::Set(tag, physics::out_of_reach);
    auto high = hn::Neg(low);
    for (const std::uint32_t block : pairs_.blocks_of(vector)) {
      low = hn::Min(low, hn::Load(tag, ranges_[block].low.numbers.data()));
      high = hn::Max(high, hn::Load(tag, ranges_[block].high.numbers.data()));
    }
    const auto sides = hn::IfThenElseZero(hn::FirstN(tag, 3), hn::Sub(high, low));
    return hn::GetLane(hn::Sqrt(hn::SumOfLanes(tag, hn::Mul(sides, sides))));
  }

  [[nodiscard]] bool has_follower(const PairVector& vector) const {
    bool found = false;
    for (const std::uint32_t block : pairs_.blocks_of(vector))
      found |= meetings_.marks[block].guarded;
    return found;
  }

  [[nodiscard]] std::pair<float, std::uint32_t> order_of(std::uint32_t point) const {
    return {meetings_.ranks[point / lane_count].lane[lane_of(point % lane_count)], point};
  }

  HWY_NOINLINE void guard_vector(const PairVector& vector, bool first_pass) {
    const auto& [rows, present] = vector.batch;
    const auto [places, owners, before, thickness, friction] = rows.load();
    Stored<Shares> leaders;
    leaders.store(places);
    for (std::size_t k = 0; k < 4 && !first_pass; ++k) {
      for (std::size_t lane = 0; lane < lane_count; ++lane) {
        leaders.numbers[k].lane[lane] = std::bit_cast<float>(
            place_of(meetings_.leaders[place_in(rows.numbers[k], lane) / place_of(1)]));
      }
    }
    const Four<Lanes> travels = gather_four(meetings_.travels.data(), leaders).vectors;
    const LaneMask suspect =
        may_come_too_near(before.tag - Lanes(vector.moved), travels, thickness);
    if ((present & bits_of(suspect)) == 0) return;
    const Four<Lanes> x =
        after_travels(gather_four(meetings_.points.data(), rows).vectors, travels);
    const Lanes after = separation(x, nearest_of(vector.kind, x), before.vector, thickness).tag;
    for (std::uint32_t lanes = present & bits_of(comes_too_near(before.tag, after, thickness));
         lanes != 0; lanes &= lanes - 1) {
      const int lane = std::countr_zero(lanes);
      const auto order = [&](std::size_t k) HWY_ATTR {
        return order_of(place_in(leaders.numbers[k], lane) / place_of(1));
      };
      const std::uint32_t leader = std::min({order(0), order(1), order(2), order(3)}).second;
      for (std::size_t k = 0; k < 4; ++k)
        followings_.emplace_back(place_in(rows.numbers[k], lane) / place_of(1), leader);
    }
  }

  // False if that changed nothing.
  bool take_leaders() {
    bool changed = false;
    for (const auto& [point, leader] : followings_) {
      if (order_of(leader) >= order_of(meetings_.leaders[point])) continue;
      meetings_.leaders[point] = leader;
      meetings_.marks[leader / lane_count].guarded = true;
      meetings_.marks[point / lane_count].guarded = changed = true;
    }
    followings_.clear();
    return changed;
  }

  PairList& pairs_;
  Meetings& meetings_;
  std::vector<Range> ranges_;                                        // by block
  std::vector<std::pair<std::uint32_t, std::uint32_t>> followings_;  // points and their new leaders
};
