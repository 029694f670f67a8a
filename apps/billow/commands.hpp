// What the program can be asked to do. Each command throws billow::Error when it fails.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "billow/world.hpp"

namespace billow::app {

// What every command that takes a scene shares.
struct SceneArguments {
  std::string name;  // a file or a built-in scene
  std::vector<std::string> overrides;
  WorldOptions world;
};

struct RunArguments {
  SceneArguments scene;
  std::optional<int> every;
  std::optional<std::string> out;
  bool json = false;
};

void run(const RunArguments& arguments);
void info(bool json);

// The command that the arguments ask for, which may be to print help.
std::function<void()> parse_arguments(int argc, char** argv);

}  // namespace billow::app
