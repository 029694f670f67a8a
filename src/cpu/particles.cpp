// Particles on the CPU, in blocks of a few vectors for each column, so that memory is a single
// stream.
#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <vector>

#include "billow/devices.hpp"
#include "cpu/engine.hpp"
#include "physics/cloth_types.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/particles.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include <hwy/contrib/math/math-inl.h>

HWY_BEFORE_NAMESPACE();
namespace billow::cpu::HWY_NAMESPACE {
namespace {

#include "cpu/lanes.inl"

constexpr int vectors_at_once = 4;
constexpr int block_size = vectors_at_once * lane_count;
using Number = Several<Lanes, vectors_at_once>;
using Column = std::array<StoredLanes, vectors_at_once>;
using Block = std::array<Column, backend::particle_columns>;

HWY_INLINE Number load(const Column& from) {
  Number number;
  for (int i = 0; i < vectors_at_once; ++i) number.part[i] = from[i].load();
  return number;
}

HWY_INLINE void store(Column& to, Number number) {
  for (int i = 0; i < vectors_at_once; ++i) to[i].store(number.part[i]);
}

// A task takes 16 KB through all its steps at once, so only the first step waits for memory.
constexpr std::size_t blocks_in_cache = 16'384 / sizeof(Block);
// Below this many particle steps, waking another thread costs more than it saves.
constexpr std::size_t least_work_of_task = 32'768;

void step_blocks(std::span<Block> blocks, const ParticleStep<float>& constants, int steps) {
  const ParticleStep<Number> step = spread<Number>(constants);
  for (std::size_t first = 0; first < blocks.size(); first += blocks_in_cache) {
    const std::span<Block> cached =
        blocks.subspan(first, std::min(blocks_in_cache, blocks.size() - first));
    for (int done = 0; done < steps; ++done) {
      for (Block& block : cached) {
        auto& [x, y, vx, vy] = block;
        const Particle<Number> particle =
            step_particle<Number>({{load(x), load(y)}, {load(vx), load(vy)}}, step);
        store(x, particle.position.x);
        store(y, particle.position.y);
        store(vx, particle.velocity.x);
        store(vy, particle.velocity.y);
      }
    }
  }
}

class Particles final : public backend::ParticleSolver {
 public:
  explicit Particles(TaskSystem& tasks) : tasks_(tasks) {}

  void resize(std::size_t count) override {
    const std::size_t blocks = (count + block_size - 1) / block_size;
    if (blocks > blocks_.capacity()) {
      require_host_memory(std::uint64_t{blocks} * sizeof(Block));
      blocks_.reserve(blocks);
    }
    blocks_.resize(blocks);
    if (blocks < blocks_.capacity() / 2) blocks_.shrink_to_fit();
  }

  void write(std::size_t first, std::span<const float> rows) override {
    for (std::size_t i = 0; i < rows.size(); ++i) {
      at(first + i / backend::particle_columns, i % backend::particle_columns) = rows[i];
    }
  }

  void read(const Slice& slice, float* out) override {
    for (std::size_t particle = slice.first; particle < slice.first + slice.count; ++particle) {
      for (int i = 0; i < slice.columns; ++i) *out++ = at(particle, slice.first_column + i);
    }
  }

  void step(const ParticleStep<float>& constants, int steps) override {
    const std::uint64_t blocks = blocks_.size();
    const auto tasks = static_cast<int>(std::clamp<std::uint64_t>(
        blocks * block_size * steps / least_work_of_task, 1, tasks_.concurrency()));
    run_tasks(tasks_, tasks, [&](int task) {
      const auto begin = static_cast<std::size_t>(blocks * task / tasks);
      const auto end = static_cast<std::size_t>(blocks * (task + 1) / tasks);
      step_blocks(std::span(blocks_).subspan(begin, end - begin), constants, steps);
    });
  }

 private:
  float& at(std::size_t particle, std::size_t column) {
    return blocks_[particle / block_size][column][particle % block_size / lane_count]
        .lane[particle % lane_count];
  }

  TaskSystem& tasks_;
  std::vector<Block> blocks_;
};

}  // namespace

std::unique_ptr<backend::ParticleSolver> particles_for_target(TaskSystem& tasks) {
  return std::make_unique<Particles>(tasks);
}

}  // namespace billow::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace billow::cpu {

HWY_EXPORT(particles_for_target);

std::unique_ptr<backend::ParticleSolver> make_particles(TaskSystem& tasks) {
  return HWY_DYNAMIC_DISPATCH(particles_for_target)(tasks);
}

}  // namespace billow::cpu
#endif
