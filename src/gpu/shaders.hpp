// WGSL sources, built into the library.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>

namespace billow::gpu {

namespace shaders {
// Printed from src/physics by the shader generator.
extern const std::string_view particle_formulas;
extern const std::string_view pool_formulas;
extern const std::string_view detail_formulas;
extern const std::string_view sprite_formulas;
extern const std::string_view lattice_formulas;
extern const std::string_view cloth_formulas;
extern const std::string_view member_formulas;
extern const std::string_view contact_formulas;
// The schedules in shaders/.
extern const std::string_view particles;
extern const std::string_view pick;
extern const std::string_view pool_birth;
extern const std::string_view pool_census;
extern const std::string_view pool_state;
extern const std::string_view pool_step;
extern const std::string_view surface_place;
extern const std::string_view surface_state;
extern const std::string_view surface_tree;
extern const std::string_view detail;
extern const std::string_view sprite_state;
extern const std::string_view lattice_state;
extern const std::string_view lattice_strips;
extern const std::string_view lattice_tiles;
extern const std::string_view cloth_state;
extern const std::string_view cloth_edit;
extern const std::string_view cloth_turn;
extern const std::string_view cloth_fit;
extern const std::string_view cloth_begin;
extern const std::string_view cloth_bend;
extern const std::string_view cloth_relax;
extern const std::string_view cloth_force;
extern const std::string_view cloth_substep;
extern const std::string_view cloth_publish;
extern const std::string_view cloth_alone;
extern const std::string_view cloth_confine;
extern const std::string_view cloth_member;
extern const std::string_view cloth_push;
extern const std::string_view cloth_share;
extern const std::string_view contact_aim;
extern const std::string_view contact_bound;
extern const std::string_view contact_bumps;
extern const std::string_view contact_crown;
extern const std::string_view contact_examine;
extern const std::string_view contact_guard;
extern const std::string_view contact_meshes;
extern const std::string_view contact_points;
extern const std::string_view contact_search;
extern const std::string_view contact_skin;
extern const std::string_view contact_solve;
extern const std::string_view contact_state;
extern const std::string_view contact_sums;
extern const std::string_view contact_tangents;
extern const std::string_view contact_tree;
extern const std::string_view contact_walk;
}  // namespace shaders

// Schedules are specialised with `const` declarations: overrides cannot size every array.
inline std::string wgsl_constant(std::string_view name, int value) {
  return "const " + std::string(name) + " = " + std::to_string(value) + ";\n";
}

// Repeats each line that holds a `$`, with the numbers from 0 to `count` - 1 in its place.
inline std::string unrolled(std::string_view source, int count) {
  std::string result;
  while (!source.empty()) {
    const std::string_view line =
        source.substr(0, std::min(source.find('\n'), source.size() - 1) + 1);
    source.remove_prefix(line.size());
    const int copies = line.find('$') == std::string_view::npos ? 1 : count;
    for (int copy = 0; copy < copies; ++copy) {
      for (const char c : line) result += c == '$' ? std::to_string(copy) : std::string(1, c);
    }
  }
  return result;
}

}  // namespace billow::gpu
