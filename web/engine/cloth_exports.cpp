// billow/cloth.hpp for JavaScript: the reports, and a collider's place and surface.
#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "billow/billow.hpp"
#include "billow/view.hpp"
#include "calls.hpp"

BILLOW_IMPORT(take_warning) void take_warning(const char* text, std::size_t bytes);

namespace billow::web {
namespace {

// The numbers are in the order that src/cloth.ts reads them.
void give_report(const std::vector<std::string>& warnings, auto... numbers) {
  give_list(std::array{static_cast<double>(numbers)...});
  for (const std::string& warning : warnings) take_warning(warning.data(), warning.size());
}

}  // namespace

BILLOW_EXPORT(cloth_report)
int cloth_report(const World* world, std::uint32_t cloth, double frame_time) {
  return guarded([&] {
    const ClothReport report = world->report({cloth}, frame_time);
    const auto [welded, unused, empty, duplicate, reversed, branching] = report.repairs;
    give_report(report.warnings, report.substeps, report.stretch.warp, report.stretch.weft,
                report.bend, welded, unused, empty, duplicate, reversed, branching);
  });
}

// On the GPU it gives the counts that arrived last, and asks for new ones.
BILLOW_EXPORT(world_contacts) int world_contacts(World* world) {
  return guarded([&] {
    const ContactReport report = world->contacts();
    give_report(report.warnings, report.pairs, report.crossings, report.sunken,
                report.start_crossings, report.start_sunken, report.overflows);
  });
}

// The address of solid_matrix(), then the shape's number, the half size and the radius.
BILLOW_EXPORT(collider_solid) int collider_solid(const World* world, std::uint32_t collider) {
  return guarded([&] {
    static std::array<float, 21> numbers;
    const Solid solid = world->solid({collider});
    float* next = std::ranges::copy(solid_matrix(solid), numbers.data()).out;
    *next++ = static_cast<float>(solid.shape);
    *std::ranges::copy(solid.half_size, next).out = solid.radius;
    return numbers.data();
  });
}

// Gives solid_mesh(), with the normals as its extra numbers.
BILLOW_EXPORT(collider_mesh)
int collider_mesh(const World* world, std::uint32_t collider, float plane_reach) {
  return guarded([&] {
    const SolidMesh mesh = solid_mesh(world->solid({collider}), plane_reach);
    give_mesh(mesh.positions, mesh.triangles, mesh.normals);
  });
}

}  // namespace billow::web
