// The formulas in double precision, for what is worked out once on the host.
#pragma once

#include <algorithm>
#include <cmath>
#include <utility>

#include "physics/contact_types.hpp"
#include "physics/types.hpp"

namespace billow::prepare {

using std::abs;
using std::floor;
using std::max;
using std::min;
using std::sin;

// clang-format off
inline double mul_add(double a, double b, double c) { return a * b + c; }
inline double inverse_sqrt(double a) { return 1 / std::sqrt(a); }
inline double rough_inverse(double a) { return 1 / a; }
inline bool differ(double a, double b) { return a != b; }
inline double select(bool condition, double yes, double no) { return condition ? yes : no; }
// clang-format on

#include "physics/formulas.inl"

using Point = Vec3<double>;

inline double length(Point p) {
  return std::sqrt(dot(p, p));
}

inline Vec3<float> to_floats(Point p) {
  return {static_cast<float>(p.x), static_cast<float>(p.y), static_cast<float>(p.z)};
}

}  // namespace billow::prepare

namespace billow::world {
// The operators live beside the formulas, where lookup by argument does not find them.
using prepare::operator+;
using prepare::operator-;
using prepare::operator*;
}  // namespace billow::world
