// A contact scene laid out for the shaders in shaders/contact_*.wgsl.
#pragma once

#include <array>
#include <cstring>
#include <map>
#include <vector>

#include "backend/contact_solver.hpp"
#include "prepare/hull.hpp"

namespace billow::gpu {

struct ContactTables {
  // Where a part's own tables start.
  struct Places {
    std::uint32_t hull, rest, skin;
  };

  explicit ContactTables(const backend::ContactScene& scene) {
    const backend::ContactJob& job = scene.job;
    std::vector<std::uint32_t> cloth_chunks;
    std::vector<std::uint32_t> mesh_chunks;
    std::vector<std::uint32_t> point_blocks;
    std::vector<std::uint32_t> skinned_blocks;
    for (std::uint32_t i = 0; i < scene.parts.size(); ++i) {
      const backend::ContactPart& part = scene.parts[i];
      const prepare::Hull& hull = *scene.bodies[i].hull;
      Places& own = places.emplace_back(Places{.hull = shared(hull.triangles)});
      // Right after the triangles.
      shared(hull.neighbours);
      shared(hull.sheets);
      own.rest = shared(hull.rest);
      if (scene.bodies[i].skin != nullptr) own.skin = shared(*scene.bodies[i].skin);
      (i < job.cloths ? cloth_chunks : mesh_chunks)
          .resize((part.first_triangle + part.triangles - 1) / backend::triangle_chunk + 1, i);
      point_blocks.resize((part.first_point + part.points) / prepare::vertex_block, i);
      skinned_blocks.resize((part.first_skinned + part.skinned) / prepare::vertex_block, i);
    }
    room.cloth_chunks_at = append(cloth_chunks);
    room.mesh_chunks_at = append(mesh_chunks);
    room.point_blocks_at = append(point_blocks);
    room.skinned_blocks_at = append(skinned_blocks);
    room.cloths = add_tree(job.cloth_triangles);
    room.meshes = add_tree(job.mesh_triangles / 4);
    room.lies_at = bound_records;
    bound_records += std::uint64_t{3} * job.cloth_triangles + job.cloth_triangles / 16;
  }

  std::vector<std::array<std::uint32_t, 4>> records;
  std::vector<Places> places;  // by part
  backend::ContactRoom room{};
  std::uint64_t bound_records = 0;

 private:
  // Gives where the list starts.
  template <class T>
  std::uint32_t append(const std::vector<T>& list) {
    const std::size_t start = records.size();
    records.resize(start + (list.size() * sizeof(T) + 15) / 16);
    if (!list.empty()) std::memcpy(&records[start], list.data(), list.size() * sizeof(T));
    return start;
  }

  template <class T>
  std::uint32_t shared(const std::vector<T>& list) {
    const auto [entry, added] = starts_.emplace(&list, 0);
    if (added) entry->second = append(list);
    return entry->second;
  }

  backend::ContactTree add_tree(std::uint32_t leaves) {
    backend::ContactTree tree{.first = static_cast<std::uint32_t>(bound_records), .leaves = leaves};
    std::uint64_t above = 0;
    for (std::uint64_t width = 1; width < leaves; width *= 4) {
      above += width;
      ++tree.depth;
    }
    bound_records += 3 * (above + leaves);
    return tree;
  }

  std::map<const void*, std::uint32_t> starts_;
};

}  // namespace billow::gpu
