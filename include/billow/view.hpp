// What viewers share: the camera, picking and dragging, and the frame clock.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <span>

#include "billow/bodies.hpp"

namespace billow {

struct Bounds {
  Float3 low{};
  Float3 high{};
};

Bounds merge(const Bounds& a, const Bounds& b);

// Where a lattice starts, with room for it to sag and the floor if that is near.
Bounds lattice_bounds(const LatticeDef& def);

struct Ray {
  Float3 origin{};
  Float3 direction{};  // of length 1
};

// Column after column, as WGSL and GLSL store it.
using Matrix4 = std::array<float, 16>;

// A camera that circles a target, with y up. A `pixel` counts from the top left corner of a picture
// of `size`, in any unit that the two share.
struct OrbitCamera {
  Float3 target{};
  float distance = 10;
  float yaw = 0.5F;            // rad about y; at zero the camera looks along -z
  float pitch = 0.2F;          // rad above the target
  float field_of_view = 0.6F;  // rad, from top to bottom
  float shift = 0;  // of the target to the right, as a share of the width, to clear a panel

  // Keeps the direction, and moves so that `bounds` just fit a picture of `size`.
  void frame(const Bounds& bounds, Float2 size);
  // The scene follows a pointer that has moved by `pixels`.
  void orbit(Float2 pixels, Float2 size);
  void pan(Float2 pixels, Float2 size);
  // Positive notches of a wheel move closer.
  void zoom(float notches);

  [[nodiscard]] Float3 eye() const;
  [[nodiscard]] Float3 forward() const;
  [[nodiscard]] Float3 right() const;
  [[nodiscard]] Float3 up() const;

  // World to clip space. Depth is reversed, for precision at any scale: it is 1 at a hundredth of
  // `distance` and falls to 0 at infinity, so clear it to 0 and keep the greater. WebGL takes the
  // same matrix.
  [[nodiscard]] Matrix4 view_projection(Float2 size) const;
  [[nodiscard]] Ray ray(Float2 pixel, Float2 size) const;
  // None for a point behind the camera.
  [[nodiscard]] std::optional<Float2> project(Float3 point, Float2 size) const;

  // The node drawn nearest to `pixel`, if one is within `reach` pixels. Of nodes that overlap there
  // it is the one in front. `positions` holds x, y, z of each node.
  [[nodiscard]] std::optional<std::size_t> pick(std::span<const float> positions, Float2 pixel,
                                                Float2 size, float reach) const;
  // Where a drag to `pixel` puts a node that was picked at `anchor`: in the plane through `anchor`
  // that faces the camera.
  [[nodiscard]] Float3 drag(Float3 anchor, Float2 pixel, Float2 size) const;

  bool operator==(const OrbitCamera&) const = default;
};

// Turns a display's frames into steps of one length. The lattice's stiffness and damping act once a
// substep, so steps that followed the display would make it another material on each.
class FrameClock {
 public:
  explicit FrameClock(double fps = 60) : step_(1 / fps), owed_(step_) {}

  // How many steps to take, `elapsed` seconds after the last call. Time beyond 0.1 s is dropped. So
  // is time that a solver which takes `step_cost` seconds a step could never make up.
  int advance(double elapsed, double step_cost = 0);

  // The seconds to give World::step.
  [[nodiscard]] double step() const { return step_; }
  // How far the world is ahead of the display, in seconds. Draw each element at
  // position - velocity * lead, and motion is smooth at any display rate.
  [[nodiscard]] double lead() const { return step_ - owed_; }

 private:
  double step_;
  double owed_;  // s that have passed and are not yet stepped
};

}  // namespace billow
