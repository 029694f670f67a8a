#include "mesh/affine.hpp"

#include <algorithm>
#include <cmath>

namespace billow::io {
namespace {

double cofactor(const Affine& m, std::size_t column, std::size_t row) {
  const auto at = [&](std::size_t c, std::size_t r) {
    return m[4 * ((column + c) % 3) + (row + r) % 3];
  };
  return at(1, 1) * at(2, 2) - at(1, 2) * at(2, 1);
}

// Each row is the quaternion times four times one of its members; the largest rounds least.
Quaternion rotation_of(const Affine& m) {
  const std::array<Quaternion, 4> rows{{
      {1 + m[0] - m[5] - m[10], m[1] + m[4], m[2] + m[8], m[6] - m[9]},
      {m[1] + m[4], 1 - m[0] + m[5] - m[10], m[6] + m[9], m[8] - m[2]},
      {m[2] + m[8], m[6] + m[9], 1 - m[0] - m[5] + m[10], m[1] - m[4]},
      {m[6] - m[9], m[8] - m[2], m[1] - m[4], 1 + m[0] + m[5] + m[10]},
  }};
  std::size_t best = 3;
  for (std::size_t i = 0; i < 3; ++i) best = rows[i][i] > rows[best][best] ? i : best;
  return normalized(rows[best]);
}

}  // namespace

Affine product(const Affine& a, const Affine& b) {
  Affine result{};
  for (std::size_t i = 0; i < 16; ++i) {
    for (std::size_t k = 0; k < 4; ++k) result[i] += a[4 * k + i % 4] * b[i / 4 * 4 + k];
  }
  return result;
}

double determinant(const Affine& m) {
  return m[0] * cofactor(m, 0, 0) + m[1] * cofactor(m, 0, 1) + m[2] * cofactor(m, 0, 2);
}

std::optional<Affine> inverse(const Affine& m) {
  const double volume = determinant(m);
  if (!std::isnormal(volume)) return std::nullopt;
  Affine result = identity;
  for (std::size_t column = 0; column < 3; ++column) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      result[4 * column + axis] = cofactor(m, axis, column) / volume;
      result[12 + axis] -= result[4 * column + axis] * m[12 + column];
    }
  }
  return result;
}

Quaternion normalized(const Quaternion& q) {
  const double length = std::hypot(std::hypot(q[0], q[1]), std::hypot(q[2], q[3]));
  if (length == 0) return {0, 0, 0, 1};
  return {q[0] / length, q[1] / length, q[2] / length, q[3] / length};
}

Affine compose(const Transform& transform) {
  const auto [tx, ty, tz] = transform.translation;
  const auto [x, y, z, w] = transform.rotation;
  const auto [sx, sy, sz] = transform.scale;
  // clang-format off
  return {sx * (1 - 2 * (y * y + z * z)), sx * 2 * (x * y + z * w), sx * 2 * (x * z - y * w), 0,
          sy * 2 * (x * y - z * w), sy * (1 - 2 * (x * x + z * z)), sy * 2 * (y * z + x * w), 0,
          sz * 2 * (x * z + y * w), sz * 2 * (y * z - x * w), sz * (1 - 2 * (x * x + y * y)), 0,
          tx, ty, tz, 1};
  // clang-format on
}

Transform decompose(const Affine& m) {
  Transform transform{.translation = {m[12], m[13], m[14]}};
  Affine axes = identity;
  for (std::size_t k = 0; k < 3; ++k) {
    const double length = std::hypot(m[4 * k], m[4 * k + 1], m[4 * k + 2]);
    transform.scale[k] = k == 0 && determinant(m) < 0 ? -length : length;
    for (std::size_t i = 4 * k; length > 0 && i < 4 * k + 3; ++i)
      axes[i] = m[i] / transform.scale[k];
  }
  transform.rotation = rotation_of(axes);
  return transform;
}

}  // namespace billow::io
