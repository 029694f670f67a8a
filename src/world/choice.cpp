#include "world/choice.hpp"

#include <algorithm>
#include <cmath>

#include "billow/devices.hpp"

namespace billow::world {
namespace {

// Microseconds a frame. The figures are rounded from docs/benchmarks.md.
struct Cost {
  double cpu;  // on one thread with 16 lanes
  double gpu;
};

constexpr double submission = 15;
constexpr double dispatch = 4;
// The least CPU work that is worth another thread.
constexpr double work_of_thread = 60;

Cost cost_of(const ParticlesDef& def) {
  const auto count =
      static_cast<double>(def.count.automatic && !def.start ? def.max_count : element_count(def));
  return {count * 3e-4, dispatch + count * 2e-5};
}

Cost cost_of(const LatticeDef& def) {
  const double sweeps = static_cast<double>(def.substeps) * def.sweeps;
  const double node_sweeps = sweeps * def.cols * def.rows;
  return {node_sweeps * 8e-4, std::max(sweeps / 4, 2.0) * dispatch + node_sweeps * 2e-5};
}

Cost cost_of(const ClothDef& def) {
  const auto vertices = static_cast<double>(element_count(def));
  const double substeps = def.substeps.value_or(std::sqrt(vertices));
  return {vertices * substeps * 5e-3, substeps * (2 * dispatch + vertices * 5e-5)};
}

Cost cost_of(const ColliderDef& /*def*/) {
  return {};
}

}  // namespace

bool gpu_is_faster(std::span<const BodyDef> bodies, int threads) {
  const double narrowness = 16.0 / cpu_info().lanes;
  Cost total{0, submission};
  for (const BodyDef& body : bodies) {
    const Cost cost = std::visit([](const auto& def) { return cost_of(def); }, body);
    const double alone = cost.cpu * narrowness;
    total.cpu += alone / std::clamp<double>(alone / work_of_thread, 1, threads);
    total.gpu += cost.gpu;
  }
  return total.gpu < total.cpu;
}

}  // namespace billow::world
