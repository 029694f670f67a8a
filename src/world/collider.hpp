// A collider's motion, and what a cloth needs to know to be worn by it.
#pragma once

#include <optional>

#include "world/animator.hpp"
#include "world/cloth_stage.hpp"

namespace billow::world {

// As in physics::Collider::shape.
inline float shape_number(Shape shape) {
  return shape == Shape::plane ? physics::plane_shape
         : shape == Shape::box ? physics::box_shape
                               : physics::capsule_shape;
}

class Collider final : public ColliderSimulation {
 public:
  // Skin matrices, and then a placement. They are kept apart for precision far from the origin. A
  // shape or a mesh without a rig has one matrix, which does nothing.
  struct Stance {
    Affine place;
    std::span<const Matrix> skin;
  };

  // Each changes, to a number that no collider has had, when what is worn must be put on again,
  // start again, or jump along.
  struct Stamps {
    void keep(Ledger& ledger);

    std::uint64_t dressing = 0, start = 0, jump = 0;
    bool operator==(const Stamps&) const = default;
  };

  Collider(ClothStage& stage, const ColliderDef& def);
  Collider(const Collider&) = delete;
  Collider& operator=(const Collider&) = delete;
  ~Collider() override { stage_.leave(*this); }

  void reset() override;
  void update(const BodyDef& changed) override;
  void keep(Ledger& ledger) override;
  physics::Collider<float> advance(double dt) override;
  [[nodiscard]] Solid solid() const override;
  [[nodiscard]] SkinMotion skin_motion() const override { return {skin_from_, skin_to_}; }

  void pose(std::span<const Matrix> matrices);
  void teleport();
  // Stops the clocks. If they have not run yet, a rig comes from its bind pose over `dressing` s.
  void begin_settling(double dressing);
  void end_settling() { settling_ = false; }

  [[nodiscard]] const ColliderDef& def() const { return std::get<ColliderDef>(def_); }
  // What advance() last gave.
  [[nodiscard]] const physics::Collider<float>& motion() const { return motion_; }
  // At the start and the end of the last frame.
  [[nodiscard]] Stance before() const;
  [[nodiscard]] Stance now() const;
  // Where it was made, which is where cloth is put on it.
  [[nodiscard]] const Affine& dressing_place() const { return dressing_place_; }
  [[nodiscard]] const Solid& dressing_solid() const { return dressing_solid_; }
  [[nodiscard]] const Stamps& stamps() const { return stamps_; }

  struct Pose {
    Point center{};
    Rotation rotation;
  };

 private:
  [[nodiscard]] Point middle() const;
  [[nodiscard]] Pose destination() const;
  void put_in_world(const Stance& stance, std::span<Matrix> out) const;
  void move_to(const Pose& pose);
  void mark_dressing_place();
  void stand();

  ClothStage& stage_;
  std::optional<Animator> animator_;  // of a mesh
  Pose travelled_;                    // by `velocity` and `spin`
  Rotation frame_;                    // of the shape, before `rotate`
  Pose now_;
  physics::Collider<float> motion_{};
  Affine place_before_, place_now_, dressing_place_;
  Solid dressing_solid_;
  std::vector<Matrix> skin_from_, skin_to_;
  Stamps stamps_;
  bool begun_ = false;
  bool settling_ = false;
};

}  // namespace billow::world
