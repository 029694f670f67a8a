#include "billow/view.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

namespace billow {
namespace {

constexpr float nearest_depth = 0.01F;  // of the camera's distance
constexpr float steepest_pitch = 1.55F;
constexpr float framed_share = 0.92F;    // of the picture
constexpr double longest_frame = 0.1;    // s
constexpr double busy_frame = 1.0 / 60;  // s of stepping in a frame, for a solver that is behind

Float3 along(Float3 from, Float3 direction, float length) {
  return {from[0] + direction[0] * length, from[1] + direction[1] * length,
          from[2] + direction[2] * length};
}

float dot(Float3 a, Float3 b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

// The camera's axes, worked out once for many points.
struct Lens {
  Lens(const OrbitCamera& camera, Float2 size)
      : eye(camera.eye()),
        right(camera.right()),
        up(camera.up()),
        forward(camera.forward()),
        centre{size[0] * (0.5F + camera.shift), size[1] / 2},
        focal(centre[1] / std::tan(camera.field_of_view / 2)) {}

  // The pixel and the depth.
  [[nodiscard]] Float3 see(Float3 point) const {
    const Float3 offset = along(point, eye, -1);
    const float depth = dot(offset, forward);
    return {centre[0] + focal * dot(offset, right) / depth,
            centre[1] - focal * dot(offset, up) / depth, depth};
  }

  // From the eye to the pixel's point at depth 1.
  [[nodiscard]] Float3 towards(Float2 pixel) const {
    return along(along(forward, right, (pixel[0] - centre[0]) / focal), up,
                 (centre[1] - pixel[1]) / focal);
  }

  Float3 eye, right, up, forward;
  Float2 centre;
  float focal;  // px
};

}  // namespace

void OrbitCamera::frame(const Bounds& bounds, Float2 size) {
  const Float3 half = along({}, along(bounds.high, bounds.low, -1), 0.5F);
  target = along(bounds.low, half, 1);
  const float slope = std::tan(field_of_view / 2) * framed_share;
  const float width = size[0] * (1 - 2 * std::abs(shift));
  distance = 1e-6F;
  for (int corner = 0; corner < 8; ++corner) {
    Float3 offset = half;
    for (int axis = 0; axis < 3; ++axis) offset[axis] *= (corner >> axis & 1) != 0 ? 1 : -1;
    const float across =
        std::max(std::abs(dot(offset, right())) * size[1] / width, std::abs(dot(offset, up())));
    distance = std::max(distance, across / slope - dot(offset, forward()));
  }
}

void OrbitCamera::orbit(Float2 pixels, Float2 size) {
  const float turn = std::numbers::pi_v<float> / size[1];
  yaw -= pixels[0] * turn;
  pitch = std::clamp(pitch + pixels[1] * turn, -steepest_pitch, steepest_pitch);
}

void OrbitCamera::pan(Float2 pixels, Float2 size) {
  const float scale = distance / Lens(*this, size).focal;
  target = along(along(target, right(), -pixels[0] * scale), up(), pixels[1] * scale);
}

void OrbitCamera::zoom(float notches) {
  distance = std::clamp(distance * std::pow(0.9F, notches), 1e-6F, 1e9F);
}

Float3 OrbitCamera::eye() const {
  return along(target, forward(), -distance);
}

Float3 OrbitCamera::forward() const {
  return {-std::sin(yaw) * std::cos(pitch), -std::sin(pitch), -std::cos(yaw) * std::cos(pitch)};
}

Float3 OrbitCamera::right() const {
  return {std::cos(yaw), 0, -std::sin(yaw)};
}

Float3 OrbitCamera::up() const {
  return {-std::sin(yaw) * std::sin(pitch), std::cos(pitch), -std::cos(yaw) * std::sin(pitch)};
}

Matrix4 OrbitCamera::view_projection(Float2 size) const {
  const Lens lens(*this, size);
  Matrix4 matrix{};
  const auto set_row = [&](int row, Float3 axis, float scale) {
    for (int column = 0; column < 3; ++column) matrix[4 * column + row] = axis[column] * scale;
    matrix[12 + row] = -dot(axis, lens.eye) * scale;
  };
  set_row(0, along(lens.right, lens.forward, shift * size[0] / lens.focal),
          2 * lens.focal / size[0]);
  set_row(1, lens.up, lens.focal / lens.centre[1]);
  matrix[14] = distance * nearest_depth;
  set_row(3, lens.forward, 1);
  return matrix;
}

Ray OrbitCamera::ray(Float2 pixel, Float2 size) const {
  const Float3 towards = Lens(*this, size).towards(pixel);
  return {eye(), along({}, towards, 1 / std::sqrt(dot(towards, towards)))};
}

std::optional<Float2> OrbitCamera::project(Float3 point, Float2 size) const {
  const Float3 seen = Lens(*this, size).see(point);
  if (seen[2] <= 0) return std::nullopt;
  return Float2{seen[0], seen[1]};
}

std::optional<std::size_t> OrbitCamera::pick(std::span<const float> positions, Float2 pixel,
                                             Float2 size, float reach) const {
  const Lens lens(*this, size);
  std::optional<std::size_t> best;
  float best_score = std::numeric_limits<float>::infinity();
  for (std::size_t node = 0; node < positions.size() / 3; ++node) {
    const Float3 seen =
        lens.see({positions[3 * node], positions[3 * node + 1], positions[3 * node + 2]});
    const Float3 miss{seen[0] - pixel[0], seen[1] - pixel[1], 0};
    if (seen[2] <= distance * nearest_depth || dot(miss, miss) > reach * reach) continue;
    // Depth counts too, in pixels, but little enough that it only tells layers apart.
    const float score = std::sqrt(dot(miss, miss)) + 0.05F * lens.focal * std::log(seen[2]);
    if (score < best_score) {
      best_score = score;
      best = node;
    }
  }
  return best;
}

Float3 OrbitCamera::drag(Float3 anchor, Float2 pixel, Float2 size) const {
  const Lens lens(*this, size);
  return along(lens.eye, lens.towards(pixel), lens.see(anchor)[2]);
}

int FrameClock::advance(double elapsed, double step_cost) {
  if (!(elapsed > 0)) return 0;
  const double longest = step_cost < step_ ? longest_frame : step_ * busy_frame / step_cost;
  elapsed = std::min(elapsed, std::max(longest, step_));
  owed_ += elapsed;
  // The count that suits this display is kept while it is nearly right. Otherwise jitter would give
  // a 60 Hz display runs of no step and two steps.
  double steps = std::round(elapsed / step_);
  const double left = owed_ / step_ - steps;
  if (left < -0.25 || left > 1.25) steps = std::max(std::floor(owed_ / step_), 0.0);
  owed_ -= steps * step_;
  return static_cast<int>(steps);
}

}  // namespace billow
