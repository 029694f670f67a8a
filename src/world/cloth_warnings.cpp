#include "world/cloth_warnings.hpp"

#include "world/placement.hpp"
#include "world/values.hpp"

namespace billow::world {
namespace {

// To three digits.
std::string roughly(double number) {
  const double unit = std::pow(10.0, std::floor(std::log10(number)) - 2);
  return format_number(std::round(number / unit) * unit);
}

std::string sum_up(const Repairs& repairs) {
  std::string text;
  const auto mention = [&](std::size_t count, const char* verb, const char* one, const char* many) {
    if (count == 0) return;
    text += (text.empty() ? "" : ", ") + (verb + (" " + std::to_string(count))) + " " +
            (count == 1 ? one : many);
  };
  mention(repairs.welded_vertices, "welded", "vertex", "vertices");
  mention(repairs.empty_faces, "dropped", "face without area", "faces without area");
  mention(repairs.duplicate_faces, "dropped", "duplicate face", "duplicate faces");
  mention(repairs.reversed_faces, "turned over", "face", "faces");
  mention(repairs.branching_edges, "found", "edge of more than two faces",
          "edges of more than two faces");
  mention(repairs.unused_vertices, "left", "unused vertex in place", "unused vertices in place");
  return text;
}

std::string suggest_scale(float scale, double factor) {
  const char* unit = factor == 0.01 ? "centimetres" : "millimetres";
  return std::string("if it was modelled in ") + unit +
         ", set scale = " + format_number(scale * factor);
}

// Of a mesh that should be about as large as a person. Empty if it is.
std::string doubt_size(const std::string& subject, double size, float scale) {
  if (size == 0 || (size >= 0.03 && size <= 20)) return {};
  const std::string fact = subject + " is " + roughly(size) + " m across; ";
  if (size > 20) return fact + suggest_scale(scale, size > 300 ? 0.001 : 0.01);
  return fact + "if that is too small, try scale = " +
         format_number(scale * (size < 0.003 ? 1000.0 : 100.0));
}

std::string name_of(const Collider& collider) {
  const std::string& name = collider.def().name;
  return name.empty() ? "the mesh collider" : "the collider \"" + name.substr(0, 80) + '"';
}

// Ground and buildings are large, and pins are small, so only likely bodies are doubted: the
// wearer, a character, or the one mesh there is if it is tall.
std::string doubt_bodies(const Surroundings& around) {
  const auto is_mesh = [](const Collider* each) { return each->def().shape == Shape::mesh; };
  const bool one_mesh = std::ranges::count_if(around.colliders, is_mesh) == 1;
  for (const Collider* collider : around.colliders) {
    if (!is_mesh(collider) || (around.wearer != nullptr && collider != around.wearer)) continue;
    const Float3& half = collider->dressing_solid().half_size;
    const bool tall = one_mesh && half[1] > 0.7F * std::ranges::max(half);
    if (collider != around.wearer && !collider->def().mesh->rig && !tall) continue;
    std::string doubt =
        doubt_size(name_of(*collider), 2 * prepare::length(to_point(half)), collider->def().scale);
    if (!doubt.empty()) return doubt;
  }
  return {};
}

std::string doubt_place(const ClothDef& def, double size, const Surroundings& around) {
  if (around.wearer != nullptr && around.wearer_gap > size / 2) {
    const double gap = around.wearer_gap;
    return "the cloth starts " + roughly(gap) + " m from " + name_of(*around.wearer) +
           ", which wears it; " +
           (gap > 10 ? suggest_scale(def.scale, gap > 300 ? 0.001 : 0.01) + ", and otherwise "
                     : "") +
           "give both the same scale, rotate and translate";
  }
  // A plane is near everything.
  double gap = HUGE_VAL;
  for (const Collider* collider : around.colliders) {
    const Solid& solid = collider->dressing_solid();
    const double reach = prepare::length(to_point(solid.half_size)) + solid.radius;
    if (solid.shape != Shape::plane)
      gap = std::min(gap, prepare::length(to_point(solid.center) - around.center) - reach);
  }
  if (!std::isfinite(gap) || gap <= 10 * std::max(size, 0.5)) return {};
  return "the cloth starts " + roughly(gap) + " m from the nearest collider; " +
         (def.mesh ? suggest_scale(def.scale, gap > 300 ? 0.001 : 0.01) + ", and otherwise " : "") +
         "check translate";
}

}  // namespace

std::vector<std::string> cloth_warnings(const ClothDef& def, const prepare::Surface& surface,
                                        const Surroundings& around) {
  std::vector<std::string> warnings;
  if (const std::string repairs = sum_up(surface.repairs); !repairs.empty()) {
    warnings.push_back("repaired the mesh for simulation: " + repairs);
  }
  if (around.detail_gap > surface.size / 4) {
    warnings.push_back("the detail mesh reaches " + roughly(around.detail_gap) +
                       " m from the cloth; it must have the same units, place and pose as mesh");
  }
  if (around.stranded) {
    warnings.push_back("the wearer's scale and pose would take the cloth more than " +
                       format_number(max_magnitude) + " m away, so its pins stay where they are");
  }
  const std::size_t before = warnings.size();
  for (const std::string& doubt :
       {def.mesh ? doubt_size("the cloth", surface.size, def.scale) : "", doubt_bodies(around)}) {
    if (!doubt.empty()) warnings.push_back(doubt);
  }
  // A wrong size explains a wrong place.
  if (warnings.size() > before) return warnings;
  if (const std::string doubt = doubt_place(def, surface.size, around); !doubt.empty())
    warnings.push_back(doubt);
  return warnings;
}

}  // namespace billow::world
