// What each format's reader gives. Readers leave the file's name out of their errors.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "billow/billow.hpp"
#include "billow/io/mesh_file.hpp"

namespace billow::io {

// A node, an object or a group. It holds its own runs and those of the labels under it.
struct Label {
  std::string name;
  int parent = -1;  // an earlier label, or none
};

// The triangles from `first` up to the next run's.
struct Run {
  int label = -1;
  std::size_t first = 0;
  // Readers list those of points and lines; the triangles' are added afterwards.
  std::vector<std::uint32_t> vertices{};
  bool unread = false;    // it has triangles in the file, but lies outside the part
  int material = -1;      // among a glTF's, or in Model::materials
  bool coloured = false;  // by a glTF's COLOR_0
};

// A face with more than three corners, which lies in the mesh as a fan until it is triangulated.
struct Polygon {
  std::uint32_t first;  // triangle
  std::uint32_t corners;
};

struct Model {
  Mesh mesh{};
  bool corner_uvs = false;  // otherwise they are the vertices'
  std::vector<Polygon> polygons{};
  std::vector<Label> labels{};
  std::vector<Run> runs{};
  std::map<std::string, std::vector<float>> channels{};
  std::vector<std::filesystem::path> files{};
  bool maybe_z_up = false;   // its exporter does that by default, and the format cannot say
  bool split_seams = false;  // the format has one UV and one normal for a vertex
  // The rest is only for bakes.
  std::vector<float> normals{};          // a glTF's, for each vertex; 0 where it has none
  bool v_down = false;                   // in the UVs
  std::vector<std::string> materials{};  // an OBJ's usemtl names
  std::vector<std::string> libraries{};  // and its mtllib lines

  [[nodiscard]] std::size_t vertex_count() const { return mesh.positions.size() / 3; }
  [[nodiscard]] std::size_t triangle_count() const { return mesh.triangles.size() / 3; }
  // The triangle after the last of one of its runs.
  [[nodiscard]] std::size_t end_of(const Run& run) const {
    return &run == &runs.back() ? triangle_count() : (&run + 1)->first;
  }
};

inline constexpr std::array<const char*, 4> colour_channels{"red", "green", "blue", "alpha"};

[[noreturn]] inline void malformed(const std::string& problem) {
  throw Error(ErrorKind::bad_input, problem);
}

// Keeps NaN, and gives what is too large for a float a size that validation refuses.
inline float narrowed(double number) {
  return static_cast<float>(std::clamp(number, -1e38, 1e38));
}

// Throws if a mesh of this size is past the limits.
void check_size(std::uint64_t vertices, std::uint64_t triangles);

// Throws unless `bytes` of a file may be, and can be, held in memory.
void check_bytes(std::uint64_t bytes);

// The size of a regular file. Anything else, which could block or never end, is refused.
std::uint64_t size_of(const std::filesystem::path& file);

// A model may come from anyone, so it names only what lies in its own folder or below, and no
// symbolic link may lead out. The file need not exist.
std::optional<std::filesystem::path> file_in_folder(const std::filesystem::path& model,
                                                    const std::filesystem::path& name);

// Throws if the file ends first.
std::string read_bytes(const std::filesystem::path& file, std::uint64_t offset,
                       std::uint64_t count);

// Calls `add` with the place in the face of each corner of its fan, and notes a polygon.
template <class Add>
void add_face(Model& model, std::size_t corners, Add add) {
  if (corners > max_polygon_corners) {
    malformed("a face has more than " + std::to_string(max_polygon_corners) + " corners");
  }
  const std::size_t first = model.triangle_count();
  check_size(0, first + corners - 2);
  if (corners > 3) {
    model.polygons.push_back(
        {static_cast<std::uint32_t>(first), static_cast<std::uint32_t>(corners)});
  }
  for (std::size_t i = 2; i < corners; ++i) {
    add(0);
    add(i - 1);
    add(i);
  }
}

// Replaces the fans that leave their polygons. The mesh must be valid.
void triangulate_polygons(Model& model);

Model read_obj(std::string_view text);
Model read_ply(std::string_view bytes);
// What lies outside the part, if one is named, is not read.
Model read_gltf(const std::filesystem::path& file, const std::string& part);

}  // namespace billow::io
