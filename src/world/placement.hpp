// Rigid motions in double precision, for what the host places: meshes, pins and colliders.
#pragma once

#include <cmath>
#include <numbers>
#include <span>

#include "billow/bodies.hpp"
#include "prepare/scalar.hpp"

namespace billow::world {

using prepare::Point;

inline constexpr double degree = std::numbers::pi / 180;  // rad

inline Point to_point(const Float3& v) {
  return {v[0], v[1], v[2]};
}

inline Point point_of(physics::Vec3<float> v) {
  return {v.x, v.y, v.z};
}

// Of a list of x, y, z.
inline Point point_at(std::span<const float> values, std::size_t index) {
  return {values[3 * index], values[3 * index + 1], values[3 * index + 2]};
}

inline Float3 to_float3(Point p) {
  return {static_cast<float>(p.x), static_cast<float>(p.y), static_cast<float>(p.z)};
}

// A unit quaternion.
struct Rotation {
  // By the length of `turn` in radians, about its direction.
  static Rotation about(Point turn) {
    const double angle = prepare::length(turn);
    if (angle == 0) return {};
    return {turn * (std::sin(angle / 2) / angle), std::cos(angle / 2)};
  }

  // About x, then y, then z.
  static Rotation from_degrees(const Float3& angles) {
    return about({0, 0, angles[2] * degree}) * about({0, angles[1] * degree, 0}) *
           about({angles[0] * degree, 0, 0});
  }

  // The shortest that takes the y axis along `direction`.
  static Rotation from_y_to(Point direction) {
    const double across = std::hypot(direction.x, direction.z);
    const Point axis =
        across > 0 ? Point{direction.z / across, 0, -direction.x / across} : Point{1, 0, 0};
    return about(axis * std::atan2(across, direction.y));
  }

  // `b` first.
  friend Rotation operator*(const Rotation& a, const Rotation& b) {
    return {b.vector * a.scalar + a.vector * b.scalar + prepare::cross(a.vector, b.vector),
            a.scalar * b.scalar - prepare::dot(a.vector, b.vector)};
  }

  Point operator()(Point p) const {
    const Point twice = prepare::cross(vector, p) * 2.0;
    return p + twice * scalar + prepare::cross(vector, twice);
  }

  [[nodiscard]] Rotation inverse() const { return {vector * -1.0, scalar}; }

  // The inverse of about(), the shorter way round.
  [[nodiscard]] Point turn() const {
    const double sine = prepare::length(vector);
    if (sine == 0) return {};
    return vector * (std::copysign(2.0, scalar) * std::atan2(sine, std::abs(scalar)) / sine);
  }

  Point vector{};
  double scalar = 1;
};

// The keys `scale`, `rotate` and `translate` of a definition.
struct Placement {
  template <class Def>
  explicit Placement(const Def& def)
      : scale(def.scale),
        rotation(Rotation::from_degrees(def.rotate)),
        translation(to_point(def.translate)) {}

  Point operator()(Point p) const { return rotation(p * scale) + translation; }

  double scale;
  Rotation rotation;
  Point translation;
};

}  // namespace billow::world
