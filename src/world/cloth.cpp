#include "world/cloth.hpp"

#include <algorithm>

#include "world/cloth_plan.hpp"
#include "world/cloth_warnings.hpp"
#include "world/dressing.hpp"
#include "world/ledger.hpp"
#include "world/wind.hpp"

namespace billow::world {
namespace {

using prepare::to_floats;

// Strong damping makes cloth creep, so it first gets there and is then brought to a stop.
double settling_damping(double progress) {
  return 1 + 12 * std::pow(progress, 3);  // 1/s
}

// A sudden change of the pins' velocity strains cloth by that change over the speed of its waves of
// stretch. Cloth feels all of one this large in a frame, which is more than a stride or a hand
// gives, and the less of a larger one the larger it is.
constexpr double felt_jerk = 2;           // m/s
constexpr double felt_acceleration = 20;  // m/s²
// Pins that fall faster take the air along. This is enough to lift cloth above them; more would
// crack it like a whip.
constexpr double felt_fall = 3;  // m/s

}  // namespace

Cloth::Cloth(ClothStage& stage, Fittings& fittings, Details& details, const ClothDef& def)
    : ClothSimulation(def),
      seat_(stage, stage.join(def, *this)),
      prepared_(seat_.family->second.prepared),
      solver_(*seat_.group->solver),
      watch_(seat_.group->watches[seat_.slot]),
      fittings_(fittings),
      harness_(def, prepared_),
      detail_(details.of(def, prepared_.surface)),
      detail_table_(detail_ ? detail_->solver().follow(solver_, seat_.slot) : nullptr) {
  if (wants_guide(def) && def.worn_by.empty()) harness_.fit(fittings, def);
  reset();
}

void Cloth::reset() {
  watch_.clock = 0;
  pins_travelled_ = {};
  grabs_.clear();
  regripped_.clear();
  start();
}

// At rest where skinning puts it. The pin keys move the pins from there in the first frame.
void Cloth::start() {
  harness_.move_pins({}, {});
  harness_.move_guide(true);
  const Point old_base = std::exchange(base_, to_point(to_float3(harness_.middle())));
  std::vector<Vector> positions(prepared_.surface.vertex_count());
  for (std::uint32_t vertex = 0; vertex < positions.size(); ++vertex)
    positions[vertex] = to_floats(harness_.position(vertex) - base_);
  held_velocity_ = Point{};
  torn_ = wearer_ != nullptr && is_torn(prepared_.surface, positions);
  for (auto& [vertex, target] : grabs_) target = target + (old_base - base_);
  pins_moved_ = false;
  start_from(positions);
  held_middle_ = held_middle();
}

void Cloth::start_from(std::span<const Vector> positions) {
  configure(1.0 / 60);
  solver_.start(seat_.slot, positions);
  changed_ = true;
  suffer(Upset::restarted);
  for (const auto& [vertex, target] : grabs_) regrip(vertex);
}

void Cloth::start_dressed() {
  std::vector<Vector> positions;
  for (const Point p : dress(def(), prepared_, harness_, wearer_->def(), seat_.stage.tasks()))
    positions.push_back(to_floats(p - base_));
  if (!positions.empty()) start_from(positions);
}

void Cloth::update(const BodyDef& changed) {
  const auto& to = std::get<ClothDef>(changed);
  if (wants_guide(to) && to.worn_by.empty() && harness_.fitting() == nullptr)
    harness_.fit(fittings_, to);
  def_ = changed;
  seat_.stage.revise(seat_);
  suffer(Upset::woken);
  planned_for_ = paced_for_ = 0;
  harness_.move_guide(true);
}

void Cloth::keep(Ledger& ledger) {
  ledger.clock(watch_.clock);
  ledger.reals(base_, pins_travelled_);
  for (std::optional<Point>* held : {&held_middle_, &held_velocity_}) {
    if (ledger.has(*held)) ledger.reals(**held);
  }
  seen_.keep(ledger);
  harness_.keep(ledger, fittings_, def());
  keep_grabs(ledger);
  keep_rows(ledger);
}

// By the rows of the simulated mesh, since another release may number the vertices differently.
void Cloth::keep_grabs(Ledger& ledger) {
  const std::span<const std::uint32_t> outputs = prepared_.surface.outputs;
  std::vector<std::pair<std::size_t, Point>> grabs;
  for (std::size_t row = 0; row < outputs.size() && !grabs_.empty(); ++row) {
    const auto grab = grabs_.find(vertex_in(row));
    if (grab != grabs_.end()) grabs.emplace_back(row, grab->second);
  }
  ledger.each(grabs, [&](auto& held) {
    ledger.at_most(held.first, outputs.size() - 1);
    ledger.reals(held.second);
    if (!ledger.restoring()) return;
    grabs_[vertex_in(held.first)] = held.second;
    regrip(vertex_in(held.first));
  });
}

void Cloth::keep_rows(Ledger& ledger) {
  std::vector<Vector> positions(ledger.restoring() ? prepared_.surface.vertex_count() : 0);
  std::vector<Vector> velocities(positions.size());
  ledger.table(
      prepared_.surface.outputs.size(), 6,
      [&](const Slice& slice, float* out) { solver_.read(seat_.slot, slice, out); },
      [&](std::size_t first, std::span<const float> rows) {
        for (; !rows.empty(); rows = rows.subspan(6), ++first) {
          positions[vertex_in(first)] = to_floats(Point{rows[0], rows[1], rows[2]} - base_);
          velocities[vertex_in(first)] = {rows[3], rows[4], rows[5]};
        }
      });
  if (!ledger.restoring()) return;
  torn_ = watch_.clock == 0 && is_torn(prepared_.surface, positions);
  configure(1.0 / 60);
  solver_.start(seat_.slot, positions);
  for (std::uint32_t vertex = 0; vertex < positions.size(); ++vertex)
    solver_.place(seat_.slot, vertex, positions[vertex], velocities[vertex]);
  pins_moved_ = true;
}

// The stage keeps the solver.
void Cloth::keep_exactly(backend::Archive& archive) {
  archive(pins_moved_, regripped_, torn_);
  archive.at_most(upset, Upset::restarted);
  for (const std::uint32_t vertex : regripped_)
    archive.require(vertex < prepared_.surface.vertex_count() && !is_pin(vertex));
  changed_ |= archive.restoring();
}

void Cloth::wear(const Collider* wearer) {
  const bool returns = std::exchange(wearer_, nullptr) == nullptr;
  if (wearer == nullptr) return;
  watch_.idle_for = 0;
  const Collider::Stamps& stamps = wearer->stamps();
  const bool dresses = stamps.dressing != seen_.dressing || !harness_.suits(*wearer);
  if (dresses) {
    harness_.fit(fittings_, def(), *wearer);
    seat_.stage.revise(seat_);
  }
  wearer_ = wearer;
  if (dresses || stamps.start != seen_.start) {
    harness_.take(wearer->now());
    start();
  } else if (stamps.jump != seen_.jump || returns) {
    jump(wearer->now());
  }
  seen_ = stamps;
}

void Cloth::jump(const Collider::Stance& stance) {
  const Affine old_frame = harness_.rigid_frame();
  if (harness_.take(stance)) carry(old_frame);
}

void Cloth::teleport() {
  const Affine old_frame = harness_.rigid_frame();
  if (move_pins()) carry(old_frame);
}

// Moves the whole cloth as the harness has moved.
void Cloth::carry(const Affine& old_frame) {
  const Affine motion = harness_.rigid_frame() * old_frame.inverse().value_or(Affine{});
  base_ = motion(base_);
  constants_.base = to_floats(base_);
  solver_.configure(seat_.slot, constants_);
  solver_.turn(seat_.slot, {to_floats(motion.x), to_floats(motion.y), to_floats(motion.z)});
  suffer(Upset::moved);
  harness_.move_guide(true);
  changed_ = true;
  pins_moved_ = true;
  for (auto& [vertex, target] : grabs_) {
    target = motion.along(target);
    regrip(vertex);
  }
  if (held_middle_) held_middle_ = motion.along(*held_middle_);
  if (held_velocity_) held_velocity_ = motion.along(*held_velocity_);
}

void Cloth::set_settling(double seconds) {
  settling_time_ = seconds;
  settled_ = 0;
  planned_for_ = watch_.idle_for = 0;
}

void Cloth::publish() {
  solver_.publish();
  if (std::exchange(changed_, false) && detail_table_) detail_table_->publish();
}

void Cloth::grab(std::size_t element, Float3 target) {
  const bool added = grabs_.insert_or_assign(vertex_of(element), to_point(target) - base_).second;
  if (added && prepared_.pins.empty()) held_middle_.reset();
  regrip(vertex_of(element));
}

void Cloth::release(std::size_t element) {
  if (grabs_.erase(vertex_of(element)) == 0) return;
  if (prepared_.pins.empty()) held_middle_.reset();
  regrip(vertex_of(element));
}

bool Cloth::begin_frame(double dt) {
  if (std::exchange(torn_, false) && wearer_ != nullptr && harness_.skin().size() > 1)
    start_dressed();
  changed_ = true;
  if (settling_time_ > 0) {
    settled_ += dt / settling_time_;
  } else {
    watch_.clock += dt;
    pins_travelled_ = pins_travelled_ + to_point(def().pin_velocity) * dt;
  }
  if (wearer_ != nullptr) {
    if (std::exchange(seen_.jump, wearer_->stamps().jump) != wearer_->stamps().jump)
      jump(wearer_->before());
    pins_moved_ |= harness_.take(wearer_->now());
  }
  pins_moved_ |= move_pins();
  if (wants_guide(def())) harness_.move_guide(false);
  const std::optional<Point> old_velocity = held_velocity_;
  configure(dt, find_kick(send_targets(), dt));
  const bool holds_still =
      held_velocity_ == old_velocity && (!held_middle_ || held_velocity_ == Point{});
  return holds_still && def().pin_velocity == Float3{} && wearer_ == nullptr && !detail_ &&
         settling_time_ == 0 && constants_.gust_speed == 0;
}

void Cloth::suffer(Upset more) {
  upset = std::max(upset, more);
  watch_.idle_for = 0;
}

void Cloth::write(std::size_t first, std::span<const float> rows) {
  torn_ = false;
  suffer(Upset::moved);
  const std::size_t count = rows.size() / 6;
  if (detail_) {
    const Affine frame = harness_.rigid_frame();
    for (std::uint32_t vertex = 0; vertex < prepared_.surface.vertex_count(); ++vertex) {
      const auto [element, way] = detail_->sources()[vertex];
      if (element >= first && element < first + count)
        put(vertex, &rows[6 * (element - first)], frame.along(way));
    }
    return;
  }
  // Of the rows that were welded into one vertex, the last counts.
  std::vector<bool> placed(prepared_.surface.vertex_count());
  for (std::size_t i = count; i-- > 0;) {
    const std::uint32_t vertex = vertex_of(first + i);
    if (placed[vertex]) continue;
    placed[vertex] = true;
    put(vertex, &rows[6 * i], {});
  }
}

void Cloth::put(std::uint32_t vertex, const float* row, Point shift) {
  solver_.place(seat_.slot, vertex, to_floats(Point{row[0], row[1], row[2]} + shift - base_),
                {row[3], row[4], row[5]});
  changed_ = true;
  // Where the held vertices come from is no longer known.
  if (is_pin(vertex) || grabs_.contains(vertex)) held_middle_.reset();
}

void Cloth::read(const Slice& slice, float* out) {
  if (detail_table_) {
    detail_table_->read(slice, out);
  } else {
    solver_.read(seat_.slot, slice, out);
  }
}

std::span<const DevicePart> Cloth::parts() const {
  return detail_table_ ? detail_table_->parts() : solver_.parts(seat_.slot);
}

ClothReport Cloth::report(double frame_time) const {
  const double dt = std::clamp(frame_time, shortest_substep, longest_cloth_frame);
  const ClothPlan plan = plan_frame(def(), prepared_, dt, seat_.stage.pace_of(*this, dt));
  Surroundings around{.center = harness_.dressed().origin,
                      .detail_gap = detail_ ? detail_->farthest() : 0,
                      .stranded = harness_.is_stranded()};
  for (const ColliderSimulation* collider : seat_.stage.colliders())
    around.colliders.push_back(static_cast<const Collider*>(collider));
  if (wearer_ != nullptr && harness_.fitting()->body) {
    around.wearer = wearer_;
    around.wearer_gap = harness_.fitting()->gap * wearer_->def().scale;
  }
  return {prepared_.surface.repairs, static_cast<int>(plan.constants.substeps), plan.stretch,
          plan.bend, cloth_warnings(def(), prepared_.surface, around)};
}

Pace Cloth::own_pace(double dt) const {
  if (std::exchange(paced_for_, dt) != dt) {
    const physics::ClothStep<float> alone = plan_frame(def(), prepared_, dt).constants;
    own_pace_ = {alone.substeps, alone.round};
  }
  return own_pace_;
}

std::shared_ptr<const prepare::Guide> Cloth::guide() const {
  return wants_guide(def()) && harness_.fitting() != nullptr ? harness_.fitting()->guide : nullptr;
}

std::uint32_t Cloth::vertex_of(std::size_t element) const {
  return vertex_in(detail_ ? detail_->coarse_row(element) : element);
}

bool Cloth::is_pin(std::uint32_t vertex) const {
  return std::ranges::binary_search(prepared_.pins, vertex);
}

// From base_. A pin that was grabbed returns to its place when it is released.
Point Cloth::target_of(std::uint32_t vertex) const {
  const auto grab = grabs_.find(vertex);
  return grab != grabs_.end() ? grab->second : harness_.position(vertex) - base_;
}

bool Cloth::move_pins() {
  return harness_.move_pins(def().pin_rotation, to_point(def().pin_offset) + pins_travelled_);
}

void Cloth::regrip(std::uint32_t vertex) {
  watch_.idle_for = 0;
  if (is_pin(vertex)) {
    pins_moved_ = true;
    return;
  }
  // A host may grab many times between steps, even while paused.
  if (regripped_.size() > 2 * std::size_t{prepared_.surface.vertex_count()}) drop_repeats();
  regripped_.push_back(vertex);
}

void Cloth::drop_repeats() {
  std::ranges::sort(regripped_);
  regripped_.erase(std::ranges::unique(regripped_).begin(), regripped_.end());
}

// Gives where the held vertices' mean will be.
std::optional<Point> Cloth::send_targets() {
  if (pins_moved_ || !regripped_.empty()) suffer(Upset::woken);
  drop_repeats();
  for (const std::uint32_t vertex : regripped_) {
    solver_.hold(seat_.slot, vertex, grabs_.contains(vertex) ? 0 : prepared_.start_weight(vertex),
                 to_floats(target_of(vertex)));
  }
  regripped_.clear();
  if (prepared_.pins.empty()) return held_middle();
  if (!std::exchange(pins_moved_, false) && held_middle_) return held_middle_;
  Point sum{};
  for (const std::uint32_t pin : prepared_.pins) {
    const Point target = target_of(pin);
    solver_.hold(seat_.slot, pin, 0, to_floats(target));
    sum = sum + target;
  }
  return sum * (1 / static_cast<double>(prepared_.pins.size()));
}

// Of the pins where skinning puts them or, without pins, of the grabs.
std::optional<Point> Cloth::held_middle() const {
  const std::size_t count = prepared_.pins.empty() ? grabs_.size() : prepared_.pins.size();
  if (count == 0) return std::nullopt;
  Point sum{};
  for (const std::uint32_t pin : prepared_.pins) sum = sum + (harness_.position(pin) - base_);
  if (prepared_.pins.empty()) {
    for (const auto& [vertex, target] : grabs_) sum = sum + target;
  }
  return sum * (1 / static_cast<double>(count));
}

// The part of the held vertices' change of velocity that the cloth is not to feel.
Point Cloth::find_kick(std::optional<Point> middle, double dt) {
  const std::optional<Point> last = std::exchange(held_middle_, middle);
  const std::optional<Point> old_velocity = std::exchange(held_velocity_, std::nullopt);
  if (!last || !middle) return {};
  held_velocity_ = (*middle - *last) * (1 / dt);
  if (!old_velocity) return {};
  const Point change = *held_velocity_ - *old_velocity;
  const double felt = felt_jerk + felt_acceleration * dt;
  return change * (1 - felt * felt / std::max(prepare::dot(change, change), felt * felt));
}

void Cloth::configure(double dt, Point kick) {
  if (planned_for_ != dt || planned_pace_ != place.pace) {
    planned_for_ = dt;
    planned_pace_ = place.pace;
    constants_ = plan_frame(def(), prepared_, dt, place.pace).constants;
  }
  if (settling_time_ > 0) {
    const auto share = static_cast<float>(-std::expm1(-settling_damping(settled_) * dt));
    constants_.damping = std::max(constants_.damping, share);
  }
  constants_.base = to_floats(base_);
  constants_.stage = static_cast<float>(place.stage);
  constants_.member = place.member;
  constants_.kick = to_floats(kick);
  const Point down = prepare::normalize(to_point(def().gravity));
  const double fall = prepare::dot(held_velocity_.value_or(Point{}), down);
  constants_.wind = to_floats(to_point(def().wind) + down * std::max(fall - felt_fall, 0.0));
  constants_.held = prepared_.pins.empty() && grabs_.empty() ? 0 : 1;
  // Without gusts nothing changes, or is uploaded.
  if (constants_.gust_speed > 0) constants_.gust_turns = gust_turns_at(watch_.clock);
  solver_.configure(seat_.slot, constants_);
}

}  // namespace billow::world
