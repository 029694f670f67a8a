// What goes with ParticlesDef, EmitterDef and ForceDef.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "billow/bodies.hpp"

namespace billow {

// The room of a pool that has no capacity and starts empty.
inline constexpr int default_capacity = 100'000;

// The lifetime of particles that come from count, start or World::write.
inline constexpr float endless_life = max_magnitude;  // s

// True in 3D or with a capacity: the state table has ages, and emitters and forces apply.
bool is_pool(const ParticlesDef& def);

// The rows of `start`, or else `count` if there is a box to place them in. They come first.
std::size_t starting_count(const ParticlesDef& def);

// Columns of the state table, with those that can only be read.
int column_count(const BodyDef& def);

// Gives the particles among `bodies` that have no capacity the one at which their emitters never
// replace a live particle; World::burst is not counted. 2D particles get one if an emitter or a
// force would otherwise find no pool. Throws an Error with the key "capacity" if none is enough.
void fit_capacities(std::span<BodyDef> bodies);

// A particle's arrival at a collider or a cloth. Resting and sliding make none.
struct ParticleHit {
  Float3 position{};           // of the particle's centre, m
  Float3 normal{};             // of the surface, towards the particle
  float speed = 0;             // towards the surface, m/s
  std::uint32_t particle = 0;  // its row
  double time = 0;             // since the particles started, s
  std::uint64_t body = 0;      // Body::id of what was hit
};

// All but `alive` count from the start.
struct ParticleReport {
  std::size_t alive = 0;
  std::uint64_t born = 0;       // from emitters
  std::uint64_t replaced = 0;   // were still alive when a birth took their row
  std::uint64_t lost_hits = 0;  // beyond max_hits
};

}  // namespace billow
