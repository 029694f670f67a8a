// What the program says about pools of particles.
#pragma once

#include <string>
#include <vector>

#include "billow/io/scene.hpp"
#include "console.hpp"

namespace billow::app {

// The counts of each of the scene's pools, after a run. Adds and prints their warnings.
Json report_pools(World& world, const io::Scene& scene, std::vector<std::string>& warnings);

}  // namespace billow::app
