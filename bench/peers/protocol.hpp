// A peer is a program that takes MOTION SIDE SUBSTEPS, plays that scene on a grid, and prints the
// trial as JSON.
#pragma once

#include <string>
#include <vector>

#include "cloth_trial.hpp"

namespace billow::bench {

// In each substep. From two to six cost about the same at equal quality.
inline constexpr int bullet_iterations = 4;

// The three arguments go after `command`.
Player peer_player(const Scene& scene, const std::vector<std::string>& command);

// The peer's side of it.
Scene scene_from(const std::string& motion, const std::string& side);
void print_trial(const Trial& trial);

}  // namespace billow::bench
