#include "world/choice.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "billow/devices.hpp"
#include "billow/particles.hpp"
#include "world/meshes.hpp"

namespace billow::world {
namespace {

// Microseconds a frame. The figures are rounded from `./dev bench choice`.
struct Cost {
  double cpu;  // on one thread with 16 lanes
  double gpu;
  double shared = 0;  // GPU time that all the cloths of one mesh spend together
};

constexpr double submission = 15;
constexpr double dispatch = 4;
// The least CPU work that is worth another thread, which is about what waking the threads costs.
constexpr double work_of_thread = 60;
constexpr double work_of_posing = 2000;
constexpr double patch_vertices = 4096;
constexpr double gpu_patch_vertices = 1024;
// Beyond this many threads, memory and waking cost most of what more would gain.
constexpr int useful_threads = 8;

bool is_mesh_collider(const BodyDef& body) {
  const auto* collider = std::get_if<ColliderDef>(&body);
  return collider != nullptr && collider->shape == Shape::mesh;
}

// A pool costs more with each thing that acts on it.
Cost cost_of_pool(const ParticlesDef& def, std::span<const BodyDef> bodies) {
  const bool collides = def.dimensions == 3 && def.collide;
  double cpu = 2e-3;  // a row
  bool surfaces = false;
  for (const BodyDef& body : bodies) {
    surfaces |= collides && (is_mesh_collider(body) || std::holds_alternative<ClothDef>(body));
    if (collides && std::holds_alternative<ColliderDef>(body) && !is_mesh_collider(body))
      cpu += 3e-3;
    if (std::holds_alternative<ForceDef>(body)) cpu += 5e-4;
  }
  const auto rows = static_cast<double>(element_count(def));
  if (surfaces) return {rows * (cpu + 0.1), 12 * dispatch + rows * 3e-4};
  return {rows * cpu, 4 * dispatch + rows * 2.5e-5};
}

Cost cost_of(const ParticlesDef& def) {
  const auto count =
      static_cast<double>(def.count.automatic && !def.start ? def.max_count : element_count(def));
  return {count * 3e-4, dispatch + count * 1.1e-5};
}

Cost cost_of(const LatticeDef& def) {
  const double sweeps = static_cast<double>(def.substeps) * def.sweeps;
  const double node_sweeps = sweeps * def.cols * def.rows;
  return {node_sweeps * 1.6e-3, std::max(sweeps / 4, 2.0) * dispatch + node_sweeps * 1.5e-5};
}

Cost cost_of_cloth(const ClothDef& def, bool meets_meshes) {
  const auto vertices = static_cast<double>(simulated_vertices(def));
  const double substeps = def.substeps.value_or(std::sqrt(vertices));
  const double work = vertices * substeps;
  const double for_meshes = meets_meshes ? 1.5 : 1;
  if (def.self_collision) {
    // What nothing holds up mostly ends in folds or in a pile.
    const bool hangs = !def.pins.empty() || def.pin_region || !def.pin_weights.values().empty();
    return {work * (hangs ? 2.5e-2 : 9e-2) * for_meshes, work * 4.5e-4,
            (13 * substeps + 80) * dispatch * for_meshes};
  }
  if (meets_meshes) return {work * 2.2e-2, work * 2e-4, 10 * dispatch * substeps};
  const double dispatches = vertices <= gpu_patch_vertices ? 1.5 : 2.5;
  return {work * 1.2e-2, work * 1e-4, dispatches * dispatch * substeps};
}

// Posing it for cloth or particles.
Cost cost_of(const ColliderDef& def) {
  if (def.shape != Shape::mesh || !def.mesh || !def.mesh->rig) return {};
  const auto corners = static_cast<double>(def.mesh->triangles.size());
  return {corners * 0.05, corners * 1e-3};
}

// Emitters and forces count through what they act on.
template <class Def>
Cost cost_of(const Def& /*def*/) {
  return {};
}

}  // namespace

bool gpu_is_faster(std::span<const BodyDef> bodies, int threads) {
  const double narrowness = 16.0 / cpu_info().lanes;
  threads = std::min(threads, useful_threads);
  Cost total{0, submission};
  const bool has_meshes = std::ranges::any_of(bodies, is_mesh_collider);
  std::set<std::pair<const Mesh*, Int2>> meshes;
  // Threads share out the cloths that step apart, and the patches of those that step together.
  struct Together {
    double cpu, vertices;
  };
  std::map<std::int64_t, Together> cloths;
  for (const BodyDef& body : bodies) {
    const auto* particles = std::get_if<ParticlesDef>(&body);
    const auto* cloth = std::get_if<ClothDef>(&body);
    const Cost cost = cloth != nullptr ? cost_of_cloth(*cloth, has_meshes)
                      : particles != nullptr && is_pool(*particles)
                          ? cost_of_pool(*particles, bodies)
                          : std::visit([](const auto& def) { return cost_of(def); }, body);
    const double alone = cost.cpu * narrowness;
    if (is_mesh_collider(body)) {
      total.cpu += alone / std::clamp<double>(alone / work_of_posing, 1, threads);
    } else if (cloth == nullptr) {
      total.cpu += alone / std::clamp<double>(alone / work_of_thread, 1, threads);
    } else {
      const bool meets = cloth->self_collision || has_meshes;
      Together& group = cloths[meets ? cloth->space : -1 - std::ssize(cloths)];
      group.cpu += alone;
      group.vertices += static_cast<double>(simulated_vertices(*cloth));
      // The dispatches for contact serve all the meshes.
      if (meshes.emplace(cloth->mesh.get(), cloth->sheet_vertices).second)
        total.gpu += cost.shared * (meets && meshes.size() > 1 ? 0.4 : 1);
    }
    total.gpu += cost.gpu;
  }
  double sum = 0;
  double slowest = 0;
  for (const auto& [key, group] : cloths) {
    sum += group.cpu;
    slowest = std::max(slowest, group.cpu / std::max(group.vertices / patch_vertices, 1.0));
  }
  total.cpu += std::max(slowest, sum / threads) + (cloths.size() > 1 ? work_of_thread : 0);
  return total.gpu < total.cpu;
}

}  // namespace billow::world
