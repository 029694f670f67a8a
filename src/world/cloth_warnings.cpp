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

std::string suggest_scale(const ClothDef& def, double factor) {
  const char* unit = factor == 0.01 ? "centimetres" : "millimetres";
  return std::string("if it was modelled in ") + unit +
         ", set scale = " + format_number(def.scale * factor);
}

}  // namespace

std::vector<std::string> cloth_warnings(const ClothDef& def, const prepare::Surface& surface,
                                        Point center, std::span<const Solid> colliders) {
  std::vector<std::string> warnings;
  if (const std::string repairs = sum_up(surface.repairs); !repairs.empty()) {
    warnings.push_back("repaired the mesh for simulation: " + repairs);
  }

  const std::string size = "the cloth is " + roughly(surface.size) + " m across; ";
  if (def.mesh && surface.size > 20) {
    warnings.push_back(size + suggest_scale(def, surface.size > 300 ? 0.001 : 0.01));
    return warnings;
  }
  if (def.mesh && surface.size < 0.03) {
    warnings.push_back(size + "if that is too small, try scale = " +
                       format_number(def.scale * (surface.size < 0.003 ? 1000.0 : 100.0)));
    return warnings;
  }

  // A plane is near everything.
  double gap = HUGE_VAL;
  for (const Solid& solid : colliders) {
    const double reach = prepare::length(to_point(solid.half_size)) + solid.radius;
    if (solid.shape != Shape::plane)
      gap = std::min(gap, prepare::length(to_point(solid.center) - center) - reach);
  }
  if (std::isfinite(gap) && gap > 10 * std::max(surface.size, 0.5)) {
    warnings.push_back("the cloth starts " + roughly(gap) + " m from the nearest collider; " +
                       suggest_scale(def, gap > 300 ? 0.001 : 0.01) +
                       ", and otherwise check translate");
  }
  return warnings;
}

}  // namespace billow::world
