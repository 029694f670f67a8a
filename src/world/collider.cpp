#include "world/collider.hpp"

#include <atomic>

#include "world/ledger.hpp"
#include "world/values.hpp"

namespace billow {
namespace world {
namespace {

using prepare::to_floats;
using Pose = Collider::Pose;

std::atomic<std::uint64_t> last_stamp = 0;

// Turns `frame` the shortest way, until its y axis is the shape's own. An axis that moves thus
// gives the shape no twist, which friction would pass on to cloth.
Rotation aligned(const Rotation& frame, const ColliderDef& def) {
  if (def.shape != Shape::plane && def.shape != Shape::capsule) return {};
  const Point axis =
      def.shape == Shape::plane ? to_point(def.normal) : to_point(def.to) - to_point(def.from);
  return Rotation::about((frame * Rotation::from_y_to(frame.inverse()(axis))).turn());
}

// `middle` is a mesh's, in its own units.
Pose pose_of(const ColliderDef& def, const Rotation& frame, Point middle = {}) {
  const Placement place(def);
  if (def.shape == Shape::mesh) return {place(middle), place.rotation};
  const Point center = def.shape == Shape::capsule
                           ? (to_point(def.from) + to_point(def.to)) * 0.5
                           : to_point(def.shape == Shape::plane ? def.point : def.center);
  return {place(center), place.rotation * frame};
}

Solid solid_at(const ColliderDef& def, const Pose& pose) {
  Solid solid{.shape = def.shape,
              .center = to_float3(pose.center),
              .axes = {to_float3(pose.rotation({1, 0, 0})), to_float3(pose.rotation({0, 1, 0})),
                       to_float3(pose.rotation({0, 0, 1}))}};
  const double half = def.scale / 2.0;
  if (def.shape == Shape::box) solid.half_size = to_float3(to_point(def.size) * half);
  if (def.shape == Shape::capsule) {
    solid.half_size[1] =
        static_cast<float>(prepare::length(to_point(def.to) - to_point(def.from)) * half);
  }
  if (def.shape == Shape::sphere || def.shape == Shape::capsule)
    solid.radius = def.radius * def.scale;
  return solid;
}

// Of a mesh whose bounds are `box` before it is placed.
Solid solid_around(const ColliderDef& def, const Box& box, const Affine& place) {
  Solid solid = solid_at(def, {place(box.middle()), place.rotation()});
  solid.half_size = to_float3((box.high - box.low) * (def.scale / 2.0));
  return solid;
}

void check_scale(const Skeleton& skeleton, float scale) {
  if (skeleton.bounds().reach() * scale <= max_magnitude) return;
  reject("scale",
         "takes the mesh more than " + format_number(max_magnitude) + " m from its origin");
}

}  // namespace

Collider::Collider(ClothStage& stage, const ColliderDef& def)
    : ColliderSimulation(def), stage_(stage) {
  if (def.shape == Shape::mesh) check_scale(animator_.emplace(def).skeleton(), def.scale);
  skin_to_.resize(now().skin.size());
  reset();
  mark_dressing_place();
  stage.join(*this);
}

void Collider::reset() {
  travelled_ = {};
  frame_ = aligned({}, def());
  if (animator_) animator_->reset(def());
  begun_ = false;
  stamps_.start = ++last_stamp;
  stand();
}

void Collider::update(const BodyDef& changed) {
  const auto& to = std::get<ColliderDef>(changed);
  if (animator_) check_scale(animator_->skeleton(), to.scale);
  const bool same_shape = to.shape == def().shape;
  const bool same_scale = to.scale == def().scale;
  const bool same_clip = to.clip == def().clip && to.clip_start == def().clip_start;
  def_ = changed;
  frame_ = aligned(frame_, def());
  // Cloth cannot change its size along with a mesh, so it is put on again.
  if (!same_shape || (animator_ && !same_scale)) {
    mark_dressing_place();
    stand();
  }
  if (!animator_ || same_clip) return;
  animator_->change_clip(def());
  if (begun_) return;
  stamps_.start = ++last_stamp;
  teleport();
}

void Collider::Stamps::keep(Ledger& ledger) {
  for (std::uint64_t* stamp : {&dressing, &start, &jump})
    ledger.stamp(*stamp, [] { return ++last_stamp; });
}

void Collider::keep(Ledger& ledger) {
  ledger(begun_);
  stamps_.keep(ledger);
  ledger.reals(travelled_, frame_, now_, place_before_, place_now_, dressing_place_);
  Solid& dressed = dressing_solid_;
  ledger(dressed.center, dressed.axes, dressed.half_size, dressed.radius);
  ledger.sized(skin_from_, skin_to_);
  if (animator_) animator_->keep(ledger);
}

void Collider::pose(std::span<const Matrix> matrices) {
  if (!animator_ || !def().mesh->rig) reject("body", "must be a mesh collider with a rig");
  if (matrices.size() != skin_to_.size()) {
    reject("matrices", "must be " + std::to_string(skin_to_.size()) + ", one for each joint, not " +
                           std::to_string(matrices.size()));
  }
  for (const Matrix& matrix : matrices) check_rows("matrices", matrix, 4);
  const bool first = !begun_ && !animator_->posed_by_host();
  animator_->pose(matrices);
  if (!first) return;
  stamps_.start = ++last_stamp;
  teleport();
}

void Collider::teleport() {
  if (animator_) animator_->jump();
  stamps_.jump = ++last_stamp;
  stand();
}

void Collider::begin_settling(double dressing) {
  settling_ = true;
  if (begun_ || !animator_) return;
  teleport();
  if (!animator_->undress(dressing)) return;
  stamps_.start = ++last_stamp;
  stand();
}

physics::Collider<float> Collider::advance(double dt) {
  const double clocked = settling_ ? 0 : dt;
  const Solid from = solid_at(def(), now_);
  begun_ = true;
  travelled_.center = travelled_.center + to_point(def().velocity) * clocked;
  // Through turn() and back, so that rounding cannot build up into a scale.
  travelled_.rotation = Rotation::about(
      (Rotation::about(to_point(def().spin) * (degree * clocked)) * travelled_.rotation).turn());
  const Pose next = destination();
  const Point turn = (next.rotation * now_.rotation.inverse()).turn();
  const Point velocity = (next.center - now_.center) * (1 / dt);
  move_to(next);
  skin_from_.swap(skin_to_);
  if (animator_ && animator_->advance(dt, clocked * def().clip_speed, def().loop)) {
    stamps_.jump = ++last_stamp;
    put_in_world(before(), skin_from_);
  }
  put_in_world(now(), skin_to_);
  const double angle = prepare::length(turn);
  const bool turns = angle > 1e-12;
  motion_ = {.center = to_floats(to_point(from.center)),
             .shape = shape_number(from.shape),
             .x_axis = to_floats(to_point(from.axes[0])),
             .radius = from.radius,
             .y_axis = to_floats(to_point(from.axes[1])),
             .root_friction = std::sqrt(def().friction),
             .half_size = to_floats(to_point(from.half_size)),
             .spin_rate = turns ? static_cast<float>(angle / dt) : 0,
             .velocity = to_floats(velocity),
             .spin_axis = to_floats(turn * (turns ? 1 / angle : 0))};
  return motion_;
}

Solid Collider::solid() const {
  if (!animator_) return solid_at(def(), now_);
  return solid_around(def(), animator_->skeleton().bounds(animator_->now()), place_now_);
}

Collider::Stance Collider::before() const {
  return {place_before_, animator_ ? animator_->before() : std::span(&identity_matrix, 1)};
}

Collider::Stance Collider::now() const {
  return {place_now_, animator_ ? animator_->now() : std::span(&identity_matrix, 1)};
}

Point Collider::middle() const {
  return animator_ ? animator_->skeleton().bounds().middle() : Point{};
}

Pose Collider::destination() const {
  const Pose defined = pose_of(def(), frame_, middle());
  return {defined.center + travelled_.center, travelled_.rotation * defined.rotation};
}

// A pose that would take the mesh out of float32's reach gives way to the bind pose.
void Collider::put_in_world(const Stance& stance, std::span<Matrix> out) const {
  const Matrix place = stance.place.matrix();
  for (std::size_t i = 0; i < out.size(); ++i) out[i] = product(place, stance.skin[i]);
  if (!animator_) return;
  const Skeleton& skeleton = animator_->skeleton();
  if (!surely_near(skeleton.bounds().reach(), stance.skin, stance.place) &&
      skeleton.bounds(out).reach() > max_magnitude)
    std::ranges::fill(out, place);
}

void Collider::move_to(const Pose& pose) {
  now_ = pose;
  place_before_ = place_now_;
  place_now_ = Affine::of(pose.rotation,
                          pose.center - pose.rotation(middle() * double{def().scale}), def().scale);
}

void Collider::mark_dressing_place() {
  stamps_.dressing = ++last_stamp;
  const Pose pose = pose_of(def(), frame_);
  dressing_place_ = Affine::of(pose.rotation, pose.center, def().scale);
  dressing_solid_ = animator_ ? solid_around(def(), animator_->skeleton().bounds(), dressing_place_)
                              : solid_at(def(), pose);
}

// Is where it should be, without having swept there.
void Collider::stand() {
  move_to(destination());
  place_before_ = place_now_;
  put_in_world(now(), skin_to_);
  skin_from_ = skin_to_;
}

}  // namespace world

Solid solid_of(const ColliderDef& def) {
  if (def.shape != Shape::mesh)
    return world::solid_at(def, world::pose_of(def, world::aligned({}, def)));
  validate(def);
  const world::Animator animator(def);
  return world::solid_around(def, animator.skeleton().bounds(animator.now()),
                             world::Affine::of(world::Placement(def)));
}

}  // namespace billow
