// What can be said of pools of particles from their definitions alone.
#include <algorithm>
#include <cmath>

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

// The particles of that name. No name is the first pool or, without one, the first particles.
ParticlesDef* named(std::span<BodyDef> bodies, const std::string& name) {
  ParticlesDef* first = nullptr;
  for (BodyDef& body : bodies) {
    auto* particles = std::get_if<ParticlesDef>(&body);
    if (particles == nullptr) continue;
    if (name.empty() ? is_pool(*particles) : particles->name == name) return particles;
    if (name.empty() && first == nullptr) first = particles;
  }
  return first;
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
  for (BodyDef& body : bodies) {
    auto* particles = std::get_if<ParticlesDef>(&body);
    if (particles == nullptr || particles->capacity) continue;
    std::vector<const EmitterDef*> emitters;
    bool needs_pool = particles->drag > 0;
    double longest_life = 0;
    for (const BodyDef& other : bodies) {
      const auto* force = std::get_if<ForceDef>(&other);
      needs_pool |= force != nullptr && named(bodies, force->particles) == particles;
      const auto* emitter = std::get_if<EmitterDef>(&other);
      if (emitter == nullptr || named(bodies, emitter->particles) != particles) continue;
      emitters.push_back(emitter);
      longest_life = std::max<double>(longest_life, emitter->lifetime.high);
    }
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
