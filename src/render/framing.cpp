// The bounds that cameras frame.
#include <algorithm>
#include <optional>
#include <vector>

#include "billow/render/renderer.hpp"
#include "render/stage.hpp"

namespace billow::render {
namespace {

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
  Bounds bounds = bounds_of(positions);
  for (float& low : bounds.low) low -= def.spacing;
  for (float& high : bounds.high) high += def.spacing;
  const float longest = std::max(bounds.high[0] - bounds.low[0], bounds.high[1] - bounds.low[1]);
  const bool floor_near = def.floor && *def.floor > bounds.low[1] - longest;
  bounds.low[1] = floor_near ? std::min(*def.floor, bounds.low[1]) : bounds.low[1] - longest / 12;
  return bounds;
}

// All at once, since each wait for a GPU takes as long as reading thousands of vertices.
std::optional<Bounds> measure_cloths(World& world) {
  std::vector<std::vector<float>> cloths;
  for (const Body body : world.bodies()) {
    if (!std::holds_alternative<ClothDef>(world.definition(body))) continue;
    const std::size_t vertices = element_count(world.definition(body));
    world.request(body, {0, vertices, 0, 3}, cloths.emplace_back(3 * vertices));
  }
  if (cloths.empty()) return std::nullopt;
  world.finish();
  std::optional<Bounds> all;
  for (const std::vector<float>& positions : cloths) {
    Bounds bounds = bounds_of(positions);
    // Clear of the ground, where there is no floor.
    bounds.low[1] -= sphere_around(bounds)[3] / 8;
    include(all, bounds);
  }
  return all;
}

}  // namespace

Bounds current_bounds(World& world) {
  std::optional<Bounds> all = measure_cloths(world);
  for (const Body body : world.bodies()) {
    if (const auto* lattice = std::get_if<LatticeDef>(&world.definition(body))) {
      include(all, measure(world, body, *lattice));
    }
  }
  if (const auto particles = particle_bounds(world, scenery_bounds(all, world)))
    include(all, *particles);
  return with_colliders(all, world);
}

}  // namespace billow::render
