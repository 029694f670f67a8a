#pragma once

#include <span>
#include <string>

#include "bake/materials.hpp"
#include "mesh/unique_names.hpp"

namespace billow::io {

// The name of a prim: ASCII letters, digits and underscores, and not one of `siblings`.
std::string usd_identifier(std::string_view name, UniqueNames& siblings);

// A prim with a UsdPreviewSurface, which is to stand at `path`. `images` are the files' names.
std::string usd_material(const Material& material, const std::string& path,
                         std::span<const std::string> images);

}  // namespace billow::io
