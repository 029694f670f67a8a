// The materials of a bake, whichever format they came from. glTF's are the common form.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "billow/io/mesh_file.hpp"

namespace billow::io {

struct Image {
  std::string bytes;
  std::string ending;  // by its contents, such as ".png"
};

// A texture in one of a material's roles.
struct TextureMap {
  int image = 0;
  std::array<int, 2> wrap{};  // glTF's codes, along u and v
  // Scales, turns and then moves UVs whose v runs upwards.
  Float2 scale{1, 1};
  float rotation = 0;  // rad
  Float2 offset{};
};

inline constexpr int wrap_clamp = 33071;
inline constexpr int wrap_mirror = 33648;
inline constexpr int wrap_repeat = 10497;

// What OBJ and USD can say of a material. Colours are linear, and multiply their maps.
struct Material {
  std::string name{};  // a plain word that no other has
  std::string gltf{};  // all of it, as JSON
  Float3 colour{1, 1, 1};
  float opacity = 1;
  bool see_through = false;  // the colour map's alpha counts
  float cutoff = 0;          // of alpha, or 0 to blend
  float metallic = 1;
  float roughness = 1;
  Float3 emission{};
  bool two_sided = false;
  std::optional<TextureMap> colour_map{}, normal_map{}, emission_map{};
  std::optional<TextureMap> metal_map{};  // roughness in green, and metallic in blue
};

// Only those that the bake uses. Their JSON counts textures, samplers and images in these lists.
struct Materials {
  std::vector<Material> list;
  std::vector<std::string> textures;  // JSON
  std::vector<std::string> samplers;  // JSON
  std::vector<Image> images;
  std::vector<std::string> extensions;       // of glTF
  std::vector<std::filesystem::path> files;  // that were read
  std::vector<std::string> warnings;
};

// How a mesh wants one of its file's materials.
struct MaterialUse {
  const MeshFile* file = nullptr;
  int material = -1;  // as in Run
  bool has_uvs = false;
  bool two_sided = false;  // whatever the file says
  // For a mesh without a material, or one that cannot be read. The colour is sRGB.
  std::string plain_name{};
  Float3 plain_colour{};
};

// Gathers materials. What is missing or unreadable is left out, with a warning.
class MaterialReader {
 public:
  // It takes only images with one of these endings.
  explicit MaterialReader(std::vector<std::string> endings);
  ~MaterialReader();
  MaterialReader(const MaterialReader&) = delete;
  MaterialReader& operator=(const MaterialReader&) = delete;

  // Its index in Materials::list.
  int add(const MaterialUse& use);
  Materials finish() &&;

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace billow::io
