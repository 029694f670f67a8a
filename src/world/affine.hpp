// Affine maps in double precision, for skins on the host.
#pragma once

#include <optional>
#include <span>

#include "billow/character.hpp"
#include "prepare/box.hpp"
#include "world/placement.hpp"

namespace billow::world {

using prepare::Box;

struct Affine {
  static Affine of(const Matrix& m) {
    return {{m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}, {m[12], m[13], m[14]}};
  }

  static Affine of(const Rotation& turn, Point origin = {}, double scale = 1) {
    return {turn({scale, 0, 0}), turn({0, scale, 0}), turn({0, 0, scale}), origin};
  }

  static Affine of(const Placement& place) {
    return of(place.rotation, place.translation, place.scale);
  }

  // Turns about `from`, and takes it to `to`.
  static Affine carrying(Point from, Point to, const Rotation& turn = {}) {
    return of(turn, to - turn(from));
  }

  [[nodiscard]] Point along(Point v) const { return x * v.x + y * v.y + z * v.z; }
  Point operator()(Point p) const { return along(p) + origin; }

  // `b` first.
  friend Affine operator*(const Affine& a, const Affine& b) {
    return {a.along(b.x), a.along(b.y), a.along(b.z), a(b.origin)};
  }

  // None where space is flattened, as by a joint that hides its part with a scale of 0.
  [[nodiscard]] std::optional<Affine> inverse() const {
    const double volume = prepare::dot(x, prepare::cross(y, z));
    if (!(std::abs(volume) > 1e-30)) return std::nullopt;
    const Point a = prepare::cross(y, z) * (1 / volume);
    const Point b = prepare::cross(z, x) * (1 / volume);
    const Point c = prepare::cross(x, y) * (1 / volume);
    Affine back{{a.x, b.x, c.x}, {a.y, b.y, c.y}, {a.z, b.z, c.z}, {}};
    back.origin = back.along(origin) * -1.0;
    return back;
  }

  // Exact unless there is shear or a mirror, and always a rotation.
  [[nodiscard]] Rotation rotation() const {
    const Point a = prepare::normalize(x);
    const Point b = prepare::normalize(y);
    const Point c = prepare::normalize(z);
    // Each row is the quaternion times one of its own members. The longest is the most exact.
    const std::array<Rotation, 4> rows{{{{b.z - c.y, c.x - a.z, a.y - b.x}, 1 + a.x + b.y + c.z},
                                        {{1 + a.x - b.y - c.z, a.y + b.x, c.x + a.z}, b.z - c.y},
                                        {{a.y + b.x, 1 - a.x + b.y - c.z, b.z + c.y}, c.x - a.z},
                                        {{c.x + a.z, b.z + c.y, 1 - a.x - b.y + c.z}, a.y - b.x}}};
    const auto norm = [](const Rotation& q) {
      return std::sqrt(prepare::dot(q.vector, q.vector) + q.scalar * q.scalar);
    };
    const Rotation best = std::ranges::max(rows, {}, norm);
    return {best.vector * (1 / norm(best)), best.scalar / norm(best)};
  }

  [[nodiscard]] Matrix matrix() const {
    const auto f = [](double number) { return static_cast<float>(number); };
    return {f(x.x), f(x.y), f(x.z), 0, f(y.x),      f(y.y),      f(y.z),      0,
            f(z.x), f(z.y), f(z.z), 0, f(origin.x), f(origin.y), f(origin.z), 1};
  }

  bool operator==(const Affine&) const = default;

  Point x{1, 0, 0}, y{0, 1, 0}, z{0, 0, 1}, origin{};
};

// `b` first. Its last row is taken to be 0, 0, 0, 1.
inline Matrix product(const Matrix& a, const Matrix& b) {
  Matrix c;
  for (std::size_t column = 0; column < 16; column += 4) {
    for (std::size_t row = 0; row < 4; ++row) {
      c[column + row] =
          a[row] * b[column] + a[4 + row] * b[column + 1] + a[8 + row] * b[column + 2];
    }
  }
  for (std::size_t row = 0; row < 4; ++row) c[12 + row] += a[12 + row];
  return c;
}

// False also for NaN.
inline bool is_bounded(std::span<const Matrix> pose, double limit = max_magnitude) {
  const auto most = static_cast<float>(std::min(limit, max_magnitude));
  int outside = 0;
  for (const Matrix& matrix : pose) {
    for (const float number : matrix) outside |= static_cast<int>(!(std::abs(number) <= most));
  }
  return outside == 0;
}

// Scales that are each in range can multiply past what the solvers' float32 can square. This is a
// quick test that no point within `radius` of the origin is skinned and placed beyond
// max_magnitude. It nearly always holds, and where it does not, the points may still be near.
inline bool surely_near(double radius, std::span<const Matrix> skin, const Affine& place) {
  return is_bounded(skin, (max_magnitude - prepare::length(place.origin)) /
                              (3 * prepare::length(place.x) * (radius + 1)));
}

// A joint as the formulas take it, seen from `origin`.
template <class T = float>
physics::Affine<T> rows_of(const Matrix& m, const Float3& origin = {}) {
  const auto row = [&](int i) {
    return physics::Tagged<T>{{m[i], m[4 + i], m[8 + i]}, T{m[12 + i]} - origin[i]};
  };
  return {row(0), row(1), row(2)};
}

}  // namespace billow::world
