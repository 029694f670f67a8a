// billow run
#include <algorithm>
#include <chrono>
#include <format>
#include <nlohmann/json.hpp>

#include "billow/io/atomic_file.hpp"
#include "billow/io/checkpoint.hpp"
#include "billow/io/scene.hpp"
#include "cloths.hpp"
#include "commands.hpp"
#include "console.hpp"
#include "outputs.hpp"
#include "pools.hpp"
#include "progress.hpp"
#include "resuming.hpp"

namespace billow::app {
namespace {

// Steps a world in as few calls as it can, since a body may then stay in cache or in registers for
// many frames, and times only that.
class Stepper {
 public:
  // With `pauses`, a batch is short even if nobody is watching.
  Stepper(World& world, const io::Scene& scene, int frame, bool pauses)
      : world_(world),
        frame_time_(1 / scene.fps),
        progress_(frame, scene.frames),
        paced_(pauses || progress_.watched()),
        batch_(paced_ ? 1 : longest_batch),
        frame_(frame) {}

  [[nodiscard]] int frame() const { return frame_; }
  [[nodiscard]] double seconds() const { return seconds_; }

  // One batch.
  void step_towards(int target) {
    using Clock = std::chrono::steady_clock;
    const int frames = std::min(batch_, target - frame_);
    const Clock::time_point start = Clock::now();
    world_.step(frame_time_, frames);
    world_.finish();
    const double took = std::chrono::duration<double>(Clock::now() - start).count();
    if (paced_) pace(frames, took);
    seconds_ += took;
    frame_ += frames;
    progress_.show(frame_);
  }

 private:
  // Bounds the work that waits in a GPU's queue.
  static constexpr int longest_batch = 1024;

  // Sizes the batches so that the bar keeps moving. A body whose first frame is slow may be waiting
  // for memory, which only longer batches cure.
  void pace(int frames, double took) {
    if (batch_seconds_ == 0) batch_seconds_ = std::clamp(8 * took, 0.25, 2.0);
    const double fitting = frames * batch_seconds_ / std::max(took, 1e-9);
    batch_ = static_cast<int>(std::clamp<double>(fitting, 1, longest_batch));
  }

  World& world_;
  double frame_time_;  // s
  Progress progress_;
  bool paced_;
  int batch_;  // frames
  double batch_seconds_ = 0;
  int frame_;
  double seconds_ = 0;
};

struct Stepped {
  int from = 0;        // frame
  double seconds = 0;  // spent stepping
};

Stepped simulate(World& world, const io::Scene& scene) {
  // Uploading the starting state is set-up.
  world.finish();
  Stepper stepper(world, scene, 0, false);
  while (stepper.frame() < scene.frames) stepper.step_towards(scene.frames);
  return {0, stepper.seconds()};
}

// Leaves the sink to be committed.
Stepped record(World& world, const io::Scene& scene, io::Sink& sink, Resuming& resuming,
               std::vector<std::string>& warnings) {
  sink.add(world, 0);
  for (const std::string& warning : sink.warnings()) {
    print_message("warning: " + warnings.emplace_back(warning));
  }
  auto [from, recorded] = resuming.begin(world);
  world.finish();
  Stepper stepper(world, scene, from, resuming.saves());
  while (recorded < scene.frames) {
    const int wanted = sink.after(recorded);
    stepper.step_towards(wanted);
    if (stepper.frame() == wanted) sink.add(world, recorded = wanted);
    if (recorded < scene.frames) resuming.pass(world, {stepper.frame(), recorded});
  }
  return {from, stepper.seconds()};
}

// So that a long run does not fail at its end.
void check_state_files(const RunArguments& arguments, const io::Scene& scene) {
  namespace fs = std::filesystem;
  for (const auto& state : {arguments.load_state, arguments.save_state}) {
    if (state && arguments.out &&
        fs::weakly_canonical(fs::absolute(*state)) ==
            fs::weakly_canonical(fs::absolute(*arguments.out))) {
      throw Error(ErrorKind::bad_input,
                  "--out " + *arguments.out + ": the checkpoint has this name; pick another");
    }
  }
  if (!arguments.save_state) return;
  protect_inputs("--save-state", *arguments.save_state, scene);
  const io::AtomicFile trial(*arguments.save_state);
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
  const auto& [size, style, every, camera] = arguments.picture;
  for (const auto& [option, given] : {std::pair{"--every", every.has_value()},
                                      {"--size", size.has_value()},
                                      {"--yaw", camera.yaw.has_value()},
                                      {"--pitch", camera.pitch.has_value()},
                                      {"--zoom", camera.zoom != 1},
                                      {"--bounds", camera.bounds.has_value()}}) {
    if (given && !arguments.out)
      warnings.push_back(std::string(option) + " has no effect without --out");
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
  check_state_files(arguments, scene);
  std::unique_ptr<io::Sink> sink;
  std::optional<Resuming> resuming;
  std::vector<std::string> warnings;
  if (arguments.out) {
    sink = open_output(*arguments.out, scene, arguments);
    resuming.emplace(arguments, scene, *sink, warnings);
  }
  const WorldOptions options = sink ? sink->prepare(arguments.scene.world) : arguments.scene.world;
  World world = arguments.load_state ? io::make_world_from(*arguments.load_state, scene, options)
                                     : io::make_world(scene, options);
  save_scene(scene, arguments.scene);
  std::vector<std::string> doubts = warnings_about(scene, arguments);
  const Json cloths = report_cloths(world, scene, doubts);
  for (const std::string& doubt : doubts) print_message("warning: " + warnings.emplace_back(doubt));
  for (const std::string& note : scene.notes) print_message(note);

  const auto [from, seconds] =
      sink ? record(world, scene, *sink, *resuming, warnings) : simulate(world, scene);
  if (arguments.save_state) io::save_checkpoint(world, *arguments.save_state);
  if (sink) {
    sink->commit();
    resuming->end();
  }
  const Json contacts = cloths.empty() ? Json() : report_contacts(world, warnings);
  const Json pools = report_pools(world, scene, warnings);
  const double ms_per_frame = scene.frames == from ? 0 : 1000 * seconds / (scene.frames - from);
  const bool software = world.device() && gpu_info(*world.device()).software;

  if (arguments.json) {
    print_json({{"scene", arguments.scene.name},
                {"backend", backend_name(world.backend())},
                {"device", world.device_name()},
                {"software_gpu", software},
                {"frames", scene.frames},
                {"resumed_at", from > 0 ? Json(from) : Json()},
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
