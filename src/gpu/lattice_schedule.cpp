// The shapes here are fitted to `./dev bench lattice-schedules`.
#include "gpu/lattice_schedule.hpp"

#include <algorithm>
#include <cstdint>
#include <optional>

#include "backend/sweep_plan.hpp"

namespace billow::gpu {
namespace {

// WebGPU does not tell how many workgroups run side by side, so this is a large GPU's number. A
// smaller one loses only the halos of the workgroups that it did not need.
constexpr int multiprocessors = 132;

constexpr int margins(int depth) {
  return 2 * backend::sweep_reach * depth;
}

// The smallest tiles that cover the lattice with one workgroup on each multiprocessor, if they fit.
std::optional<LatticeSchedule> single_wave_of_tiles(const GpuLimits& limits, int cols, int rows) {
  // A dispatch costs about as much as a sweep, which is worth a wide halo.
  constexpr int depth = 4;
  constexpr int least_stored_rows = 4;
  constexpr int tallest_stack = 6;
  // With more, each has too few registers.
  const auto invocations = static_cast<int>(std::min(limits.workgroup_invocations, 640U));
  std::optional<LatticeSchedule> best;
  for (const int width : {32, 64}) {
    const int tiles_down = multiprocessors / divide_up(cols, width - margins(depth));
    if (tiles_down == 0) continue;
    const int needed = margins(depth) + std::max(divide_up(rows, tiles_down), least_stored_rows);
    const int stack = divide_up(needed, invocations / width);
    const int height = divide_up(needed, stack) * stack;
    const std::int64_t bytes = std::int64_t{height} * (12 * width + 16);
    if (stack > tallest_stack || bytes > limits.workgroup_bytes) continue;
    if (!best || width * height < best->width * best->tile_rows) {
      best = {.depth = depth, .width = width, .tile_rows = height, .stack = stack};
    }
  }
  return best;
}

LatticeSchedule strips(int cols, int rows) {
  constexpr int width = 128;
  // Far beyond the cache, memory traffic limits two sweeps a pass; four run out of registers.
  const int depth = std::int64_t{cols} * rows > 9'000'000 ? 3 : 2;
  // As many as the registers of the shader leave room for.
  const int resident = (depth == 2 ? 4 : 3) * multiprocessors;
  const int across = divide_up(cols, width - margins(depth));
  // Whole waves of strips that are long beside their halo, and no longer.
  const int waves = divide_up(across * divide_up(rows, 192), resident);
  const int least = divide_up(rows, std::max(waves * resident / across, 1));
  // The shader's main loop takes four rows a turn, and two come after it.
  return {.depth = depth, .width = width, .strip_rows = std::max((least + 1) / 4 * 4 + 2, 6)};
}

}  // namespace

LatticeSchedule choose_schedule(const GpuInfo& gpu, int cols, int rows) {
  // A software adapter has a few cores and pays for every halo node.
  if (gpu.software) return {.depth = 2, .width = 64, .strip_rows = 62};
  return single_wave_of_tiles(gpu.limits, cols, rows).value_or(strips(cols, rows));
}

}  // namespace billow::gpu
