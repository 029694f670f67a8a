// The listed pairs. Most are well apart, so they are sorted by their gaps, and a vector of them
// sleeps until its vertices may have closed the least gap.

struct PairVector {
  // A pair takes part once it would close half its gap in a substep. If a blow comes sooner than
  // the last substep let on, the guard stops it.
  [[nodiscard]] bool sleeps() const { return moved + 2 * pace < gap; }

  Batch<Pair> batch;
  Kind kind;
  std::uint32_t first_block, end_block;  // in the list of the blocks that hold its vertices
  // The least distances until one of the pairs is solved, and until one is guarded, m.
  float gap, room;
  float moved;  // the most that any has come nearer since the vector was aimed, m
  float pace;   // the same in the last substep, or out_of_reach if that is not known, m
};

class PairList {
 public:
  explicit PairList(std::size_t blocks) : last_user_(blocks) {}

  std::span<PairVector> vectors() { return vectors_; }

  [[nodiscard]] std::span<const std::uint32_t> blocks() const { return blocks_; }

  [[nodiscard]] std::span<const std::uint32_t> blocks_of(const PairVector& vector) const {
    return blocks().subspan(vector.first_block, vector.end_block - vector.first_block);
  }

  [[nodiscard]] std::size_t count() const {
    std::size_t sum = 0;
    for (const PairVector& vector : vectors_) sum += std::popcount(vector.batch.present);
    return sum;
  }

  // The findings replace the pairs that the search has looked at again.
  void replace(std::span<const Findings> findings, const PairSearch& search) {
    std::swap(vectors_, old_);
    vectors_.clear();
    blocks_.clear();
    std::ranges::fill(last_user_, 0);
    for (const Kind kind : kinds) {
      Sorter sorter;
      for (const PairVector& old : old_) {
        if (old.kind != kind) continue;
        const std::uint32_t stale = search.redone(old.batch.rows);
        sort(old.batch.rows, old.batch.present & ~stale, kind, sorter);
      }
      for (const Findings& found : findings) {
        for (const auto& [rows, present] : found.pairs[kind]) sort(rows, present, kind, sorter);
      }
      for (Batcher<Pair>& batcher : sorter) {
        if (!batcher.empty()) append(batcher, kind);
      }
    }
  }

  void keep(backend::Archive& archive, const backend::ContactJob& job) {
    archive.each(vectors_, [&](PairVector& vector) {
      keep_batch(archive, vector.batch, job.points);
      for (const std::size_t owner : {4, 5})
        archive.require(are_places(vector.batch.rows.numbers[owner], job.cloth_triangles));
      archive.at_most(vector.kind, two_edges);
      archive(vector.gap, vector.room, vector.moved, vector.pace);
      if (archive.restoring()) list_blocks(vector);
    });
  }

  void give_back_room() {
    old_ = std::vector<PairVector>();
    vectors_ = std::vector(vectors_);
    blocks_ = std::vector(blocks_);
  }

  // A point's tag is 1 if it is tangled.
  void loosen(const Record* knots) {
    for (PairVector& vector : vectors_) {
      Pair<Lanes> pair = vector.batch.rows.load();
      pair.thickness = tangled_thickness(pair.thickness, gather_four(knots, vector.batch.rows).tags,
                                         Lanes(vector.kind == two_edges ? 1.0F : 0.0F));
      vector.batch.rows.store(pair);
    }
  }

 private:
  // Where each class of distances but the last ends, in thicknesses.
  static constexpr std::array class_ends{1.15F, 1.4F};
  using Sorter = std::array<Batcher<Pair>, class_ends.size() + 1>;

  HWY_INLINE void sort(const Stored<Pair>& rows, std::uint32_t lanes, Kind kind, Sorter& sorter) {
    const Pair<Lanes> pair = rows.load();
    for (std::size_t i = 0; lanes != 0; ++i) {
      std::uint32_t own = lanes;
      if (i < class_ends.size())
        own &= bits_of(pair.apart.tag < pair.thickness * Lanes(class_ends[i]));
      if (own != 0 && sorter[i].add(own, pair)) append(sorter[i], kind);
      lanes &= ~own;
    }
  }

  HWY_NOINLINE void append(Batcher<Pair>& batcher, Kind kind) {
    PairVector& vector = vectors_.emplace_back();
    vector.batch = batcher.take();
    vector.kind = kind;
    vector.pace = physics::out_of_reach;
    list_blocks(vector);
  }

  // Of the last vector.
  HWY_INLINE void list_blocks(PairVector& vector) {
    const auto user = static_cast<std::uint32_t>(vectors_.size());
    std::array<std::uint32_t, std::size_t{4} * lane_count> blocks;  // NOLINT(*-member-init)
    std::ptrdiff_t count = 0;
    const int rows = std::popcount(vector.batch.present);
    for (int lane = 0; lane < rows; ++lane) {
      for (std::size_t k = 0; k < 4; ++k) {
        const std::uint32_t block = block_of(place_in(vector.batch.rows.numbers[k], lane));
        blocks[count] = block;
        count += std::exchange(last_user_[block], user) != user ? 1 : 0;
      }
    }
    vector.first_block = blocks_.size();
    blocks_.insert(blocks_.end(), blocks.begin(), blocks.begin() + count);
    vector.end_block = blocks_.size();
  }

  // The lists keep their room, so they soon stop allocating.
  std::vector<PairVector> vectors_, old_;
  std::vector<std::uint32_t> blocks_;
  std::vector<std::uint32_t> last_user_;  // by block: the last vector to list it, counted from 1
};
