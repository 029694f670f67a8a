// What can be said of pools of particles from their definitions alone.
#include <algorithm>
#include <cmath>
#include <map>

#include "backend/cloth_solver.hpp"
#include "billow/error.hpp"
#include "billow/particles.hpp"
#include "world/particles.hpp"
#include "world/values.hpp"

namespace billow {
namespace {

// The most that an emitter gives birth to in any `seconds`.
double births_within(const EmitterDef& emitter, double seconds) {
  if (emitter.duration) seconds = std::min<double>(seconds, *emitter.duration);
  const double bursts = emitter.burst_interval ? std::floor(seconds / *emitter.burst_interval) : 0;
  return std::ceil(emitter.rate * seconds) + (bursts + 1) * emitter.burst;
}

// What acts on some particles.
struct Acting {
  std::vector<const EmitterDef*> emitters;
  bool forces = false;
};

std::map<const ParticlesDef*, Acting> find_acting(std::span<const BodyDef> bodies) {
  // No name is the first pool or, without one, the first particles.
  std::map<std::string_view, const ParticlesDef*> named{{"", nullptr}};
  const ParticlesDef*& first = named[""];
  for (const BodyDef& body : bodies) {
    const auto* particles = std::get_if<ParticlesDef>(&body);
    if (particles == nullptr) continue;
    named.emplace(particles->name, particles);
    if (first == nullptr || (is_pool(*particles) && !is_pool(*first))) first = particles;
  }
  std::map<const ParticlesDef*, Acting> acting;
  for (const BodyDef& body : bodies) {
    if (const auto* force = std::get_if<ForceDef>(&body))
      acting[named[force->particles]].forces = true;
    if (const auto* emitter = std::get_if<EmitterDef>(&body))
      acting[named[emitter->particles]].emitters.push_back(emitter);
  }
  return acting;
}

}  // namespace

bool is_pool(const ParticlesDef& def) {
  return def.dimensions == 3 || def.capacity.has_value();
}

std::size_t starting_count(const ParticlesDef& def) {
  if (def.start) return def.start.values().size() / (def.dimensions == 3 ? 6 : 4);
  return def.box.count > 0 ? def.count.value : 0;
}

int column_count(const BodyDef& def) {
  if (std::holds_alternative<ClothDef>(def)) return backend::cloth_columns;
  const auto* particles = std::get_if<ParticlesDef>(&def);
  return 2 * dimensions(def) + (particles != nullptr && is_pool(*particles) ? 2 : 0);
}

void fit_capacities(std::span<BodyDef> bodies) {
  std::map<const ParticlesDef*, Acting> acting = find_acting(bodies);
  for (BodyDef& body : bodies) {
    auto* particles = std::get_if<ParticlesDef>(&body);
    if (particles == nullptr || particles->capacity) continue;
    const auto& [emitters, forces] = acting[particles];
    const bool needs_pool = particles->drag > 0 || forces;
    double longest_life = 0;
    for (const EmitterDef* emitter : emitters)
      longest_life = std::max<double>(longest_life, emitter->lifetime.high);
    if (emitters.empty() && (is_pool(*particles) || !needs_pool)) continue;
    double births = 0;
    // A frame's births are made at once, so they need room beside those that die during it.
    for (const EmitterDef* emitter : emitters)
      births += births_within(*emitter, longest_life + world::longest_particle_frame);
    // Emitters that wait for World::burst give nothing to go by.
    if (births == 0 && !emitters.empty()) births = default_capacity;
    const double room = births + static_cast<double>(starting_count(*particles));
    if (room > max_elements) {
      throw Error(ErrorKind::bad_input,
                  "capacity would have to be " + world::format_number(room) +
                      " for the emitters' rate and lifetime, but the most is " +
                      std::to_string(max_elements) + "; set it, or lower those",
                  "capacity", static_cast<int>(&body - bodies.data()));
    }
    particles->capacity = std::max(static_cast<int>(room), 1);
  }
}

}  // namespace billow
