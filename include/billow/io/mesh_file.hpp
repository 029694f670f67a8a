// Triangle meshes from OBJ, glTF, GLB and PLY files. See docs/meshes.md.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "billow/world.hpp"

namespace billow::io {

// Of an OBJ or PLY file, or of a glTF's JSON.
inline constexpr std::uint64_t max_mesh_file_bytes = 4'000'000'000;
inline constexpr std::size_t max_polygon_corners = 4096;
inline constexpr std::size_t max_mesh_channels = 256;
inline constexpr std::size_t max_gltf_primitives = 100'000;
inline constexpr std::size_t max_gltf_bind_matrices = 1'000'000;
// The times and values of all clips.
inline constexpr std::size_t max_gltf_clip_numbers = 200'000'000;

struct Model;

// A file's mesh, with the groups and painted weights that can choose its pins.
class MeshFile {
 public:
  // The ending, in either case, picks the format. The whole file keeps every vertex; a part, which
  // is a node, an object or a group, keeps those of its faces. Both keep the file's order. Throws
  // ErrorKind::bad_input or out_of_memory, with the file and the cause.
  explicit MeshFile(const std::filesystem::path& file, const std::string& part = {});
  // The file that gave this mesh(), if any did. A mesh keeps what was read with it.
  [[nodiscard]] static std::optional<MeshFile> of(const SharedMesh& mesh);

  // The faces of `part`, or all if it is empty, less those of the parts in `without`. Nothing is
  // read again, and the result has the same Rig. An Error has the key "part" or "without".
  [[nodiscard]] MeshFile select(const std::string& part,
                                std::span<const std::string> without = {}) const;

  [[nodiscard]] const SharedMesh& mesh() const { return mesh_; }
  [[nodiscard]] const std::string& part() const;
  [[nodiscard]] const std::vector<std::string>& without() const;
  // The names that select() takes, sorted.
  [[nodiscard]] std::vector<std::string> parts() const;
  // The mesh's vertices in a node, an object or a group, ascending. An unknown name is an Error
  // that lists the known ones, here and below.
  [[nodiscard]] Indices group(const std::string& name) const;
  // A number for each vertex, such as "red".
  [[nodiscard]] SharedArray channel(const std::string& name) const;
  // The file itself, then the buffers that were read for it. The paths are absolute.
  [[nodiscard]] std::span<const std::filesystem::path> files() const;
  // For the library's own writers.
  [[nodiscard]] const Model& model() const;
  [[nodiscard]] const Model& whole_model() const;

 private:
  struct Contents;

  explicit MeshFile(Contents contents);
  MeshFile(std::shared_ptr<const Contents> contents, SharedMesh mesh)
      : contents_(std::move(contents)), mesh_(std::move(mesh)) {}

  std::shared_ptr<const Contents> contents_;
  SharedMesh mesh_;
};

// World::report(), with no warning about a glTF's seams alone: the format splits every one.
ClothReport report_cloth(const World& world, Body cloth, double frame_time = 1.0 / 60);

}  // namespace billow::io
