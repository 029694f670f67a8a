// A prepared cloth laid out for the shaders in shaders/cloth_*.wgsl.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "backend/jobs.hpp"
#include "prepare/patches.hpp"

namespace billow::gpu {

// Vertices that fit in the workgroup memory of every device.
inline constexpr std::uint32_t patch_capacity = 1024;

struct ClothTables {
  struct Element {
    std::array<std::uint16_t, 4> vertices;
    std::array<physics::Weave<float>, 2> weaves;
  };

  explicit ClothTables(const prepare::Cloth& cloth) {
    const prepare::Surface& surface = cloth.surface;
    job.vertices = surface.vertex_count();
    job.woven_vertices = surface.woven_vertices;
    job.triangles = surface.triangle_count();
    job.outputs = surface.outputs.size();
    job.tethered = cloth.tethering.tethers.empty() ? 0 : 1;
    append(surface.corners);
    job.twins_at = append(surface.twins);
    job.corner_starts_at = append(surface.corners_at.starts);
    job.corner_places_at = append(surface.corners_at.places);
    job.outputs_at = append(surface.outputs);
    for (const prepare::Patch& patch :
         prepare::make_patches(cloth, patch_capacity, patch_capacity)) {
      add_patch(cloth, patch);
    }
    job.patches = patches.size();
  }

  backend::ClothJob job{};
  std::vector<std::uint32_t> lists;
  std::vector<backend::ClothPatch> patches;
  std::vector<Element> elements;

 private:
  // Gives where the list starts.
  std::uint32_t append(const std::vector<std::uint32_t>& list) {
    lists.insert(lists.end(), list.begin(), list.end());
    return lists.size() - list.size();
  }

  void add_patch(const prepare::Cloth& cloth, const prepare::Patch& patch) {
    const std::uint32_t halo = append(patch.halo);
    const std::uint32_t colours = lists.size();
    lists.push_back(elements.size());
    for (const std::uint32_t end : patch.colour_ends) lists.push_back(elements.size() + end);
    patches.push_back({patch.begin, patch.end, halo, colours, prepare::halo_start(patch), colours,
                       static_cast<std::uint32_t>(lists.size() - 1)});
    for (const prepare::PatchElement& element : patch.elements) {
      elements.push_back({element.vertices, cloth.weaving.elements[element.element].weaves});
    }
  }
};

}  // namespace billow::gpu
