// Meshes on their way between JavaScript and a definition.
#pragma once

#include <string>

#include "billow/bodies.hpp"

namespace billow::web {

// The mesh that JavaScript has built since mesh_begin.
SharedMesh take_built_mesh();

// builtin_mesh(), with one pointer for all the bodies that ask for the same.
SharedMesh shared_builtin(const std::string& name, int fineness);

// With its skin and bones, but not its clips.
void give_mesh(const Mesh& mesh);

}  // namespace billow::web
