// The bounds that cameras frame.
#include <algorithm>
#include <optional>
#include <vector>

#include "billow/render/renderer.hpp"

namespace billow::render {
namespace {

constexpr Bounds empty_stage{{-1, -1, -1}, {1, 1, 1}};
constexpr std::size_t nodes_read_whole = 1 << 16;
constexpr std::size_t sampled_rows = 17;

void include(std::optional<Bounds>& all, const Bounds& more) {
  all = all ? merge(*all, more) : more;
}

Bounds measure(World& world, Body body, const LatticeDef& def) {
  const std::size_t nodes = element_count(def);
  const std::size_t runs = nodes <= nodes_read_whole ? 1 : sampled_rows;
  const std::size_t run = runs == 1 ? nodes : def.cols;
  std::vector<float> positions(3 * run * runs);
  for (std::size_t i = 0; i < runs; ++i) {
    const std::size_t row = i * (def.rows - 1) / (sampled_rows - 1);
    world.request(body, {row * def.cols, run, 0, 3},
                  std::span(positions).subspan(3 * run * i, 3 * run));
  }
  world.finish();
  Bounds bounds{{positions[0], positions[1], positions[2]},
                {positions[0], positions[1], positions[2]}};
  for (std::size_t i = 0; i < positions.size(); ++i) {
    bounds.low[i % 3] = std::min(bounds.low[i % 3], positions[i] - def.spacing);
    bounds.high[i % 3] = std::max(bounds.high[i % 3], positions[i] + def.spacing);
  }
  const float longest = std::max(bounds.high[0] - bounds.low[0], bounds.high[1] - bounds.low[1]);
  const bool floor_near = def.floor && *def.floor > bounds.low[1] - longest;
  bounds.low[1] = floor_near ? std::min(*def.floor, bounds.low[1]) : bounds.low[1] - longest / 12;
  return bounds;
}

}  // namespace

Bounds starting_bounds(const World& world) {
  std::optional<Bounds> all;
  for (const Body body : world.bodies()) {
    if (const auto* lattice = std::get_if<LatticeDef>(&world.definition(body))) {
      include(all, lattice_bounds(*lattice));
    }
  }
  return all.value_or(empty_stage);
}

Bounds current_bounds(World& world) {
  std::optional<Bounds> all;
  for (const Body body : world.bodies()) {
    if (const auto* lattice = std::get_if<LatticeDef>(&world.definition(body))) {
      include(all, measure(world, body, *lattice));
    }
  }
  return all.value_or(empty_stage);
}

}  // namespace billow::render
