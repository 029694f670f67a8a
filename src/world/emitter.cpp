#include "world/emitter.hpp"

#include <algorithm>
#include <cmath>

#include "world/ledger.hpp"
#include "world/values.hpp"

namespace billow::world {
namespace {

using prepare::to_floats;

// A burst that is due this near a frame's end belongs to the next, whatever the rounding of clocks.
constexpr double burst_rounding = 1e-6;  // s

Emitter::Faces faces_of(const Mesh& mesh) {
  std::vector<backend::EmitterFace> faces;
  std::vector<double> sums;
  double area = 0;
  for (std::size_t corner = 0; corner < mesh.triangles.size(); corner += 3) {
    const auto at = [&](std::size_t i) {
      return point_at(mesh.positions, mesh.triangles[corner + i]);
    };
    const double own = prepare::length(prepare::cross(at(1) - at(0), at(2) - at(0)));
    if (own == 0) continue;
    area += own;
    sums.push_back(area);
    faces.push_back({.a = to_floats(at(0)), .b = to_floats(at(1)), .c = to_floats(at(2))});
  }
  if (faces.empty()) reject("mesh", "has no area to emit from");
  for (std::size_t i = 0; i < faces.size(); ++i)
    faces[i].last_key = static_cast<std::uint32_t>(sums[i] / area * UINT32_MAX);
  return std::make_shared<const std::vector<backend::EmitterFace>>(std::move(faces));
}

Point extent_of(const EmitterDef& def) {
  switch (def.shape) {
    case EmitterShape::sphere:
      return {def.radius, def.radius, def.radius};
    case EmitterShape::box:
      return to_point(def.size) * 0.5;
    case EmitterShape::mesh:
      return {1, 1, 1};
    default:
      return {};
  }
}

}  // namespace

void Influence::keep(Ledger& ledger) {
  ledger(found_by);
}

Emitter::Emitter(const EmitterDef& def)
    : Influence(def), faces_(def.mesh ? faces_of(*def.mesh) : nullptr) {
  reset();
}

void Emitter::reset() {
  bursts_.clear();
  travelled_ = {};
  clock_ = 0;
  // Births fall in the middle of their intervals, so that whole seconds give whole counts.
  owed_ = 0.5;
  last_burst_.reset();
  steady_births_ = burst_births_ = 0;
  teleport();
}

void Emitter::keep(Ledger& ledger) {
  Influence::keep(ledger);
  ledger.clock(clock_);
  ledger.reals(travelled_, position_, rotation_, owed_);
  ledger.require(owed_ >= 0 && owed_ <= 1);
  if (ledger.has(last_burst_)) ledger.clock(*last_burst_);
  ledger(steady_births_, burst_births_);
  ledger.each(bursts_, [&](Burst& burst) {
    ledger(burst.count, burst.position);
    ledger.require(burst.count > 0);
  });
}

void Emitter::teleport() {
  position_ = to_point(def().position) + travelled_;
  rotation_ = Rotation::from_degrees(def().rotate);
}

void Emitter::burst(int count, std::optional<Float3> position) {
  if (count < 0) reject("count", "must be zero or more, not " + std::to_string(count));
  if (position) check_rows("position", *position, 3);
  if (count > 0) bursts_.push_back({count, position});
}

physics::Spout<float> Emitter::sweep(double dt) {
  const EmitterDef& e = def();
  const Point from = position_;
  const Rotation facing = rotation_;
  travelled_ = travelled_ + to_point(e.velocity) * dt;
  teleport();
  const Point turn = (rotation_ * facing.inverse()).turn();
  const double angle = prepare::length(turn);
  const bool turns = angle > 1e-12;
  const Point direction = to_point(e.direction);
  return {.position = to_floats(from),
          .velocity = to_floats((position_ - from) * (1 / dt)),
          .x_axis = to_floats(facing({1, 0, 0})),
          .shape = e.shape == EmitterShape::mesh     ? physics::mesh_spout
                   : e.shape == EmitterShape::sphere ? physics::sphere_spout
                                                     : physics::box_spout,
          .y_axis = to_floats(facing({0, 1, 0})),
          .outward = e.outward ? 1.0F : 0.0F,
          .turn_axis = to_floats(turn * (turns ? 1 / angle : 0)),
          .turn_rate = turns ? static_cast<float>(angle / dt) : 0,
          .extent = to_floats(extent_of(e) * double{e.scale}),
          .inherit = e.inherit,
          .direction = to_floats(direction * (1 / prepare::length(direction))),
          .cone = static_cast<float>(e.cone * degree),
          .speed = {e.speed.low, e.speed.high},
          .lifetime = {e.lifetime.low, e.lifetime.high}};
}

void Emitter::advance(double dt, std::vector<Run>& runs) {
  const EmitterDef& e = def();
  const physics::Spout<float> spout = sweep(dt);
  const auto add = [&](std::uint64_t count, double time, double interval, bool burst) {
    if (count == 0) return;
    std::uint64_t& born = burst ? burst_births_ : steady_births_;
    Run& run = runs.emplace_back(Run{spout, count, std::exchange(born, born + count), burst});
    run.spout.first_time = static_cast<float>(std::max(time - clock_, 0.0));
    run.spout.interval = static_cast<float>(interval);
  };
  for (const auto& [count, position] : bursts_) {
    add(count, clock_, 0, true);
    if (position) runs.back().spout.position = to_floats(to_point(*position));
  }
  bursts_.clear();

  const double begin = std::max<double>(clock_, e.delay);
  const double stop = e.duration ? double{e.delay} + *e.duration : HUGE_VAL;
  // Also while `burst` is 0, so that raising it does not make up for the past.
  while (!last_burst_ || e.burst_interval) {
    const double due = std::max(last_burst_ ? *last_burst_ + *e.burst_interval : e.delay,
                                clock_ - 2 * burst_rounding);
    if (due > clock_ + dt - burst_rounding || (last_burst_ && due > stop - burst_rounding)) break;
    add(e.burst, due, 0, true);
    last_burst_ = due;
  }

  const double seconds = std::min(clock_ + dt, stop) - begin;
  if (seconds > 0 && e.rate > 0) {
    const double first = begin + (1 - owed_) / e.rate;
    owed_ += e.rate * seconds;
    const double count = std::floor(owed_);
    owed_ -= count;
    add(static_cast<std::uint64_t>(count), first, std::min(1.0 / e.rate, dt), false);
  }
  clock_ += dt;
}

}  // namespace billow::world
