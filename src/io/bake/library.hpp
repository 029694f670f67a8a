// All the materials of one model's file.
#pragma once

#include <filesystem>
#include <functional>
#include <nlohmann/json.hpp>

#include "bake/materials.hpp"
#include "mesh/model.hpp"

namespace billow::io {

using Json = nlohmann::json;

struct Library {
  // A glTF's materials, textures, samplers and images, not yet checked.
  Json gltf = Json::object();
  // The bytes of one of those images. It throws if they cannot be had.
  std::function<std::string(const Json& image)> read_image;
};

// Notes the files that it reads, and those that it misses, in `notes`, which must outlive it.
Library read_mtl_library(const Model& model, Materials& notes);

}  // namespace billow::io
