// The values of the formula that carries a fine mesh on a coarse cloth.
#pragma once

#include "physics/types.hpp"

namespace billow::physics {

// Where a fine vertex lies on its coarse triangle. Member i of `shares` and `sides` belongs to
// corner i. `offset` and `normal` are along the axes of the curved surface there.
template <class T>
struct Stitch {
  Vec3<T> shares;
  T flat;         // what the triangle's own normal adds for corners that have none, 1/m²
  Vec3<T> sides;  // 1, or -1 where a corner's normal is the back's, or 0 at a crease
  T unused;
  Vec3<T> offset;  // m
  T spare;
  Vec3<T> normal;
  T padding;
  BILLOW_FIELDS(Stitch, shares, flat, sides, unused, offset, spare, normal, padding)
};

// A point and three axes of length 1 at right angles, of which the last leaves the surface.
template <class T>
struct Footing {
  Vec3<T> shift;  // from the triangle's first corner
  Vec3<T> along, across, out;
  BILLOW_FIELDS(Footing, shift, along, across, out)
};

// A row of a cloth's state table.
template <class T>
struct ClothRow {
  Vec3<T> position, velocity, normal;
  T strain;
  BILLOW_FIELDS(ClothRow, position, velocity, normal, strain)
};

}  // namespace billow::physics
