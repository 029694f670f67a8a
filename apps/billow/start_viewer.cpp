// billow view, in the program that has no window of its own.
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <system_error>

#include "commands.hpp"

namespace billow::app {

void view([[maybe_unused]] const ViewArguments& arguments) {
#ifdef BILLOW_PICTURES
  const auto viewer =
      std::filesystem::read_symlink("/proc/self/exe").replace_filename("billow-view");
  execv(viewer.c_str(), arguments.command_line);
  const std::string reason = std::generic_category().message(errno);
  throw Error(ErrorKind::no_device, "cannot start " + viewer.string() + ": " + reason);
#else
  throw Error(ErrorKind::no_device, "this build has no window; build with -DBILLOW_WEBGPU=ON");
#endif
}

}  // namespace billow::app
