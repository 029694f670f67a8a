// WGSL sources, built into the library.
#pragma once

#include <string>
#include <string_view>

namespace billow::gpu {

namespace shaders {
// Printed from src/physics by the shader generator.
extern const std::string_view particle_formulas;
extern const std::string_view lattice_formulas;
// The schedules in shaders/.
extern const std::string_view particles;
extern const std::string_view lattice_state;
extern const std::string_view lattice_strips;
extern const std::string_view lattice_tiles;
}  // namespace shaders

// Schedules are specialised with `const` declarations: overrides cannot size every array.
inline std::string wgsl_constant(std::string_view name, int value) {
  return "const " + std::string(name) + " = " + std::to_string(value) + ";\n";
}

}  // namespace billow::gpu
