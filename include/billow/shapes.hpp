// Meshes that are made by code, for scenes, tests and benchmarks. See docs/scenes.md.
#pragma once

#include <span>
#include <string_view>

#include "billow/bodies.hpp"

namespace billow {

// Each step up has four times the triangles.
inline constexpr int default_fineness = 2;
inline constexpr int max_fineness = 5;

// "figure"   closed and skinned, 1.73 m tall, standing on y = 0 and facing +z, with the clips
//            "Walk" and "Run", both on the spot
// "skirt"    fits the figure at rest, as do the next two; its waistband is what lies above 1.059 m
// "cape"     its collar is what lies above 1.484 m
// "shirt"    goes over the skirt
// "wringer"  two bars along z at x = ±0.52 m, which the clip "Twist" turns against each other
std::span<const std::string_view> builtin_mesh_names();

// A new mesh each time. Throws an Error with the key "mesh" or "fineness".
SharedMesh builtin_mesh(std::string_view name, int fineness = default_fineness);

}  // namespace billow
