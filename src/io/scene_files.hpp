// The files that a scene names. Each is read once, and the bodies that name it share the result.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <tuple>

#include "billow/io/scene.hpp"

namespace billow::io {

class SceneFiles {
 public:
  const ArrayFile& array(const std::filesystem::path& path, int columns);
  const MeshFile& mesh(const std::filesystem::path& path, const std::string& part);
  // What `source` chooses among a cloth's vertices, for ClothDef::pin_weights. The mesh may be null
  // unless a group or a channel is named. An Error has the key at fault.
  SharedArray pin_weights(const PinSource& source, const MeshFile* mesh, std::size_t vertices);

 private:
  // The same for each way of reaching the file's folder.
  const std::filesystem::path& identity(const std::filesystem::path& path);

  std::map<std::string, std::filesystem::path> identities_;
  std::map<std::pair<std::string, int>, ArrayFile> arrays_;
  std::map<std::pair<std::string, std::string>, MeshFile> meshes_;
  std::map<std::tuple<const MeshFile*, std::size_t, std::string, std::string, std::string, double>,
           SharedArray>
      weights_;
};

}  // namespace billow::io
