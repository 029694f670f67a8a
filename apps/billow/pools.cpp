#include "pools.hpp"

#include <format>
#include <nlohmann/json.hpp>

namespace billow::app {

Json report_pools(World& world, const io::Scene& scene, std::vector<std::string>& warnings) {
  Json pools = Json::array();
  for (std::size_t i = 0; i < scene.bodies.size(); ++i) {
    const Body body = world.bodies()[i];
    const auto* def = std::get_if<ParticlesDef>(&world.definition(body));
    if (def == nullptr || !is_pool(*def)) continue;
    world.finish();
    const std::size_t kept = def->max_hits > 0 ? world.hits(body).size() : 0;
    const ParticleReport report = world.census(body);
    pools.push_back({{"body", i},
                     {"capacity", element_count(*def)},
                     {"alive", report.alive},
                     {"born", report.born},
                     {"replaced", report.replaced},
                     {"hits", def->max_hits > 0 ? Json(kept + report.lost_hits) : Json()}});
    if (report.replaced == 0) continue;
    const auto& places = scene.bodies[i].places;
    warnings.push_back(std::format("{}: capacity is too small: births replaced {} live particles",
                                   places.at(places.contains("capacity") ? "capacity" : ""),
                                   report.replaced));
    print_message("warning: " + warnings.back());
  }
  return pools;
}

}  // namespace billow::app
