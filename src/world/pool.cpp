#include "world/pool.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "world/ledger.hpp"
#include "world/particles.hpp"
#include "world/wind.hpp"

namespace billow::world {
namespace {

using prepare::to_floats;

constexpr float least_skin = 4e-5F;  // m

// `ordinal` sets turbulences apart.
backend::PoolForce force_of(const ForceDef& def, bool flat, double clock, std::size_t ordinal) {
  const Point axis = flat || def.type != ForceType::vortex ? Point{0, 0, 1} : to_point(def.axis);
  const bool turbulent = def.type == ForceType::turbulence;
  const double phase = clock * def.frequency + 7.7 * static_cast<double>(ordinal);
  return {.force = {.position = {def.position[0], def.position[1], flat ? 0 : def.position[2]},
                    .radius = def.radius,
                    .axis = to_floats(axis * (1 / prepare::length(axis))),
                    .strength = def.strength,
                    .turns = gust_turns_at(turbulent ? phase : 0),
                    .pull = def.pull,
                    .lift = flat ? 0 : def.lift},
          .kind = turbulent ? (flat ? backend::flat_turbulence : backend::turbulence)
                  : def.type == ForceType::vortex ? backend::vortex
                                                  : backend::attractor};
}

// Particles count in 32 bits, so each 2^32 of them get a stream of their own.
std::uint32_t stream_of(std::uint32_t seed, std::uint64_t emitter, const Run& run) {
  const std::uint64_t which = (run.number >> 32) << 22 | emitter << 1 | (run.burst ? 1 : 0);
  return static_cast<std::uint32_t>(random_bits(~seed, which) >> 32);
}

}  // namespace

Pool::Pool(backend::Engine& engine, const ParticlesDef& def)
    : Simulation(def),
      capacity_(element_count(def_)),
      solver_(engine.make_pool(def.dimensions, capacity_, def.max_hits)) {
  hits_.reserve(def.max_hits);
  reset();
}

template <class Fill>
void Pool::write_rows(std::size_t begin, std::size_t end, Fill fill) {
  if (begin == end) return;
  const auto with_life = [&, width = 2 * def().dimensions](std::size_t particle, float* row) {
    fill(particle, row);
    row[width] = 0;
    row[width + 1] = endless_life;
  };
  if (def().dimensions == 3) {
    write_elements<8>(*solver_, begin, end, with_life);
  } else {
    write_elements<6>(*solver_, begin, end, with_life);
  }
  used_ = std::max(used_, end);
  last_death_ = HUGE_VAL;
}

void Pool::reset() {
  const ParticlesDef& p = def();
  tally_ =
      std::make_shared<backend::PoolTally>(backend::PoolTally{.max_hits = std::size_t(p.max_hits)});
  tally_->hits.reserve(p.max_hits);
  solver_->restart(std::exchange(used_, 0), tally_);
  born_ = crowded_out_ = 0;
  clock_ = last_death_ = 0;
  // The count and the box may have changed since the rows were made.
  const std::size_t count = std::min(starting_count(p), capacity_);
  ring_start_ = count < capacity_ ? count : 0;
  cursor_ = 0;
  if (p.start) {
    write(0, p.start.values());
  } else {
    write_rows(0, count, [&](std::size_t particle, float* row) { scatter(p, particle, row); });
  }
}

void Pool::write(std::size_t first, std::span<const float> rows) {
  const std::size_t width = std::size_t{2} * def().dimensions;
  write_rows(first, first + rows.size() / width, [&](std::size_t particle, float* row) {
    std::copy_n(&rows[(particle - first) * width], width, row);
  });
}

void Pool::keep(Ledger& ledger) {
  if (ledger.restoring()) solver_->restart(used_, tally_);
  const auto last_of = [](std::size_t count) { return std::max<std::size_t>(count, 1) - 1; };
  ledger.clock(clock_);
  ledger(last_death_, born_, crowded_out_);
  solver_->keep_replaced(ledger);
  ledger.at_most(ring_start_, last_of(capacity_));
  ledger.at_most(cursor_, last_of(capacity_ - ring_start_));
  ledger.at_most(used_, capacity_);
  ledger.table(used_, column_count(def_), *solver_);
  ledger(tally_->lost_hits);
  ledger.each(tally_->hits, [&](backend::HitRecord& hit) {
    ledger(hit.position, hit.normal, hit.speed, hit.particle, hit.seconds, hit.fraction);
    ledger.body(hit.body);
    // Hits are sorted by these.
    ledger.require(std::isfinite(double{hit.seconds} + hit.fraction + hit.speed));
    ledger.require(hit.particle < capacity_ && tally_->hits.size() <= tally_->max_hits);
  });
}

void Pool::gather_faces() {
  if (std::ranges::equal(emitters, faces_, {}, &Emitter::faces)) return;
  std::vector<backend::EmitterFace> all;
  for (const Emitter* emitter : emitters) {
    if (emitter->faces()) all.insert(all.end(), emitter->faces()->begin(), emitter->faces()->end());
  }
  solver_->set_faces(all);
  faces_.clear();
  for (const Emitter* emitter : emitters) faces_.push_back(emitter->faces());
}

void Pool::gather_births(double dt, backend::PoolJob& job) {
  births_.clear();
  // So that the first birth of a slow emitter allocates nothing.
  runs_.reserve(4);
  births_.reserve(2 * emitters.size());
  std::uint64_t total = 0;
  std::uint32_t first_face = 0;
  for (std::size_t i = 0; i < emitters.size(); ++i) {
    const auto faces = static_cast<std::uint32_t>(faces_[i] ? faces_[i]->size() : 0);
    runs_.clear();
    emitters[i]->advance(dt, runs_);
    for (const Run& run : runs_) {
      births_.push_back({.spout = run.spout,
                         .count = static_cast<std::uint32_t>(run.count),
                         .stream = stream_of(def().seed, i, run),
                         .number = static_cast<std::uint32_t>(run.number),
                         .first_face = first_face,
                         .faces = run.spout.shape == physics::mesh_spout ? faces : 0});
      total += run.count;
      // Ages are sums of floats, which may fall a little behind the clock.
      last_death_ = std::max(last_death_, clock_ + 1 + 2.0 * run.spout.lifetime.y);
    }
    first_face += faces;
  }
  // Of more births than rows, only the last are made.
  const std::size_t ring = capacity_ - ring_start_;
  std::uint64_t surplus = total - std::min<std::uint64_t>(total, ring);
  born_ += total;
  crowded_out_ += surplus;
  if (total == 0) return;
  job.ring_start = static_cast<std::uint32_t>(ring_start_);
  job.ring_size = static_cast<std::uint32_t>(ring);
  job.cursor = static_cast<std::uint32_t>((cursor_ + surplus) % ring);
  for (backend::Births& run : births_) {
    const auto skipped = static_cast<std::uint32_t>(std::min<std::uint64_t>(surplus, run.count));
    surplus -= skipped;
    run.count -= skipped;
    run.number += skipped;
    run.spout.first_time += static_cast<float>(skipped) * run.spout.interval;
    run.first = std::exchange(job.births, job.births + run.count);
  }
  std::erase_if(births_, [](const backend::Births& run) { return run.count == 0; });
  used_ =
      std::max<std::size_t>(used_, ring_start_ + std::min<std::uint64_t>(cursor_ + total, ring));
  cursor_ = (cursor_ + total) % ring;
}

physics::PoolStep<float> Pool::constants(double dt, const Obstacles& obstacles) const {
  const ParticlesDef& p = def();
  const bool flat = p.dimensions == 2;
  const Point wind{p.wind[0], p.wind[1], flat ? 0 : p.wind[2]};
  const auto gust_speed = static_cast<float>(p.drag > 0 ? prepare::length(wind) * p.gusts : 0);
  const Float2 pointer = p.pointer.value_or(Float2{});
  // Probes count from a solid's centre, which for a large one is far from where it is touched.
  double farthest = 0;
  for (const backend::PoolSolid& solid : obstacles.solids)
    farthest = std::max(farthest, prepare::length(point_of(solid.obstacle.solid.center)));
  return {.gravity = to_floats(to_point(p.gravity.values)),
          .dt = static_cast<float>(dt),
          .wind = to_floats(wind),
          .gust_speed = gust_speed,
          .gust_turns = gust_turns_at(gust_speed > 0 ? clock_ + dt / 2 : 0),
          .drag = p.drag,
          .box = to_floats(to_point(p.box.values)),
          .rebound = -p.damping,
          .pointer = {pointer[0], pointer[1]},
          .reach_squared = p.repulsion_radius * p.repulsion_radius,
          .push = p.repulsion_strength,
          .softening = softening_for(p.repulsion_strength),
          .flat = flat ? 1.0F : 0.0F,
          .max_speed = p.max_speed,
          .radius = p.radius,
          .bounce = p.bounce,
          .root_friction = std::sqrt(p.friction),
          .skin = least_skin + static_cast<float>(std::min(4e-7 * farthest, 4e-4)),
          .sticky = p.on_hit == OnHit::stick ? 1.0F : 0.0F};
}

backend::PoolFrame Pool::frame_of(double dt, const Obstacles& obstacles, backend::PoolJob job) {
  const ParticlesDef& p = def();
  const Obstacles met = collides() ? obstacles : Obstacles{};
  forces_.clear();
  for (const ForceDef* force : forces)
    forces_.push_back(force_of(*force, p.dimensions == 2, clock_ + dt / 2, forces_.size()));
  job.used = static_cast<std::uint32_t>(used_);
  job.runs = static_cast<std::uint32_t>(births_.size());
  job.forces = static_cast<std::uint32_t>(forces_.size());
  job.solids = static_cast<std::uint32_t>(met.solids.size());
  job.still = met.still ? 1 : 0;
  job.max_hits = static_cast<std::uint32_t>(p.max_hits);
  if (p.max_hits > 0) {
    job.seconds = static_cast<float>(std::floor(clock_));
    job.fraction = static_cast<float>(clock_ - job.seconds);
  }
  const physics::PoolStep<float> step = constants(dt, met);
  return {.constants = step,
          .job = job,
          .features = {.drag = p.drag > 0,
                       // By the longest frame, so that uneven frames keep one shader.
                       .strong_drag = p.drag * longest_particle_frame > 0.5,
                       .gusts = step.gust_speed > 0,
                       .pointer = p.pointer.has_value(),
                       .limited = p.max_speed < max_magnitude,
                       .boxed = p.box.count > 0,
                       .sticks = p.on_hit == OnHit::stick,
                       .dies = p.on_hit == OnHit::die},
          .births = births_,
          .forces = forces_,
          .solids = met.solids,
          .surfaces = met.surfaces};
}

void Pool::prepare(const Obstacles& obstacles) {
  gather_faces();
  solver_->prepare(frame_of(0, obstacles, {}), !emitters.empty());
}

void Pool::advance(double dt, const Obstacles& obstacles) {
  gather_faces();
  backend::PoolJob job{};
  gather_births(dt, job);
  if (clock_ < last_death_) solver_->step(frame_of(dt, obstacles, job));
  clock_ += dt;
}

std::span<const ParticleHit> Pool::take_hits() {
  solver_->fetch_hits(false);
  hits_.clear();
  for (const backend::HitRecord& hit : tally_->hits) {
    hits_.push_back({.position = {hit.position.x, hit.position.y, hit.position.z},
                     .normal = {hit.normal.x, hit.normal.y, hit.normal.z},
                     .speed = hit.speed,
                     .particle = hit.particle,
                     .time = double{hit.seconds} + hit.fraction,
                     .body = hit.body});
  }
  tally_->hits.clear();
  // Threads record them in any order.
  std::ranges::sort(hits_, {}, [](const ParticleHit& hit) {
    return std::tie(hit.time, hit.particle, hit.body, hit.speed);
  });
  return hits_;
}

ParticleReport Pool::report() const {
  return {tally_->alive, born_, tally_->replaced + crowded_out_, tally_->lost_hits};
}

}  // namespace billow::world
