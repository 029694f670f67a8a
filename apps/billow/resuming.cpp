#include "resuming.hpp"

#include <format>

#include "console.hpp"

namespace billow::app {
namespace {

namespace fs = std::filesystem;

constexpr double usual_seconds = 30;
// Unless the user has chosen, saving takes no more than this share of the time.
constexpr double most_share = 0.02;

// Its size and time stand for its contents, which may be gigabytes.
std::string stamp_of(const fs::path& file) {
  std::error_code unreadable;
  return std::format("{} bytes from {:%F %T}", fs::file_size(file, unreadable),
                     fs::last_write_time(file, unreadable));
}

std::vector<io::Term> terms_of(const RunArguments& arguments) {
  constexpr const char* none = "not given";
  const auto& [size, style, every, camera] = arguments.picture;
  const auto corner = [](Float3 at) { return std::format("{},{},{}", at[0], at[1], at[2]); };
  return {{"--every", every ? std::to_string(*every) : none},
          {"--size", size ? std::format("{}x{}", size->width, size->height) : none},
          {"--style", std::string(render::style_names.at(static_cast<std::size_t>(style)))},
          {"--yaw", camera.yaw ? std::format("{}", *camera.yaw) : none},
          {"--pitch", camera.pitch ? std::format("{}", *camera.pitch) : none},
          {"--zoom", std::format("{}", camera.zoom)},
          {"--bounds",
           camera.bounds ? corner(camera.bounds->low) + ',' + corner(camera.bounds->high) : none},
          {"--cloth-only", arguments.bake.colliders ? none : "given"},
          {"--morph-targets", std::to_string(arguments.bake.morph_targets)},
          {"--load-state", arguments.load_state ? stamp_of(*arguments.load_state) : none}};
}

}  // namespace

Resuming::Resuming(const RunArguments& arguments, const io::Scene& scene, io::Sink& sink,
                   std::vector<std::string>& warnings)
    : journal_(*arguments.out, scene, terms_of(arguments)),
      sink_(sink),
      warnings_(warnings),
      seconds_(sink.resumable() ? arguments.checkpoint_seconds.value_or(usual_seconds) : 0),
      adapts_(!arguments.checkpoint_seconds) {
  const std::string folder = journal_.folder().string();
  if (!sink.resumable()) {
    if (arguments.resume)
      warn("a video cannot be resumed, so it starts at frame 0; a .png sequence can");
  } else if (!journal_.exists()) {
    if (arguments.resume) print_message("there is no " + folder + ", so the run starts at frame 0");
  } else if (arguments.resume) {
    journal_.check();
    sink.resuming = true;
  } else {
    warn(folder + " holds an unfinished run, which this one will replace; to go on with that " +
         "one, stop now and add --resume");
  }
}

void Resuming::warn(const std::string& warning) {
  print_message("warning: " + warnings_.emplace_back(warning));
}

io::RunPosition Resuming::begin(World& world) {
  io::RunPosition position;
  if (sink_.resuming) {
    std::vector<std::string> warnings;
    position = journal_.resume(world, sink_, warnings);
    for (const std::string& warning : warnings) warn(warning);
    print_message(std::format("resuming at frame {}", position.frame));
  }
  saved_ = Clock::now();
  return position;
}

void Resuming::pass(World& world, io::RunPosition position) {
  const auto seconds_since = [](Clock::time_point then) {
    return std::chrono::duration<double>(Clock::now() - then).count();
  };
  if (!saves() || seconds_since(saved_) < seconds_) return;
  const Clock::time_point start = Clock::now();
  try {
    journal_.save(world, sink_, position);
  } catch (const Error& error) {
    if (error.kind() == ErrorKind::device) throw;
    if (!std::exchange(failed_, true)) warn(std::string("progress was not saved: ") + error.what());
  }
  if (adapts_) seconds_ = std::max(usual_seconds, seconds_since(start) / most_share);
  saved_ = Clock::now();
}

}  // namespace billow::app
