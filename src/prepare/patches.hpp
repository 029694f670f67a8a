// Cuts a cloth into patches that can each take a whole substep alone. A patch owns a run of
// vertices, and also solves the elements and vertices around it that its own depend on. The result
// is that of solving the whole cloth colour by colour, with no seams to go back over.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "prepare/cloth.hpp"

namespace billow::prepare {

struct PatchElement {
  std::uint32_t element;
  std::array<std::uint16_t, 4> vertices;  // counting the patch's own, then its halo
};

struct Patch {
  std::uint32_t begin = 0;  // of the vertices that it owns
  std::uint32_t end = 0;
  std::vector<std::uint32_t> halo;
  std::vector<PatchElement> elements;      // colour by colour
  std::vector<std::uint32_t> colour_ends;  // in `elements`; empty colours are left out
};

// Patches own at most `most_owned` vertices, and hold at most `capacity` with their halo. The halo
// starts on a multiple of vertex_block. Throws ErrorKind::out_of_memory if the mesh is too tangled.
std::vector<Patch> make_patches(const Cloth& cloth, std::uint32_t most_owned,
                                std::uint32_t capacity);

inline std::uint32_t halo_start(const Patch& patch) {
  return (patch.end - patch.begin + vertex_block - 1) / vertex_block * vertex_block;
}

}  // namespace billow::prepare
