// billow/particles.hpp for JavaScript: bursts, hits and counts.
#include <algorithm>
#include <array>
#include <vector>

#include "billow/billow.hpp"
#include "calls.hpp"

namespace billow::web {

BILLOW_EXPORT(body_dimensions) int body_dimensions(const World* world, std::uint32_t body) {
  return guarded([&] { return dimensions(world->definition({body})); });
}

BILLOW_EXPORT(body_is_pool) int body_is_pool(const World* world, std::uint32_t body) {
  return guarded([&] {
    const auto* particles = std::get_if<ParticlesDef>(&world->definition({body}));
    return particles != nullptr && is_pool(*particles);
  });
}

BILLOW_EXPORT(emitter_burst)
int emitter_burst(World* world, std::uint32_t emitter, double count, bool placed, float x, float y,
                  float z) {
  return guarded([&] {
    world->burst({emitter}, whole("count", count),
                 placed ? std::optional(Float3{x, y, z}) : std::nullopt);
  });
}

// Gives ten numbers for each, in the order that src/particles.ts reads them.
BILLOW_EXPORT(pool_hits) int pool_hits(World* world, std::uint32_t pool) {
  return guarded([&] {
    std::vector<double> numbers;
    for (const ParticleHit& hit : world->hits({pool})) {
      numbers.insert(numbers.end(), hit.position.begin(), hit.position.end());
      numbers.insert(numbers.end(), hit.normal.begin(), hit.normal.end());
      numbers.insert(numbers.end(), {hit.speed, static_cast<double>(hit.particle), hit.time,
                                     static_cast<double>(hit.body)});
    }
    give_list(numbers);
  });
}

// On the GPU it gives the counts that arrived last, and asks for new ones.
BILLOW_EXPORT(pool_census) int pool_census(World* world, std::uint32_t pool) {
  return guarded([&] {
    const ParticleReport report = world->census({pool});
    give_list(std::array{static_cast<double>(report.alive), static_cast<double>(report.born),
                         static_cast<double>(report.replaced),
                         static_cast<double>(report.lost_hits)});
  });
}

// Gives the capacity that fit_capacities() finds for these particles.
BILLOW_EXPORT(pool_needed_capacity)
int pool_needed_capacity(const World* world, std::uint32_t pool) {
  return guarded([&] {
    std::vector<BodyDef> defs;
    for (const Body body : world->bodies()) defs.push_back(world->definition(body));
    BodyDef& own =
        defs.at(std::ranges::find(world->bodies(), Body{pool}) - world->bodies().begin());
    std::get<ParticlesDef>(own).capacity.reset();
    fit_capacities(defs);
    return element_count(own);
  });
}

}  // namespace billow::web
