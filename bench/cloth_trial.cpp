#include "cloth_trial.hpp"

#include <algorithm>
#include <chrono>
#include <format>
#include <numeric>

namespace billow::bench {
namespace {

double total_ms(std::span<const double> frame_ms) {
  return std::reduce(frame_ms.begin(), frame_ms.end());
}

}  // namespace

Trial play(const Scene& scene, Judging judging, const std::function<void()>& step,
           const std::function<std::vector<float>()>& positions) {
  using Clock = std::chrono::steady_clock;
  Judge judge(scene, positions());
  std::vector<double> frame_ms;
  for (int frame = 1; frame <= scene.frames(); ++frame) {
    const auto start = Clock::now();
    step();
    frame_ms.push_back(std::chrono::duration<double, std::milli>(Clock::now() - start).count());
    if (judging != Judging::none && judge.wants(frame)) judge.see(frame, positions());
    if (judging == Judging::until_failure && judge.has_failed()) break;
  }
  return {judge.quality(), frame_ms};
}

Player billow_player(const Scene& scene, World& world) {
  return [&scene, &world](int substeps, Judging judging) {
    for (const Body body : world.bodies()) {
      const auto* cloth = std::get_if<ClothDef>(&world.definition(body));
      if (cloth == nullptr) continue;
      ClothDef def = *cloth;
      def.substeps = substeps == default_substeps ? std::nullopt : std::optional(substeps);
      world.update(body, def);
    }
    const auto step = [&] { stepping(world)(1); };
    if (scene.motion == Motion::walk) world.settle(frame_time);  // or each would be dressed alone
    step();  // compiles shaders and wakes threads
    world.reset();
    if (scene.motion == Motion::walk) world.settle(1);
    return play(scene, judging, step, [&] { return world.positions(world.bodies()[0]); });
  };
}

Entry::Entry(Player player, int substeps, Judging judging)
    : player(std::move(player)), substeps(substeps) {
  Trial trial = this->player(substeps, judging);
  quality = trial.quality;
  plays.push_back(std::move(trial.frame_ms));
}

Timing Entry::timing(std::size_t frames) const {
  std::vector<double> times;
  for (const std::span<const double> frame_ms : plays) {
    const std::size_t count = std::min(frames, frame_ms.size());
    times.push_back(total_ms(frame_ms.first(count)) / static_cast<double>(count));
  }
  std::ranges::sort(times);
  return {times[0], times[times.size() / 2] / times[0] - 1};
}

std::string Entry::format_time() const {
  return plays.size() > 1 ? format_timing(timing()) : std::format("{:.4g}, once", timing().ms);
}

Entry cheapest_passing(const Player& player, int guess) {
  const int resolution = std::max(guess * 3 / 100, 1);
  std::optional<Entry> passing;
  int failing = 0;
  int substeps = guess;
  for (int stride = resolution; !passing || passing->substeps - failing > resolution; stride *= 2) {
    if (substeps >= 4 * guess) return {player, 4 * guess};
    Entry entry(player, substeps, Judging::until_failure);
    if (entry.quality.passes) {
      passing = std::move(entry);
    } else {
      failing = substeps;
    }
    substeps = passing ? std::max(passing->substeps - stride, (failing + passing->substeps) / 2)
                       : failing + stride;
  }
  return *passing;
}

void replay(std::span<Entry* const> entries, double seconds) {
  for (int plays = 1; plays < 7; ++plays) {
    for (Entry* entry : entries) {
      if (plays * total_ms(entry->plays[0]) > 1000 * seconds) continue;
      entry->plays.push_back(entry->player(entry->substeps, Judging::none).frame_ms);
    }
  }
}

int billow_guess(Motion motion, Meshing meshing, int side) {
  const double at_64 = motion == Motion::pile        ? 11
                       : motion == Motion::drape     ? 20
                       : meshing == Meshing::regular ? 10.2
                                                     : 11.8;
  return static_cast<int>(at_64 * side / 64);
}

std::string format_limit(double figure, double limit, const char* unit) {
  return std::format("at most {}{}{}", limit, unit, figure <= limit ? "" : ", MISSED");
}

std::string format_against_grid(double ratio) {
  return std::format("{:.2f}x the grid's time, {}", ratio, format_limit(ratio, 1.5, "x"));
}

}  // namespace billow::bench
