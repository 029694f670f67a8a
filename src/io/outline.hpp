// The open edges of a cloth, which tell what it hangs by.
#pragma once

#include "billow/bodies.hpp"

namespace billow::io {

struct Outline {
  // The whole of a highest opening that is about level, such as a waistband; or else the level run
  // of edge around the highest vertex, such as a cape's collar. Ascending, with every vertex that a
  // seam split, and empty if the cloth lies flat.
  Indices top_edge;
  // Loops of open edges, without the tiny ones: two for a skirt, three for trousers, four for a
  // shirt.
  int openings = 0;
};

// Of the cloth as it is turned, with y up.
Outline outline_of(const ClothDef& def);

}  // namespace billow::io
