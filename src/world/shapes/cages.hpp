// The built-in meshes before subdivision. Lengths are in metres.
#pragma once

#include "world/shapes/cage.hpp"

namespace billow::world::shapes {

// The figure's joints. The right side's follow the left's, `side_joints` later.
enum Bone : std::uint8_t { hips, spine, chest, head, thigh, shin, foot, upper_arm, forearm };
inline constexpr int side_joints = 5;

inline constexpr Point shoulder{0.175, 1.375, -0.003};  // the left one
inline constexpr double arm_angle = 40 * degree;        // from hanging straight down, at rest
inline constexpr double upper_arm_length = 0.28;

// The point that far down the left arm.
inline Point along_arm(double distance) {
  return shoulder + Point{std::sin(arm_angle), -std::cos(arm_angle), 0} * distance;
}

inline constexpr double wringer_reach = 0.52;  // from its middle to each bar

Cage figure_cage();
Cage skirt_cage();
Cage cape_cage();
Cage shirt_cage();
Cage wringer_cage();

Rig figure_rig();
Rig wringer_rig();

}  // namespace billow::world::shapes
