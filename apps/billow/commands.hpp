// What the program can be asked to do. Each command throws billow::Error when it fails.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "billow/io/bake.hpp"
#include "billow/io/drape.hpp"
#include "billow/render/sinks.hpp"
#include "billow/world.hpp"

namespace billow::app {

// What every command that takes a scene shares.
struct SceneArguments {
  std::string name;  // a file or a built-in scene
  std::vector<std::string> overrides;
  WorldOptions world;
  std::optional<io::DrapeRequest> drape;  // makes the scene, and `name` only labels it
  std::optional<std::string> save;        // a file for the scene
};

struct RunArguments {
  SceneArguments scene;
  render::PictureOptions picture;  // its `every` serves all formats
  io::BakeOptions bake;
  std::optional<std::string> out;
  bool resume = false;
  std::optional<double> checkpoint_seconds;
  std::optional<std::string> load_state;
  std::optional<std::string> save_state;
  bool json = false;
};

struct ViewArguments {
  SceneArguments scene;
  render::PictureOptions picture;
  char** command_line = nullptr;
};

io::Scene load_scene(const SceneArguments& arguments);
// Does nothing unless the arguments name a file for it.
void save_scene(const io::Scene& scene, const SceneArguments& arguments);

void run(const RunArguments& arguments);
// Throws ErrorKind::no_device when there is no display or no adapter.
void view(const ViewArguments& arguments);
// A window if there can be one, and otherwise a picture.
void demo(char** command_line);
void info(bool json);
void model_info(const std::string& name, bool json);

// The command that the arguments ask for, which may be to print help.
std::function<void()> parse_arguments(int argc, char** argv);

}  // namespace billow::app
