// billow run
#include <algorithm>
#include <chrono>
#include <format>
#include <nlohmann/json.hpp>

#include "billow/io/scene.hpp"
#include "cloths.hpp"
#include "commands.hpp"
#include "console.hpp"
#include "outputs.hpp"
#include "pools.hpp"
#include "progress.hpp"

namespace billow::app {
namespace {

// Steps a world in as few calls as it can, since a body may then stay in cache or in registers for
// many frames, and times only that.
class Stepper {
 public:
  Stepper(World& world, const io::Scene& scene)
      : world_(world),
        frame_time_(1 / scene.fps),
        progress_(scene.frames),
        batch_(progress_.watched() ? 1 : longest_batch) {}

  [[nodiscard]] int frame() const { return frame_; }
  [[nodiscard]] double seconds() const { return seconds_; }

  void advance_to(int target) {
    using Clock = std::chrono::steady_clock;
    while (frame_ < target) {
      const int frames = std::min(batch_, target - frame_);
      const Clock::time_point start = Clock::now();
      world_.step(frame_time_, frames);
      world_.finish();
      const double took = std::chrono::duration<double>(Clock::now() - start).count();
      if (progress_.watched()) pace(frames, took);
      seconds_ += took;
      frame_ += frames;
      progress_.show(frame_);
    }
  }

 private:
  // Bounds the work that waits in a GPU's queue.
  static constexpr int longest_batch = 1024;

  // Sizes the batches so that the bar keeps moving. A body whose first frame is slow may be waiting
  // for memory, which only longer batches cure.
  void pace(int frames, double took) {
    if (frame_ == 0) batch_seconds_ = std::clamp(8 * took, 0.25, 2.0);
    const double fitting = frames * batch_seconds_ / std::max(took, 1e-9);
    batch_ = static_cast<int>(std::clamp<double>(fitting, 1, longest_batch));
  }

  World& world_;
  double frame_time_;  // s
  Progress progress_;
  int batch_;  // frames
  double batch_seconds_ = 0;
  int frame_ = 0;
  double seconds_ = 0;
};

// Returns the seconds spent stepping.
double simulate(World& world, const io::Scene& scene, io::Sink* sink,
                std::vector<std::string>& warnings) {
  // Uploading the starting state is set-up.
  world.finish();
  Stepper stepper(world, scene);
  if (sink == nullptr) {
    stepper.advance_to(scene.frames);
    return stepper.seconds();
  }
  sink->add(world, 0);
  for (const std::string& warning : sink->warnings()) {
    print_message("warning: " + warnings.emplace_back(warning));
  }
  while (stepper.frame() < scene.frames) {
    stepper.advance_to(sink->after(stepper.frame()));
    sink->add(world, stepper.frame());
  }
  sink->commit();
  return stepper.seconds();
}

std::vector<std::string> warnings_about(const io::Scene& scene, const RunArguments& arguments) {
  std::vector<std::string> warnings = scene.warnings;
  for (const io::SceneBody& body : scene.bodies) {
    const auto* particles = std::get_if<ParticlesDef>(&body.def);
    if (particles == nullptr || !particles->count.automatic || particles->start) continue;
    warnings.push_back(
        std::format("{}: count = \"auto\" follows a window's frame rate; this run "
                    "keeps {} particles",
                    body.places.at("count"), particles->count.value));
  }
  if (arguments.picture.every && !arguments.out)
    warnings.emplace_back("--every has no effect without --out");
  if (arguments.picture.size && !arguments.out) {
    warnings.emplace_back("--size has no effect without --out");
  }
  return warnings;
}

}  // namespace

io::Scene load_scene(const SceneArguments& arguments) {
  return arguments.drape ? io::drape_scene(*arguments.drape, arguments.overrides)
                         : io::load_scene(arguments.name, arguments.overrides);
}

void save_scene(const io::Scene& scene, const SceneArguments& arguments) {
  if (!arguments.save) return;
  if (std::filesystem::path(*arguments.save).extension() != ".toml") {
    throw Error(ErrorKind::bad_input, "--save " + *arguments.save + ": the name must end in .toml");
  }
  protect_inputs("--save", *arguments.save, scene);
  io::save_scene(scene, *arguments.save);
}

void run(const RunArguments& arguments) {
  const io::Scene scene = load_scene(arguments.scene);
  // Before the world, which can take seconds to fill, so that a bad path is reported at once.
  std::unique_ptr<io::Sink> sink;
  if (arguments.out) sink = open_output(*arguments.out, scene, arguments);
  World world =
      io::make_world(scene, sink ? sink->prepare(arguments.scene.world) : arguments.scene.world);
  save_scene(scene, arguments.scene);
  std::vector<std::string> warnings = warnings_about(scene, arguments);
  const Json cloths = report_cloths(world, scene, warnings);
  for (const std::string& warning : warnings) print_message("warning: " + warning);
  for (const std::string& note : scene.notes) print_message(note);

  const double seconds = simulate(world, scene, sink.get(), warnings);
  const Json contacts = cloths.empty() ? Json() : report_contacts(world, warnings);
  const Json pools = report_pools(world, scene, warnings);
  const double ms_per_frame = scene.frames == 0 ? 0 : 1000 * seconds / scene.frames;
  const bool software = world.device() && gpu_info(*world.device()).software;

  if (arguments.json) {
    print_json({{"scene", arguments.scene.name},
                {"backend", backend_name(world.backend())},
                {"device", world.device_name()},
                {"software_gpu", software},
                {"frames", scene.frames},
                {"fps", scene.fps},
                {"bodies", scene.bodies.size()},
                {"elements", io::element_count(scene)},
                {"cloths", cloths},
                {"contacts", contacts},
                {"particles", pools},
                {"ms_per_frame", ms_per_frame},
                {"out", arguments.out ? Json(*arguments.out) : Json()},
                {"samples", sink ? sink->samples() : 0},
                {"warnings", warnings}});
    return;
  }
  print_result(std::format("{}: {} elements, {} frames, {:.4g} ms a frame on the {}{} ({})\n",
                           arguments.scene.name, io::element_count(scene), scene.frames,
                           ms_per_frame, software ? "software " : "", backend_name(world.backend()),
                           world.device_name()));
}

}  // namespace billow::app
