// Where skinning alone would put a cloth, which painted distances and backstops are measured from.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "physics/types.hpp"

namespace billow::prepare {

struct GuidePoint {
  physics::Vec3<float> position;  // before skinning
  float distance;                 // the farthest that the vertex may be, m
  physics::Vec3<float> normal;    // away from the wearer, before skinning; of any length
  std::array<std::uint16_t, 4> joints;
  std::array<float, 4> weights;  // they add up to 1
};

// A point for each vertex of the prepared surface.
using Guide = std::vector<GuidePoint>;

}  // namespace billow::prepare
