#include "world/cloth_stage.hpp"
#include "world/placement.hpp"

namespace billow {
namespace world {
namespace {

using prepare::to_floats;

struct Pose {
  Point center;
  Rotation rotation;
};

// Turns `frame` the shortest way, until its y axis is the shape's own. An axis that moves thus
// gives the shape no twist, which friction would pass on to cloth.
Rotation aligned(const Rotation& frame, const ColliderDef& def) {
  if (def.shape != Shape::plane && def.shape != Shape::capsule) return {};
  const Point axis =
      def.shape == Shape::plane ? to_point(def.normal) : to_point(def.to) - to_point(def.from);
  return Rotation::about((frame * Rotation::from_y_to(frame.inverse()(axis))).turn());
}

Pose pose_of(const ColliderDef& def, const Rotation& frame) {
  const Placement place(def);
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

class Collider final : public ColliderSimulation {
 public:
  Collider(ClothStage& stage, const ColliderDef& def) : ColliderSimulation(def), stage_(stage) {
    reset();
    stage.join(*this);
  }
  Collider(const Collider&) = delete;
  Collider& operator=(const Collider&) = delete;
  ~Collider() override { stage_.leave(*this); }

  void reset() override {
    travelled_ = {};
    frame_ = aligned({}, def());
    now_ = destination();
  }

  void update(const BodyDef& changed) override {
    const bool same_shape = std::get<ColliderDef>(changed).shape == def().shape;
    def_ = changed;
    frame_ = aligned(frame_, def());
    if (!same_shape) now_ = destination();
  }

  physics::Collider<float> advance(double dt) override {
    const Solid from = solid();
    travelled_.center = travelled_.center + to_point(def().velocity) * dt;
    // Through turn() and back, so that rounding cannot build up into a scale.
    travelled_.rotation = Rotation::about(
        (Rotation::about(to_point(def().spin) * (degree * dt)) * travelled_.rotation).turn());
    const Pose next = destination();
    const Point turn = (next.rotation * now_.rotation.inverse()).turn();
    const Point velocity = (next.center - now_.center) * (1 / dt);
    now_ = next;
    const double angle = prepare::length(turn);
    const bool turns = angle > 1e-12;
    return {.center = to_floats(to_point(from.center)),
            .shape = from.shape == Shape::plane ? physics::plane_shape
                     : from.shape == Shape::box ? physics::box_shape
                                                : physics::capsule_shape,
            .x_axis = to_floats(to_point(from.axes[0])),
            .radius = from.radius,
            .y_axis = to_floats(to_point(from.axes[1])),
            .root_friction = std::sqrt(def().friction),
            .half_size = to_floats(to_point(from.half_size)),
            .spin_rate = turns ? static_cast<float>(angle / dt) : 0,
            .velocity = to_floats(velocity),
            .spin_axis = to_floats(turn * (turns ? 1 / angle : 0))};
  }

  [[nodiscard]] Solid solid() const override { return solid_at(def(), now_); }

 private:
  [[nodiscard]] const ColliderDef& def() const { return std::get<ColliderDef>(def_); }

  [[nodiscard]] Pose destination() const {
    const Pose defined = pose_of(def(), frame_);
    return {defined.center + travelled_.center, travelled_.rotation * defined.rotation};
  }

  ClothStage& stage_;
  Pose travelled_{};  // by `velocity` and `spin`
  Rotation frame_;    // of the shape, before `rotate`
  Pose now_{};
};

}  // namespace

std::unique_ptr<Simulation> simulate(ClothStage& stage, const ColliderDef& def) {
  return std::make_unique<Collider>(stage, def);
}

}  // namespace world

Solid solid_of(const ColliderDef& def) {
  return world::solid_at(def, world::pose_of(def, world::aligned({}, def)));
}

}  // namespace billow
