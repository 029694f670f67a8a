// The bounds of 3D particles, for cameras to frame.
#include <algorithm>
#include <cmath>

#include "billow/view.hpp"
#include "billow/world.hpp"

namespace billow {
namespace {

constexpr std::size_t most_sampled = 4096;  // rows of one pool
constexpr std::size_t sampled_runs = 16;
constexpr int pool_columns = 8;
// At each end of each axis, so that a few strays do not shrink all the rest.
constexpr double stray_share = 0.015;

constexpr double trial_step = 1.0 / 30;  // s
constexpr float shortest_trial = 1;      // s
constexpr float longest_trial = 8;       // s
constexpr double trial_births = 1500;

const ParticlesDef* spatial_particles(const World& world, Body body) {
  const auto* def = std::get_if<ParticlesDef>(&world.definition(body));
  return def != nullptr && def->dimensions == 3 ? def : nullptr;
}

// Whether a box that spans all the scenery feeds these particles.
bool is_weather(const World& world, Body particles, const Bounds& scenery) {
  const auto bodies = world.bodies();
  const bool first = particles == *std::ranges::find_if(bodies, [&](Body body) {
                       const auto* def = std::get_if<ParticlesDef>(&world.definition(body));
                       return def != nullptr && is_pool(*def);
                     });
  const std::string& name = spatial_particles(world, particles)->name;
  return std::ranges::any_of(bodies, [&](Body body) {
    const auto* emitter = std::get_if<EmitterDef>(&world.definition(body));
    if (emitter == nullptr || emitter->shape != EmitterShape::box) return false;
    const auto spans = [&](int axis) {
      return emitter->size[axis] * emitter->scale > scenery.high[axis] - scenery.low[axis];
    };
    return (emitter->particles.empty() ? first : emitter->particles == name) && spans(0) &&
           spans(2);
  });
}

// Places among the world's bodies.
std::vector<std::size_t> framed_pools(const World& world, const std::optional<Bounds>& scenery) {
  std::vector<std::size_t> pools;
  for (std::size_t i = 0; i < world.bodies().size(); ++i) {
    const Body body = world.bodies()[i];
    if (spatial_particles(world, body) == nullptr) continue;
    if (!scenery || !is_weather(world, body, *scenery)) pools.push_back(i);
  }
  return pools;
}

using Samples = std::array<std::vector<float>, 3>;  // by axis

void sample(World& world, Body pool, Samples& samples) {
  const std::size_t count = element_count(world.definition(pool));
  const std::size_t runs = count <= most_sampled ? 1 : sampled_runs;
  const std::size_t run = std::min(count, most_sampled) / runs;
  std::vector<float> rows(runs * run * pool_columns);
  for (std::size_t i = 0; i < runs; ++i) {
    world.request(pool, {count / runs * i, run, 0, pool_columns},
                  std::span(rows).subspan(i * run * pool_columns, run * pool_columns));
  }
  world.finish();
  for (std::size_t at = 0; at < rows.size(); at += pool_columns) {
    if (rows[at + 6] >= rows[at + 7]) continue;
    for (int axis = 0; axis < 3; ++axis) samples[axis].push_back(rows[at + axis]);
  }
}

void include(std::optional<Bounds>& all, Samples& samples, const ParticlesDef& def) {
  if (samples[0].empty()) return;
  const auto strays =
      static_cast<std::size_t>(stray_share * static_cast<double>(samples[0].size()));
  const float reach = std::max(def.size, def.end_size.value_or(0));
  Bounds bounds;
  for (int axis = 0; axis < 3; ++axis) {
    std::ranges::sort(samples[axis]);
    bounds.low[axis] = samples[axis][strays] - reach;
    bounds.high[axis] = samples[axis].rbegin()[static_cast<std::ptrdiff_t>(strays)] + reach;
  }
  all = merge(bounds, all.value_or(bounds));
}

ParticlesDef thinned(ParticlesDef def) {
  const std::size_t count = starting_count(def);
  const std::size_t kept = std::min(count, most_sampled / 4);
  if (def.start) {
    const std::size_t columns = std::size_t{2} * def.dimensions;
    std::vector<float> rows;
    for (std::size_t i = 0; i < kept; ++i) {
      const auto row = def.start.values().subspan(count / kept * i * columns, columns);
      rows.insert(rows.end(), row.begin(), row.end());
    }
    def.start = std::move(rows);
  }
  def.count = static_cast<int>(kept);
  // A pool in 2D stays one, so that emitters find the same particles.
  if (is_pool(def)) def.capacity = most_sampled;
  def.max_hits = 0;
  return def;
}

EmitterDef thinned(EmitterDef def, double births, float seconds) {
  def.rate = def.rate > 0 ? static_cast<float>(births / seconds) : 0;
  // Also for an emitter that waits to be asked.
  def.burst = def.rate > 0 && def.burst == 0 ? 0 : static_cast<int>(std::ceil(births / 2));
  def.burst_interval.reset();
  def.delay = 0;
  return def;
}

}  // namespace

std::optional<Bounds> particle_bounds(World& world, const std::optional<Bounds>& scenery) {
  std::optional<Bounds> all;
  for (const std::size_t pool : framed_pools(world, scenery)) {
    Samples samples;
    sample(world, world.bodies()[pool], samples);
    include(all, samples, *spatial_particles(world, world.bodies()[pool]));
  }
  return all;
}

// Forces and bounces have no closed form, so a few particles are sent ahead, in a world with
// neither cloth nor mesh colliders.
std::optional<Bounds> expected_particle_bounds(const World& world,
                                               const std::optional<Bounds>& scenery) {
  std::vector<std::size_t> pools = framed_pools(world, scenery);
  if (pools.empty()) return std::nullopt;
  float seconds = shortest_trial;
  int emitters = 0;
  for (const Body body : world.bodies()) {
    const auto* emitter = std::get_if<EmitterDef>(&world.definition(body));
    if (emitter == nullptr) continue;
    seconds = std::clamp(emitter->lifetime.high, seconds, longest_trial);
    ++emitters;
  }
  std::vector<BodyDef> defs;
  for (std::size_t i = 0; i < world.bodies().size(); ++i) {
    const BodyDef& def = world.definition(world.bodies()[i]);
    const auto* collider = std::get_if<ColliderDef>(&def);
    if (const auto* particles = std::get_if<ParticlesDef>(&def)) {
      std::ranges::replace(pools, i, defs.size());
      defs.emplace_back(thinned(*particles));
    } else if (const auto* emitter = std::get_if<EmitterDef>(&def)) {
      defs.emplace_back(thinned(*emitter, trial_births / emitters, seconds));
    } else if (std::holds_alternative<ForceDef>(def) ||
               (collider != nullptr && collider->shape != Shape::mesh)) {
      defs.push_back(def);
    }
  }

  World trial(defs, {.backend = Backend::cpu, .threads = 1});
  std::vector<Samples> samples(pools.size());
  constexpr int looks = 10;
  for (int look = 0; look <= looks; ++look) {
    if (look > 0) trial.step(trial_step, static_cast<int>(std::ceil(seconds / trial_step / looks)));
    for (std::size_t i = 0; i < pools.size(); ++i)
      sample(trial, trial.bodies()[pools[i]], samples[i]);
  }
  std::optional<Bounds> all;
  for (std::size_t i = 0; i < pools.size(); ++i)
    include(all, samples[i], std::get<ParticlesDef>(defs[pools[i]]));
  return all;
}

}  // namespace billow
