#pragma once

#include <string>
#include <vector>

#include "billow/cloth.hpp"
#include "prepare/surface.hpp"
#include "world/collider.hpp"

namespace billow::world {

// What a cloth meets where it is put on.
struct Surroundings {
  Point center{};  // of the cloth
  std::vector<const Collider*> colliders;
  const Collider* wearer = nullptr;  // if it is a mesh
  double wearer_gap = 0;             // where the two are nearest, m
  double detail_gap = 0;             // the farthest that a vertex of `detail` is from the cloth, m
  bool stranded = false;             // it has been left behind by its wearer or its pins
};

// What a user should hear about a cloth.
std::vector<std::string> cloth_warnings(const ClothDef& def, const prepare::Surface& surface,
                                        const Surroundings& around);

}  // namespace billow::world
