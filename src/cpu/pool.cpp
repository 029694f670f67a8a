// A pool of particles on the CPU, in blocks of one vector for each column. Row i of a block lies in
// lane i.
#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cmath>
#include <cstring>
#include <map>
#include <utility>
#include <vector>

#include "backend/memory.hpp"
#include "backend/pool_solver.hpp"
#include "cpu/engine.hpp"
#include "prepare/hull.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/pool.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include <hwy/contrib/math/math-inl.h>

HWY_BEFORE_NAMESPACE();
namespace billow::cpu::HWY_NAMESPACE {
namespace {

#include "cpu/lanes.inl"
#include "cpu/records.inl"

#include "physics/pool_motion.inl"

#include "physics/pool_contact.inl"

#include "cpu/contact_tree.inl"
#include "cpu/skins.inl"

using Block = Stored<PoolRow>;

// select() for a whole struct.
template <template <class> class Struct>
HWY_INLINE Struct<Lanes> blend(LaneMask condition, const Struct<Lanes>& yes, Struct<Lanes> no) {
  HWY_UNROLL(32)
  for (std::size_t at = 0; at < sizeof(no); at += sizeof(Lanes)) {
    Lanes a;
    Lanes b;
    std::memcpy(&a, reinterpret_cast<const std::byte*>(&yes) + at, sizeof(a));
    std::memcpy(&b, reinterpret_cast<const std::byte*>(&no) + at, sizeof(b));
    const Lanes chosen = select(condition, a, b);
    std::memcpy(reinterpret_cast<std::byte*>(&no) + at, &chosen, sizeof(chosen));
  }
  return no;
}

HWY_INLINE LaneMask goes_on(const Approach<Lanes>& search) {
  return abs(search.outcome) < Lanes(0.5F);
}

#include "cpu/pool_births.inl"
#include "cpu/pool_surfaces.inl"

#include "cpu/pool_step.inl"

// Tasks take turns at runs of this many rows, since those of one age collide together.
constexpr std::size_t rows_in_turn = 1024;
// Below this many rows, waking another thread costs more than it saves.
constexpr std::size_t least_rows_of_task = 8192;

void step_turns(std::span<Block> blocks, std::size_t task, std::size_t tasks,
                const backend::PoolFrame& frame, HitLog& log) {
  constexpr std::size_t turn = rows_in_turn / lane_count;
  const PoolStepper stepper(frame, log);
  for (std::size_t first = task * turn; first < blocks.size(); first += tasks * turn) {
    for (std::size_t i = first; i < std::min(first + turn, blocks.size()); ++i)
      stepper.advance(blocks[i], i * lane_count);
  }
}

class Pool final : public backend::PoolSolver {
 public:
  Pool(TaskSystem& tasks, int dimensions, std::size_t capacity, std::size_t max_hits)
      : tasks_(tasks),
        dimensions_(dimensions),
        claim_(std::uint64_t{vectors_for(capacity)} * sizeof(Block)),
        hit_room_(std::make_unique_for_overwrite<backend::HitRecord[]>(max_hits)),
        log_{.records = {hit_room_.get(), max_hits}} {
    blocks_.reserve(vectors_for(capacity));
  }

  void restart(std::size_t /*used*/, std::shared_ptr<backend::PoolTally> tally) override {
    blocks_.clear();
    tally_ = std::move(tally);
  }

  void write(std::size_t first, std::span<const float> rows) override {
    const int columns = 2 * dimensions_ + 2;
    use_rows(first + rows.size() / columns);
    for (std::size_t i = 0; i < rows.size(); ++first) {
      for (int column = 0; column < columns; ++column) at(first, column) = rows[i++];
    }
  }

  void read(const Slice& slice, float* out) override {
    const std::size_t end = slice.first + slice.count;
    std::size_t row = slice.first;
    for (; row < std::min(end, blocks_.size() * lane_count); ++row) {
      for (int i = 0; i < slice.columns; ++i) *out++ = at(row, slice.first_column + i);
    }
    std::fill_n(out, (end - row) * slice.columns, 0.0F);
  }

  void set_faces(std::span<const backend::EmitterFace> faces) override {
    faces_.assign(faces.begin(), faces.end());
  }

  void step(const backend::PoolFrame& frame) override {
    const backend::PoolJob& job = frame.job;
    use_rows(job.used);
    const std::uint32_t before_wrap = std::min(job.births, job.ring_size - job.cursor);
    give_births(frame, job.ring_start + job.cursor, 0, before_wrap);
    give_births(frame, job.ring_start, before_wrap, job.births - before_wrap);
    const std::size_t least = frame.surfaces != nullptr ? rows_in_turn : least_rows_of_task;
    const auto tasks =
        static_cast<int>(std::clamp<std::size_t>(job.used / least, 1, tasks_.concurrency()));
    run_tasks(tasks_, tasks, [&](int task) { step_turns(blocks_, task, tasks, frame, log_); });
    const std::uint64_t hits = log_.count.exchange(0);
    tally_->add_hits(log_.records.first(std::min<std::uint64_t>(hits, log_.records.size())), hits);
  }

  void count(std::size_t /*used*/) override {
    tally_->alive = 0;
    for (const Block& block : blocks_) {
      const PoolRow<Lanes> row = block.load();
      tally_->alive += std::popcount(bits_of(row.age < row.lifetime));
    }
  }

  void keep_replaced(backend::Archive& archive) override { archive(tally_->replaced); }

 private:
  // Pages of rows that have never been used are not touched, and so take no memory.
  void use_rows(std::size_t rows) {
    if (vectors_for(rows) <= blocks_.size()) return;
    blocks_.resize(vectors_for(rows));
    claim_.reduce_to(std::uint64_t{blocks_.capacity() - blocks_.size()} * sizeof(Block));
  }

  float& at(std::size_t row, int column) {
    // A 2D table leaves out z and its velocity.
    if (dimensions_ == 2) column += column < 2 ? 0 : column < 4 ? 1 : 2;
    return blocks_[row / lane_count].numbers[column].lane[row % lane_count];
  }

  // Of the frame's births, `count` from `first` on, which take the rows from `row` on.
  void give_births(const backend::PoolFrame& frame, std::size_t row, std::size_t first,
                   std::size_t count) {
    if (count == 0) return;
    const std::size_t first_block = row / lane_count;
    std::atomic<std::uint64_t> replaced = 0;
    share_out(tasks_, vectors_for(row + count) - first_block, least_rows_of_task / 2 / lane_count,
              [&](std::size_t begin, std::size_t end, int) {
                begin = std::max((first_block + begin) * lane_count, row) - row + first;
                end = std::min((first_block + end) * lane_count, row + count) - row + first;
                for (const backend::Births& run : frame.births) {
                  const std::size_t low = std::max<std::size_t>(begin, run.first);
                  const std::size_t high = std::min<std::size_t>(end, run.first + run.count);
                  if (low >= high) continue;
                  replaced += give_birth(blocks_, low - first + row, high - first + row,
                                         static_cast<std::uint32_t>(low - run.first), run, faces_,
                                         frame.constants);
                }
              });
    tally_->replaced += replaced;
  }

  TaskSystem& tasks_;
  int dimensions_;
  backend::MemoryClaim claim_;
  std::vector<Block> blocks_;  // of the rows in use
  std::vector<backend::EmitterFace> faces_;
  std::unique_ptr<backend::HitRecord[]> hit_room_;
  HitLog log_;
  std::shared_ptr<backend::PoolTally> tally_;
};

}  // namespace

std::unique_ptr<backend::PoolSolver> pool_for_target(TaskSystem& tasks, int dimensions,
                                                     std::size_t capacity, std::size_t max_hits) {
  return std::make_unique<Pool>(tasks, dimensions, capacity, max_hits);
}

std::unique_ptr<backend::SurfaceSolver> surfaces_for_target(TaskSystem& tasks,
                                                            const backend::SurfaceScene& scene) {
  return std::make_unique<Surfaces>(tasks, scene);
}

}  // namespace billow::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace billow::cpu {

HWY_EXPORT(pool_for_target);
HWY_EXPORT(surfaces_for_target);

std::unique_ptr<backend::PoolSolver> make_pool(TaskSystem& tasks, int dimensions,
                                               std::size_t capacity, std::size_t max_hits) {
  return HWY_DYNAMIC_DISPATCH(pool_for_target)(tasks, dimensions, capacity, max_hits);
}

std::unique_ptr<backend::SurfaceSolver> make_surfaces(TaskSystem& tasks,
                                                      const backend::SurfaceScene& scene) {
  return HWY_DYNAMIC_DISPATCH(surfaces_for_target)(tasks, scene);
}

}  // namespace billow::cpu
#endif
