// Measures of a garment as it starts, for choosing its pins and its scale.
#pragma once

#include <span>
#include <vector>

#include "billow/bodies.hpp"

namespace billow {

struct Outline {
  // The whole of a highest opening that is about level, such as a waistband; or else the level run
  // of edge round the highest vertex, such as a cape's collar. Vertices of the mesh, ascending, and
  // none if the cloth lies flat.
  Indices top_edge;
  // It has openings for a neck, two arms and a trunk, and level cloth on top to rest on.
  bool shoulders = false;
};

// Of the cloth as it is turned, with y up.
Outline outline_of(const ClothDef& def);

// From each x, y, z to the surface of the mesh, in its own units and without skinning. It is
// negative behind the nearest face.
std::vector<float> distances_to(const Mesh& mesh, std::span<const float> points);

}  // namespace billow
