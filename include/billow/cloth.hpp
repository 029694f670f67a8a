// What goes with ClothDef and ColliderDef: fabrics, meshes, reports and shapes.
#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <vector>

#include "billow/bodies.hpp"

namespace billow {

// The numbers of BILLOW_FABRIC_PARAMETERS, with none left open.
struct Fabric {
#define BILLOW_DECLARE_MEMBER(type, name, ...) type::value_type name{};
  BILLOW_FABRIC_PARAMETERS(BILLOW_DECLARE_MEMBER)
#undef BILLOW_DECLARE_MEMBER
};

// The definition's own numbers, and its preset's where it has none.
Fabric fabric_of(const ClothDef& def);

// The definition's mesh, or a new one of its sheet, before scaling and placing.
SharedMesh mesh_of(const ClothDef& def);

// Where each vertex of the mesh starts: x, y, z in metres.
std::vector<float> start_positions(const ClothDef& def);

// Throws an Error with the key "mesh" unless the arrays have fitting sizes, there is a triangle,
// every index is in range and every coordinate is finite.
void validate(const Mesh& mesh);

// What was changed for simulation. The state table keeps the mesh's own vertices and order.
struct Repairs {
  std::size_t welded_vertices = 0;  // joined to another at the same place
  std::size_t unused_vertices = 0;  // in no face; they stay where they are
  std::size_t empty_faces = 0;      // without area; dropped
  std::size_t duplicate_faces = 0;  // dropped, whichever way they wind
  std::size_t reversed_faces = 0;   // wound against their neighbours
  std::size_t branching_edges = 0;  // in more than two faces; only two of those resist bending
};

struct ClothReport {
  Repairs repairs;
  int substeps = 0;  // a frame
  // What those substeps deliver, which is less than the fabric's where more would not show.
  WarpWeft stretch;  // N/m
  float bend = 0;    // N·m
  // Whole sentences for the user: one that sums up the repairs, if there were any, and one for each
  // likely mistake, such as a mesh in centimetres.
  std::vector<std::string> warnings;
};

// How cloth meets cloth and mesh colliders, in a whole world.
struct ContactReport {
  std::size_t pairs = 0;      // of vertices, edges and faces that are near each other now
  std::size_t crossings = 0;  // edges that pass through a face of cloth now
  std::size_t sunken = 0;     // vertices inside a closed mesh collider now
  // The same two in the first frame since a cloth was added or reset.
  std::size_t start_crossings = 0;
  std::size_t start_sunken = 0;
  // Searches that found more pairs than there was room for. Cloth may have crossed then.
  std::size_t overflows = 0;
  std::vector<std::string> warnings;  // the last three as sentences, where they are not 0
};

// A collider in world space. A mesh's is its bounding box. Spheres, capsules and boxes are all the
// points within `radius` of a box with `half_size` along the axes: a sphere's has no size, a
// capsule's lies along axes[1], and a box has no radius. A plane passes through `center` and faces
// axes[1].
struct Solid {
  Shape shape = Shape::plane;
  Float3 center{};
  std::array<Float3, 3> axes{};
  Float3 half_size{};
  float radius = 0;
};

// Where a collider starts.
Solid solid_of(const ColliderDef& def);

}  // namespace billow
