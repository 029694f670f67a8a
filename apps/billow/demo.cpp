// billow, with no arguments
#include <cstdlib>
#include <filesystem>
#include <string>

#include "commands.hpp"
#include "console.hpp"

namespace billow::app {
namespace {

constexpr const char* scene = "flag";

// Nobody named this file, so it must not replace one.
std::string unused_name() {
  std::string name = "billow-demo.png";
  for (int copy = 2; std::filesystem::exists(std::filesystem::symlink_status(name)); ++copy) {
    name = "billow-demo-" + std::to_string(copy) + ".png";
  }
  return name;
}

}  // namespace

void demo(char** command_line) {
  // NOLINTNEXTLINE(concurrency-mt-unsafe): there is one thread
  if (std::getenv("DISPLAY") != nullptr || std::getenv("WAYLAND_DISPLAY") != nullptr) {
    try {
      view({.scene = {.name = scene}, .command_line = command_line});
      return;
    } catch (const Error& error) {
      if (error.kind() != ErrorKind::no_device) throw;
      print_message(error.what());
    }
  }
  RunArguments arguments{.scene = {.name = scene, .overrides = {"frames=60"}}};
  // A build without WebGPU finds no adapter.
  arguments.scene.world.device = open_gpu();
  if (arguments.scene.world.device) arguments.out = unused_name();
  run(arguments);
  if (arguments.out) {
    print_result("There is no window here, so its picture is in " +
                 std::filesystem::absolute(*arguments.out).string() + '\n');
  } else {
    print_message("a picture needs a WebGPU adapter; install a Vulkan driver, or Mesa's lavapipe");
  }
}

}  // namespace billow::app
