// Solves the listed pairs and bumps all at once. Each substep packs those that take part in it.

class ContactList {
 public:
  ContactList(TaskSystem& tasks, PairList& pairs, Meetings& meetings)
      : tasks_(tasks), pairs_(pairs), meetings_(meetings) {}

  [[nodiscard]] bool empty() const { return size() == 0; }

  void set_bumps(std::span<const std::vector<FoundBump>> findings) {
    bumps_.clear();
    std::size_t count = 0;
    for (const std::vector<FoundBump>& found : findings) {
      for (const auto& [places, shares, tangent, margin] : found) {
        const std::size_t lane = count++ % lane_count;
        if (lane == 0) bumps_.emplace_back();
        const auto [a, b, c] = std::bit_cast<Vec3<float>>(places);
        bumps_.back().rows.set(record_in(lane), {{a, b, c, a}, shares, tangent, margin});
        bumps_.back().present |= 1U << lane;
      }
    }
  }

  // After the pairs.
  void keep(backend::Archive& archive, const backend::ContactJob& job) {
    archive.each(bumps_, [&](Batch<ListedBump>& batch) { keep_batch(archive, batch, job.points); });
    if (archive.restoring()) update();
  }

  // Marks the paired blocks and makes room, after the pairs or the bumps have changed.
  void update() {
    for (BlockMarks& marks : meetings_.marks) marks.paired = false;
    for (const std::uint32_t block : pairs_.blocks()) meetings_.marks[block].paired = true;
    for (const auto& [rows, present] : bumps_) {
      for (int lane = 0; lane < std::popcount(present); ++lane) {
        for (std::size_t k = 0; k < 3; ++k)
          meetings_.marks[block_of(place_in(rows.numbers[k], lane))].paired = true;
      }
    }
    if (slots_.size() < size()) slots_.resize(2 * size());
    active_.reserve(slots_.size());
  }

  // One violent jerk can list a hundred times the pairs of a pile.
  [[nodiscard]] bool is_oversized() const { return slots_.size() > 16 * size() + ample_slots; }

  // Until the next update.
  void give_back_room() {
    slots_ = std::vector<ActiveVector>();
    active_ = std::vector<ActiveVector*>();
  }

  // Finds which contacts take part in the substep, and their vertices' loads. False if none does.
  bool aim(float time, float h) {
    share_out(tasks_, size(), least_share,
              [&](std::size_t begin, std::size_t end, int) { aim_share(begin, end, time, h); });
    active_.clear();
    for (std::size_t i = 0; i < size(); ++i) {
      if (slots_[i].batch.present == 0) continue;
      active_.push_back(&slots_[i]);
      add_loads(slots_[i].batch);
    }
    return !active_.empty();
  }

  // Sums one pass's impulses at the vertices. The sums keep their order, whatever the tasks.
  void solve(bool first_pass) {
    share_out(tasks_, active_.size(), least_share, [&](std::size_t begin, std::size_t end, int) {
      for (std::size_t i = begin; i < end; ++i) solve_vector(*active_[i], first_pass);
    });
    for (const ActiveVector* vector : active_) add_pushes(*vector);
  }

 private:
  static constexpr std::size_t least_share = 2048 / lane_count;
  static constexpr std::size_t ample_slots = 32768 / lane_count;
  // A pair at rest takes part within this distance, in thicknesses.
  static constexpr float solved_within = 1.1F;

  // The fourth place repeats the first, and has no share.
  template <class T>
  struct ListedBump {
    Shares<T> places;
    Shares<T> shares;
    Tangent<T> tangent;
    T margin;
  };

  template <class T>
  struct Active {
    Shares<T> places;
    Contact<T> contact;  // which starts with the shares
    Shares<T> weights;
  };

  struct ActiveVector {
    Batch<Active> batch;
    StoredLanes mobility;
    Stored<Vec3> impulse;
    std::array<Record, lane_count> changes;  // of the impulse, in this pass
  };

  [[nodiscard]] std::size_t size() const { return pairs_.vectors().size() + bumps_.size(); }

  // Packs the active contacts of some vectors into the first slots of the same range.
  void aim_share(std::size_t begin, std::size_t end, float time, float h) {
    Batcher<Active> batcher;
    const std::span<PairVector> pairs = pairs_.vectors();
    std::size_t slot = begin;
    for (std::size_t i = begin; i < end; ++i) {
      const bool full = i < pairs.size() ? aim_pairs(pairs[i], h, batcher)
                                         : aim_bumps(bumps_[i - pairs.size()], time, h, batcher);
      if (full) slots_[slot++].batch = batcher.take();
    }
    if (!batcher.empty()) slots_[slot++].batch = batcher.take();
    for (; slot < end; ++slot) slots_[slot].batch.present = 0;
  }

  static HWY_INLINE bool offer(std::uint32_t lanes, const Active<Lanes>& active, Lanes3 travel,
                               Lanes thickness, Batcher<Active>& batcher) {
    lanes &= bits_of(takes_part(active.contact, active.weights, travel, thickness));
    return lanes != 0 && batcher.add(lanes, active);
  }

  static HWY_INLINE float least_beyond(const Batch<Pair>& batch, float thicknesses) {
    const Pair<Lanes> pair = batch.rows.load();
    const Lanes beyond = mul_add(pair.thickness, Lanes(-thicknesses), pair.apart.tag);
    return hn::ReduceMin(LaneTag(),
                         select(mask_of(batch.present), beyond, Lanes(physics::out_of_reach)).v);
  }

  // These two are true when they fill a batch.
  bool aim_pairs(PairVector& vector, float h, Batcher<Active>& batcher) {
    if (vector.sleeps()) return false;
    auto& [rows, present] = vector.batch;
    const auto [x, weights] = gather_four(meetings_.points.data(), rows);
    const Shares<Lanes> shares = nearest_of(vector.kind, x);
    Pair<Lanes> pair = rows.load();
    pair.apart = separation(x, shares, pair.apart.vector, pair.thickness);
    rows.store(pair);
    vector.gap = least_beyond(vector.batch, solved_within);
    vector.room = least_beyond(vector.batch, guarded_share);
    vector.moved = 0;
    if (vector.sleeps()) return false;
    const Lanes3 travel = weigh(gather_four(meetings_.travels.data(), rows).vectors, shares);
    return offer(present,
                 {pair.places,
                  pair_contact(shares, pair.apart, travel, pair.thickness, pair.friction, Lanes(h)),
                  weights},
                 travel, pair.thickness, batcher);
  }

  bool aim_bumps(const Batch<ListedBump>& batch, float time, float h, Batcher<Active>& batcher) {
    const auto [x, weights] = gather_four(meetings_.points.data(), batch.rows);
    const auto [places, shares, tangent, margin] = batch.rows.load();
    const Lanes3 travel = weigh(gather_four(meetings_.travels.data(), batch.rows).vectors, shares);
    return offer(batch.present,
                 {places,
                  bump_contact<Lanes>({x.a, x.b, x.c}, shares, weights, travel, tangent, margin,
                                      Lanes(time), Lanes(h)),
                  weights},
                 travel, margin, batcher);
  }

  void add_loads(const Batch<Active>& batch) {
    const Contact<Lanes> contact = batch.rows.load().contact;
    const auto [a, b, c, d] = contact.shares;
    Stored<Shares> loads;
    loads.store({abs(a) * contact.urgency, abs(b) * contact.urgency, abs(c) * contact.urgency,
                 abs(d) * contact.urgency});
    Record* travels = meetings_.travels.data();
    const int count = std::popcount(batch.present);
    for (int lane = 0; lane < count; ++lane) {
      for (std::size_t k = 0; k < 4; ++k) {
        travels[place_in(batch.rows.numbers[k], lane) / place_of(1)].numbers[3] +=
            loads.numbers[k].lane[lane];
      }
    }
  }

  void solve_vector(ActiveVector& vector, bool first_pass) {
    const auto [travels, loads] = gather_four(meetings_.travels.data(), vector.batch.rows);
    const auto [places, contact, weights] = vector.batch.rows.load();
    if (first_pass) {
      vector.mobility.store(contact_mobility(contact, weights, loads));
      vector.impulse.store(spread(Vec3<float>{}));
    }
    const Lanes3 before = vector.impulse.load();
    const Lanes3 after =
        contact_impulse(contact, weigh(travels, contact.shares), vector.mobility.load(), before);
    vector.impulse.store(after);
    store_records(vector.changes.data(), {after - before, Lanes(0.0F)});
  }

  void add_pushes(const ActiveVector& vector) {
    auto* pushes = reinterpret_cast<float*>(meetings_.pushes.data());
    const auto& numbers = vector.batch.rows.numbers;
    const std::size_t count = std::popcount(vector.batch.present);
    for (std::size_t lane = 0; lane < count; ++lane) {
      const auto change = hn::Load(RecordTag(), vector.changes[record_in(lane)].numbers.data());
      for (std::size_t k = 0; k < 4; ++k) {
        float* sum = pushes + std::size_t{2} * place_in(numbers[k], lane);
        const auto share = hn::Set(RecordTag(), numbers[4 + k].lane[lane]);
        hn::Store(hn::MulAdd(change, share, hn::Load(RecordTag(), sum)), RecordTag(), sum);
      }
    }
  }

  TaskSystem& tasks_;
  PairList& pairs_;
  Meetings& meetings_;
  std::vector<Batch<ListedBump>> bumps_;
  std::vector<ActiveVector> slots_;  // at least one for each vector of pairs or bumps
  std::vector<ActiveVector*> active_;
};
