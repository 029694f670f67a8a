// A glTF's nodes as a tree, and as a Rig.
#pragma once

#include <map>
#include <memory>
#include <vector>

#include "billow/character.hpp"
#include "mesh/gltf_document.hpp"

namespace billow::io::gltf {

// A node's place in the tree.
struct Placed {
  Affine world = identity;
  int parent = -1;
  int rank = -1;  // in Skeleton::order, which is also its joint's index
  bool in_scene = false;
};

// A skin's place in the rig.
struct Binding {
  Affine world = identity;  // of the meshes that use it
  std::vector<std::uint16_t> joints;
};

// In a file with skins, the nodes stand in the bind pose.
struct Skeleton {
  std::vector<int> order;  // the nodes, each after its parent
  std::vector<Placed> nodes;
  std::map<int, Binding> skins;    // those that the scene uses
  std::shared_ptr<const Rig> rig;  // null if no skin or clip moves a mesh
};

// It does not depend on which part of the file is wanted.
Skeleton read_skeleton(File& file);

// A node without a name takes its mesh's.
const std::string& name_of(const Document& document, const Node& node);

// Appends the four strongest joints of each of the primitive's vertices, and their weights.
void add_influences(File& file, const Primitive& primitive, const Binding& skin,
                    billow::Mesh& mesh);

// The animations, with each node replaced by its joint.
std::vector<Clip> read_clips(File& file, const Skeleton& skeleton);

}  // namespace billow::io::gltf
