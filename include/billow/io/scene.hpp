// Scenes: TOML files that list bodies and say how long to simulate them. See docs/scenes.md.
#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "billow/billow.hpp"
#include "billow/io/mesh_file.hpp"

namespace billow::io {

inline constexpr std::size_t max_scene_bytes = 8'000'000;
inline constexpr std::size_t max_bodies = 10'000;
inline constexpr int max_frames = 100'000'000;
// What `settle` is, in seconds, unless a scene whose cloth is worn in a clip gives it.
inline constexpr double character_settling = 2;

// The keys above a scene's first table, listed as in billow/bodies.hpp.
// clang-format off
#define BILLOW_SCENE_PARAMETERS(P)                                                                 \
  P(int, frames, 180, .range = {0, max_frames}, .help = "Frames that `billow run` simulates")      \
  P(double, fps, 60, .unit = "1/s", .range = {1e-3, 1e6},                                          \
    .help = "Frames a second of simulated time")                                                   \
  P(double, settle, 0, .unit = "s", .range = {0, 600},                                             \
    .help = "Time for cloth to come to rest before frame 0; 2 if it is worn in a clip")
// clang-format on

// An array, and the file that it came from.
struct ArrayFile {
  std::filesystem::path path;  // absolute
  SharedArray array;
};

// How a scene chose the vertices of ClothDef::pin_weights.
struct PinSource {
  std::string group{};
  std::string channel{};         // of the mesh file
  std::filesystem::path file{};  // a .npy file, in place of a channel; absolute
  double threshold = 0.5;
  bool top_edge = false;
  SharedArray weights{};  // what all these gave
};

// A channel of a cloth's mesh file, and its numbers.
struct PaintedChannel {
  std::string name{};
  SharedArray weights{};
};

// What billow::builtin_mesh() was given, and gave.
struct BuiltinMesh {
  std::string name;
  int fineness;
  SharedMesh mesh;
};

struct SceneBody {
  BodyDef def;
  // By key. A scene can be saved only while these are still the arrays in `def`.
  std::map<std::string, ArrayFile, std::less<>> files{};
  // Where each key was given, as "FILE:LINE" or the override. The empty key is the table's header.
  std::map<std::string, std::string, std::less<>> places{};
  // The keys that were written in a table, such as "fabric.density" for "density".
  std::map<std::string, std::string, std::less<>> spellings{};

  // As with `files`, the body can be saved only while `def` still has what these gave.
  std::optional<MeshFile> mesh{};
  std::optional<MeshFile> detail{};
  std::map<std::string, BuiltinMesh, std::less<>> builtins{};  // by key, in place of those two
  PinSource pins{};
  PaintedChannel distances{};
};

struct Scene {
#define BILLOW_DECLARE_MEMBER(type, name, initial, ...) type name = initial;
  BILLOW_SCENE_PARAMETERS(BILLOW_DECLARE_MEMBER)
#undef BILLOW_DECLARE_MEMBER

  std::vector<SceneBody> bodies{};      // in the file's order, whatever their kinds
  std::filesystem::path file{};         // absolute; empty unless the scene was read from a file
  std::vector<std::string> warnings{};  // about keys that were given and have no effect
  std::vector<std::string> notes{};     // about what was chosen for the user
};

std::span<const Parameter> scene_parameters();

// `name` must be one of scene_parameters().
Value get_parameter(const Scene& scene, std::string_view name);

// How a scene spells one of a body's parameters: "fabric.density" for a cloth's "density", and
// "sphere.center" and "box.center" for a collider's "center".
std::vector<std::string> scene_keys(const BodyDef& def, std::string_view parameter);

// False for a key that means nothing beside the body's others, such as the radius of a box emitter
// or the pointer of 3D particles. It knows particles, emitters and forces.
bool has_effect(const BodyDef& def, std::string_view parameter);

struct BuiltinScene {
  std::string_view name;
  std::string_view summary;
  std::string_view text;
};

std::span<const BuiltinScene> builtin_scenes();

// Reads a built-in scene or a file, changed by `overrides`, and validates every body. An override
// is KEY=VALUE for a key of the scene, KIND.KEY=VALUE for every body of a kind, or
// KIND.INDEX.KEY=VALUE for one of them; paths in it are relative to the current folder. The message
// of an Error starts with the file and line, or the override, that is at fault.
Scene load_scene(const std::string& name_or_path, std::span<const std::string> overrides = {});

// The same for text. Messages call it `name`, and paths in it are relative to `folder`.
Scene parse_scene(std::string_view text, const std::string& name,
                  const std::filesystem::path& folder, std::span<const std::string> overrides = {});

// TOML that reads back as the same scene from a file in `folder`. It has the keys that were given
// or differ from their defaults, and no comments.
std::string format_scene(const Scene& scene, const std::filesystem::path& folder);

// Writes format_scene() to a file, whole or not at all.
void save_scene(const Scene& scene, const std::filesystem::path& file);

// A body made in code, for a scene. Its meshes bring the files that they were read from, and so
// their materials for a bake.
SceneBody scene_body(const BodyDef& def);

// The scene's own file and every file that it names, each once.
std::vector<std::filesystem::path> input_files(const Scene& scene);

// The bodies' definitions, with room for what their emitters emit where they give no capacity.
std::vector<BodyDef> definitions(const Scene& scene);

// Particles, nodes and vertices in all bodies. A pool counts with all its room.
std::size_t element_count(const Scene& scene);

// A world with the scene's bodies, in order, and settled. An Error about one of them, such as being
// too large for memory, starts with the place of the key at fault.
World make_world(const Scene& scene, WorldOptions options = {});

}  // namespace billow::io
