// The motion of a scene's cloths and lattices, in files for other programs. See docs/bakes.md.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>

#include "billow/io/sink.hpp"

namespace billow::io {

inline constexpr std::uint64_t max_glb_bytes = 4'000'000'000;
// Browsers cannot hold a much longer string.
inline constexpr std::uint64_t max_glb_json_bytes = 400'000'000;
inline constexpr int max_morph_targets = 4096;

struct BakeOptions {
  int every = 1;          // as in Samples
  bool colliders = true;  // adds the mesh colliders to a .glb or .usda
  // The most in one mesh of a .glb. A longer bake is several meshes that are shown in turn, since
  // viewers keep a target in a layer of a texture, and WebGL and WebGPU promise only 256 layers.
  int morph_targets = 240;
};

// Each refuses a scene that has particles or no cloth, and a bake that is past its format's limits.
// They read the materials of the scene's mesh files.
std::unique_ptr<Sink> open_glb_sink(const std::filesystem::path& file, const Scene& scene,
                                    const BakeOptions& options = {});
// Textures go beside the file.
std::unique_ptr<Sink> open_usda_sink(const std::filesystem::path& file, const Scene& scene,
                                     const BakeOptions& options = {});
std::unique_ptr<Sink> open_pc2_sink(const std::filesystem::path& file, const Scene& scene,
                                    const BakeOptions& options = {});
// A file for each sample, named as Numbering says, with one .mtl and its textures.
std::unique_ptr<Sink> open_obj_sink(const std::filesystem::path& file, const Scene& scene,
                                    const BakeOptions& options = {});

}  // namespace billow::io
