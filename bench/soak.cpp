// Runs a scene for a long time, with random drags and changes of its parameters. It fails if the
// state stops being finite, if energy appears while nothing drives the scene, or if memory grows.
#include <malloc.h>
#include <sys/resource.h>
#include <unistd.h>

#include <CLI/CLI.hpp>
#include <chrono>
#include <format>
#include <fstream>
#include <iostream>

#include "billow/io/scene.hpp"
#include "support/checks.hpp"

namespace billow::bench {
namespace {

using test::frame_time;

// A cycle of 1,000 frames is stirred, and then left alone.
constexpr int stirrings = 20;
constexpr int frames_a_stirring = 30;
// By then, what was stored in stretch has become motion or heat.
constexpr int frames_to_calm = 200;
constexpr int calm_frames = 200;
constexpr int frames_a_cycle = stirrings * frames_a_stirring + frames_to_calm + calm_frames;

// Gained in a calm. It is 2 cm of height, for what bending may still give back.
constexpr double most_energy = 0.2;  // J/kg
// Of the least memory in the last quarter of the run, against the second. A leak lifts that, while
// the peak only tells of the worst knot that chance has tied.
constexpr double most_growth = 1.2;
// Rows of a body that are looked at.
constexpr std::size_t most_rows = 200'000;

std::vector<float> rows_of(World& world, Body body) {
  const BodyDef& def = world.definition(body);
  const Slice slice{0, std::min(element_count(def), most_rows), 0, 2 * dimensions(def)};
  std::vector<float> rows(slice.count * slice.columns);
  if (!rows.empty()) world.read(body, slice, rows);
  return rows;
}

bool is_sheet(const BodyDef& def) {
  return std::holds_alternative<ClothDef>(def) || std::holds_alternative<LatticeDef>(def);
}

// Of motion and height, for each kilogram of a cloth or a lattice.
double energy_of(World& world, Body body) {
  const BodyDef& def = world.definition(body);
  const auto* cloth = std::get_if<ClothDef>(&def);
  const Float3 g = cloth ? cloth->gravity : Float3{0, -std::get<LatticeDef>(def).gravity, 0};
  const std::vector<float> rows = rows_of(world, body);
  double sum = 0;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const double number = rows[i];
    sum += i % 6 < 3 ? -g[i % 6] * number : number * number / 2;
  }
  return 6 * sum / static_cast<double>(rows.size());
}

double peak_megabytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return static_cast<double>(usage.ru_maxrss) / 1024;  // NOLINT(*-union-access)
}

double resident_megabytes() {
  malloc_trim(0);
  double pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> pages;
  return pages * getpagesize() / (1 << 20);
}

class Soak {
 public:
  Soak(const io::Scene& scene, const WorldOptions& options, unsigned seed)
      : defs_(io::definitions(scene)), world_(io::make_world(scene, options)), random_(seed) {}

  // Gives the most energy that a body gained in the calm, or infinity if any is not finite.
  double cycle() {
    for (int i = 0; i < stirrings; ++i) {
      stir();
      if (has_lost_a_sheet()) world_.reset();
    }
    for (std::size_t i = 0; i < defs_.size(); ++i) world_.update(body(i), becalmed(defs_[i]));
    world_.step(frame_time, frames_to_calm);
    std::vector<double> before(defs_.size());
    for (std::size_t i = 0; i < defs_.size(); ++i)
      before[i] = is_sheet(defs_[i]) ? energy_of(world_, body(i)) : 0;
    world_.step(frame_time, calm_frames);
    double gain = 0;
    for (std::size_t i = 0; i < defs_.size(); ++i) {
      if (!test::all_finite(rows_of(world_, body(i)))) return HUGE_VAL;
      if (is_sheet(defs_[i])) gain = std::max(gain, energy_of(world_, body(i)) - before[i]);
      world_.update(body(i), defs_[i]);
    }
    return gain;
  }

 private:
  [[nodiscard]] Body body(std::size_t index) const { return world_.bodies()[index]; }

  // Cloth that was dragged off its stand would only go on falling, which tests nothing.
  bool has_lost_a_sheet() {
    for (std::size_t i = 0; i < defs_.size(); ++i) {
      std::array<float, 1> height{};
      if (is_sheet(defs_[i])) world_.read(body(i), {0, 1, 1, 1}, height);
      if (std::abs(height[0]) > 20) return true;
    }
    return false;
  }

  static BodyDef becalmed(BodyDef def) {
    if (auto* cloth = std::get_if<ClothDef>(&def)) cloth->wind = cloth->pin_velocity = {};
    if (auto* lattice = std::get_if<LatticeDef>(&def)) lattice->wind = 0;
    if (auto* collider = std::get_if<ColliderDef>(&def)) {
      collider->velocity = collider->spin = {};
      collider->clip_speed = 0;
    }
    return def;
  }

  void stir() {
    const std::size_t index = random_.whole(0, static_cast<int>(defs_.size()) - 1);
    if (is_sheet(defs_[index]) && random_.flip()) {
      drag(body(index));
      return;
    }
    // One key at a time is off the scene's own value, as when someone tries the sliders.
    BodyDef def = defs_[index];
    move_slider(def);
    // Some keys are refused beside the others, such as drag on plain 2D particles.
    if (!test::error_of([&] { validate(def); })) world_.update(body(index), def);
    world_.step(frame_time, frames_a_stirring);
    world_.update(body(index), defs_[index]);
  }

  void move_slider(BodyDef& def) {
    const std::span<const Parameter> all = parameters(def);
    const Parameter& key = all[random_.whole(0, static_cast<int>(all.size()) - 1)];
    const auto [low, high] = key.panel;
    const bool is_size = key.name.ends_with("count");
    if (key.restarts || is_size || low == high) return;
    std::vector<double> numbers(std::max(key.columns, 1));
    for (double& number : numbers) {
      number = key.logarithmic && low > 0 ? low * std::pow(high / low, random_.between(0, 1))
                                          : random_.between(low, high);
      if (key.type == ParameterType::integer) number = std::round(number);
    }
    set_parameter(def, key.name, numbers.size() == 1 ? Value(numbers[0]) : Value(numbers));
  }

  // By up to half a metre along each axis.
  void drag(Body sheet) {
    const int count = static_cast<int>(element_count(world_.definition(sheet)));
    const std::size_t element = random_.whole(0, count - 1);
    Float3 target{};
    world_.read(sheet, {element, 1, 0, 3}, target);
    Float3 pace{};
    for (float& along : pace) along = random_.between(-0.5, 0.5) / frames_a_stirring;
    for (int frame = 0; frame < frames_a_stirring; ++frame) {
      std::ranges::transform(target, pace, target.begin(), std::plus());
      world_.grab(sheet, element, target);
      world_.step(frame_time);
    }
    world_.release(sheet, element);
  }

  std::vector<BodyDef> defs_;
  World world_;
  test::Random random_;
};

int run(int argc, char** argv) {
  std::string scene;
  int frames = 100'000;
  double seconds = HUGE_VAL;
  unsigned seed = 1;
  bool gpu = false;
  WorldOptions options{.backend = Backend::cpu};
  CLI::App app("Soaks a scene with random drags and changes");
  app.add_option("scene", scene, "A built-in scene or a file")->required();
  app.add_option("--frames", frames)->capture_default_str();
  app.add_option("--seconds", seconds, "Stop after this long");
  app.add_option("--seed", seed)->capture_default_str();
  app.add_option("--threads", options.threads);
  app.add_flag("--gpu", gpu);
  CLI11_PARSE(app, argc, argv);
  if (gpu) options.backend = Backend::gpu;

  const auto start = std::chrono::steady_clock::now();
  const auto elapsed = [&] {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  };
  Soak soak(io::load_scene(scene), options, seed);
  std::vector<double> sizes;
  double gain = 0;
  do {
    const double gained = soak.cycle();
    if (gained > most_energy)
      std::cout << std::format("{}: cycle {} gained {:.3f} J/kg\n", scene, sizes.size(), gained)
                << std::flush;
    gain = std::max(gain, gained);
    sizes.push_back(resident_megabytes());
  } while (std::ssize(sizes) * frames_a_cycle < frames && elapsed() < seconds && gain < HUGE_VAL);
  const auto least_in = [&](std::size_t quarter) {
    return std::ranges::min(
        std::span(sizes).subspan(sizes.size() * (quarter - 1) / 4, (sizes.size() + 3) / 4));
  };
  const bool passes = gain <= most_energy && least_in(4) <= most_growth * least_in(2);
  std::cout << std::format(
      "{}: {} frames in {:.0f} s; gained at most {:.3f} J/kg; {:.0f} MB, then {:.0f}, and at most "
      "{:.0f}{}\n",
      scene, sizes.size() * frames_a_cycle, elapsed(), gain, least_in(2), least_in(4),
      peak_megabytes(), passes ? "" : "; FAILED");
  return passes ? 0 : 1;
}

}  // namespace
}  // namespace billow::bench

int main(int argc, char** argv) try {
  return billow::bench::run(argc, argv);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
