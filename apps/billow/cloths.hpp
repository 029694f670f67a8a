// What the program says about cloths and fabrics.
#pragma once

#include <string>
#include <vector>

#include "billow/io/scene.hpp"
#include "console.hpp"

namespace billow::app {

// How each of the scene's cloths is simulated. Adds their warnings, each once however many cloths
// have it.
Json report_cloths(const World& world, const io::Scene& scene, std::vector<std::string>& warnings);
// Only the warnings.
void warn_about_cloths(const World& world, const io::Scene& scene,
                       std::vector<std::string>& warnings);

// How cloth meets cloth and meshes, after a run. Prints the warnings about it, and adds them.
Json report_contacts(World& world, std::vector<std::string>& warnings);

// The presets and their numbers.
Json fabrics_json();
std::string fabrics_text();

}  // namespace billow::app
