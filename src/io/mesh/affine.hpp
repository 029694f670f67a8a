// The transforms of nodes and joints, in double precision.
#pragma once

#include <array>
#include <optional>

namespace billow::io {

using Vector3 = std::array<double, 3>;
using Quaternion = std::array<double, 4>;  // x, y, z, w
// 4 x 4, column after column.
using Affine = std::array<double, 16>;
inline constexpr Affine identity{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};

// Scales, then rotates, then translates.
struct Transform {
  Vector3 translation{};
  Quaternion rotation{0, 0, 0, 1};
  Vector3 scale{1, 1, 1};
};

Affine product(const Affine& a, const Affine& b);
// Of the upper 3 x 3. It is negative for a mirror.
double determinant(const Affine& m);
// None if the matrix flattens space.
std::optional<Affine> inverse(const Affine& m);
// Of length 1. Zero gives no rotation.
Quaternion normalized(const Quaternion& q);
Affine compose(const Transform& transform);
// It drops any shear. As in three.js, a mirror's x scale is the negative one.
Transform decompose(const Affine& m);

}  // namespace billow::io
