// The lattice on the CPU. The sweeps of a pass move down the rows in place, two rows apart, so a
// row goes through all of them while it is in cache.
//
// Each task owns a band of rows and sweeps private copies of its neighbours' edge rows as well.
// Every node thus sees the same arithmetic in the same order however the rows are divided, and the
// result has the same bits at any thread count.
#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <utility>
#include <vector>

#include "backend/sweep_plan.hpp"
#include "billow/devices.hpp"
#include "cpu/engine.hpp"
#include "physics/cloth_types.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/lattice.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include <hwy/contrib/math/math-inl.h>

HWY_BEFORE_NAMESPACE();
namespace billow::cpu::HWY_NAMESPACE {
namespace {

#include "cpu/lanes.inl"
#include "cpu/lattice_rows.inl"

using backend::Pass;
using backend::sweep_reach;

// Sweeps in a pass. More save memory traffic, but widen the edges that two tasks both compute.
constexpr int depth = 4;
constexpr int halo = sweep_reach * depth;
// A band below either size would spend more on its edges and on waking than it saves.
constexpr int least_band_rows = 2 * halo;
constexpr std::int64_t least_band_nodes = 4096;

// Rows of nodes in memory.
class Rows {
 public:
  Rows(int count, int length)
      : length_(length),
        stride_(2 * (length + margin)),
        vectors_(static_cast<std::size_t>(count) * stride_),
        locks_(static_cast<std::size_t>(count) * length) {}

  static std::uint64_t bytes(int count, int length) {
    return std::uint64_t{1} * count *
           (2 * (length + margin) * sizeof(Stored3) + length * sizeof(StoredLanes));
  }

  Row operator[](int index) {
    Stored3* position = &vectors_[static_cast<std::size_t>(index) * stride_ + margin];
    return {position, position + length_ + margin,
            &locks_[static_cast<std::size_t>(index) * length_]};
  }

  void copy_from(const Rows& source, std::size_t from, std::size_t to, std::size_t count) {
    std::copy_n(&source.vectors_[from * stride_], count * stride_, &vectors_[to * stride_]);
  }

 private:
  int length_;
  int stride_;
  std::vector<Stored3> vectors_;
  std::vector<StoredLanes> locks_;
};

struct Band {
  int begin;
  int end;
  // The `halo` rows above, then those below. Neighbours fill one set while the other is in use.
  std::array<Rows, 2> edges;
  std::vector<Pending> pending;  // a row for each sweep
};

class Lattice final : public backend::LatticeSolver {
 public:
  Lattice(TaskSystem& tasks, int cols, int rows)
      : tasks_(tasks),
        cols_(cols),
        rows_(rows),
        length_(std::max((cols + lane_count - 1) / lane_count, margin)),
        nodes_(0, length_) {
    const auto bands = static_cast<int>(std::clamp<std::int64_t>(
        std::min<std::int64_t>(rows / least_band_rows,
                               std::int64_t{cols} * rows / least_band_nodes),
        1, tasks.concurrency()));
    const int edge_rows = bands > 1 ? 2 * halo : 0;
    require_host_memory(Rows::bytes(rows + bands * (2 * edge_rows + depth), length_));
    nodes_ = Rows(rows, length_);
    for (int i = 0; i < bands; ++i) {
      bands_.push_back({i * rows / bands,
                        (i + 1) * rows / bands,
                        {Rows(edge_rows, length_), Rows(edge_rows, length_)},
                        std::vector<Pending>(static_cast<std::size_t>(depth) * length_)});
    }
    describe_columns();
  }

  void write(std::size_t first, std::span<const float> rows) override {
    const float* from = rows.data();
    for_each_node(first, rows.size() / backend::lattice_columns, [&](Row row, int j, int lane) {
      for (int i = 0; i < backend::lattice_columns; ++i) cell(row, j, i).lane[lane] = *from++;
    });
    edges_are_stale_ = true;
  }

  void read(const Slice& slice, float* out) override {
    for_each_node(slice.first, slice.count, [&](Row row, int j, int lane) {
      for (int i = 0; i < slice.columns; ++i) {
        *out++ = cell(row, j, slice.first_column + i).lane[lane];
      }
    });
  }

  void lock(std::size_t node, bool locked) override {
    for_each_node(node, 1,
                  [&](Row row, int j, int lane) { row.lock[j].lane[lane] = locked ? 1.0F : 0.0F; });
  }

  void step(const LatticeStep<float>& constants, int substeps, int sweeps) override {
    const LatticeStep<Lanes> step = spread(constants);
    for (int j = 0; j < length_; ++j) column(j).kick.store(wind_kick(column_indices(j), step));
    if (std::exchange(edges_are_stale_, false)) {
      for (std::size_t band = 0; band < bands_.size(); ++band) send_edges(band, edges_in_use_);
    }
    const backend::SweepPlan plan(substeps, sweeps, depth);
    for (std::int64_t i = 0; i < plan.passes(); ++i) {
      const Pass pass = plan.pass(i);
      run_tasks(tasks_, static_cast<int>(bands_.size()), [&](int band) {
        run_pass(bands_[band], pass, constants);
        send_edges(band, 1 - edges_in_use_);
      });
      edges_in_use_ = 1 - edges_in_use_;
    }
  }

 private:
  Column& column(int j) { return columns_[j + margin]; }

  [[nodiscard]] HWY_INLINE Lanes column_indices(int j) const {
    return mul_add(Lanes(hn::Iota(LaneTag(), 0)), Lanes(static_cast<float>(length_)),
                   Lanes(static_cast<float>(j)));
  }

  // Rows that are equally far from the top and the bottom, counting up to two, have equal shares.
  StoredLanes* shares_of_row(int y) {
    const std::size_t kind = std::min(y, 2) * 3 + std::min(rows_ - 1 - y, 2);
    return &shares_[kind * length_];
  }

  void describe_columns() {
    const Vec2<Lanes> size{Lanes(static_cast<float>(cols_)), Lanes(static_cast<float>(rows_))};
    columns_.resize(length_ + margin);
    for (int j = -margin; j < length_; ++j) {
      column(j).to_next.store(spring_weight(column_indices(j), Lanes(1.0F), size.x));
      column(j).to_second.store(spring_weight(column_indices(j), Lanes(2.0F), size.x));
    }
    shares_.resize(std::size_t{9} * length_);
    for (const int y : {0, 1, 2, rows_ - 2, rows_ - 1}) {
      for (int j = 0; y >= 0 && y < rows_ && j < length_; ++j) {
        shares_of_row(y)[j].store(
            inverse_springs(neighbours_along(column_indices(j), size.x),
                            neighbours_along(Lanes(static_cast<float>(y)), size.y)));
      }
    }
  }

  static StoredLanes& cell(Row row, int j, int state_column) {
    Stored3& vector = state_column < 3 ? row.position[j] : row.carried[j];
    constexpr std::array members{&Stored3::x, &Stored3::y, &Stored3::z};
    return vector.*members[state_column % 3];
  }

  // Calls `visit(row, vector, lane)` for each node of a run, in order.
  template <class Visit>
  void for_each_node(std::size_t first, std::size_t count, Visit visit) {
    auto y = static_cast<int>(first / cols_);
    for (auto x = static_cast<int>(first % cols_); count > 0; x = 0, ++y) {
      const Row row = nodes_[y];
      for (int j = x % length_, lane = x / length_; x < cols_ && count > 0; ++x, --count) {
        visit(row, j, lane);
        if (++j == length_) {
          j = 0;
          ++lane;
        }
      }
    }
  }

  void send_edges(std::size_t band, int set) {
    if (band > 0) bands_[band - 1].edges[set].copy_from(nodes_, bands_[band].begin, halo, halo);
    if (band + 1 < bands_.size()) {
      bands_[band + 1].edges[set].copy_from(nodes_, bands_[band].end - halo, 0, halo);
    }
  }

  // Row `y` as the band sees it. Locks never change during a step, so they need no copy.
  Row row_for(Band& band, int y) {
    if (y >= band.begin && y < band.end) return nodes_[y];
    Row copy = band.edges[edges_in_use_][halo + (y < band.begin ? y - band.begin : y - band.end)];
    copy.lock = nodes_[y].lock;
    return copy;
  }

  void run_pass(Band& band, const Pass& pass, const LatticeStep<float>& constants) {
    const LatticeStep<Lanes> step = spread(constants);
    const int reach = sweep_reach * pass.sweeps;
    const int top = std::max(band.begin - reach, 0);
    std::ranges::fill(band.pending, Pending{});
    for (int newest = top; newest < band.end + reach; ++newest) {
      if (newest < rows_) begin_row(row_for(band, newest), length_, pass.opens, &column(0), step);
      for (int sweep = 0; sweep < pass.sweeps; ++sweep) {
        const int y = newest - sweep_reach * (sweep + 1);
        // In a neighbour's rows each sweep starts two rows lower than the one before. Those two
        // come out wrong, as nothing above pulls on them, but leave the right pulls for the next.
        if (y < 0 || y >= rows_ || y < band.begin - reach + sweep_reach * sweep) continue;
        sweep_one_row(band, y, pass, sweep, step);
      }
    }
  }

  HWY_INLINE void sweep_one_row(Band& band, int y, const Pass& pass, int sweep,
                                const LatticeStep<Lanes>& step) {
    const Surroundings around{row_for(band, std::min(y + 1, rows_ - 1)).position,
                              row_for(band, std::min(y + 2, rows_ - 1)).position,
                              y + 1 < rows_ ? 1.0F : 0.0F,
                              y + 2 < rows_ ? 1.0F : 0.0F,
                              shares_of_row(y),
                              &column(0),
                              &band.pending[static_cast<std::size_t>(sweep) * length_]};
    const Row row = row_for(band, y);
    if ((pass.closes >> sweep & 1U) == 0) {
      sweep_row<Ending::inside_substep>(row, length_, around, step);
    } else if (sweep + 1 == pass.sweeps) {
      sweep_row<Ending::closes_substep>(row, length_, around, step);
    } else {
      sweep_row<Ending::closes_and_opens>(row, length_, around, step);
    }
  }

  TaskSystem& tasks_;
  int cols_;
  int rows_;
  int length_;  // vectors in a row
  Rows nodes_;
  std::vector<Band> bands_;
  std::vector<Column> columns_;
  std::vector<StoredLanes> shares_;
  int edges_in_use_ = 0;
  bool edges_are_stale_ = true;
};

}  // namespace

std::unique_ptr<backend::LatticeSolver> lattice_for_target(TaskSystem& tasks, int cols, int rows) {
  return std::make_unique<Lattice>(tasks, cols, rows);
}

}  // namespace billow::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace billow::cpu {

HWY_EXPORT(lattice_for_target);

std::unique_ptr<backend::LatticeSolver> make_lattice(TaskSystem& tasks, int cols, int rows) {
  return HWY_DYNAMIC_DISPATCH(lattice_for_target)(tasks, cols, rows);
}

}  // namespace billow::cpu
#endif
