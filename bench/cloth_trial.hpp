// Plays a cloth scene on any engine, and finds the engine's cheapest setting that passes.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cloth_scene.hpp"
#include "harness.hpp"

namespace billow::bench {

// One play of a scene from its start.
struct Trial {
  Quality quality;
  std::vector<double> frame_ms;  // of stepping alone
};

enum class Judging : std::uint8_t { none, until_failure, whole_scene };

// `step` advances one frame, and returns when its work is finished.
Trial play(const Scene& scene, Judging judging, const std::function<void()>& step,
           const std::function<std::vector<float>()>& positions);

// An engine with a scene loaded.
using Player = std::function<Trial(int substeps, Judging judging)>;

// Asks Billow for its own choice.
inline constexpr int default_substeps = 0;

// Plays the world's cloths, and judges the first.
Player billow_player(const Scene& scene, World& world);

// An engine at one setting.
struct Entry {
  Entry(Player player, int substeps, Judging judging = Judging::whole_scene);

  // Milliseconds a frame, over the first `frames` frames or all of them.
  [[nodiscard]] Timing timing(std::size_t frames = SIZE_MAX) const;
  // As format_timing does, but a single play has no spread.
  [[nodiscard]] std::string format_time() const;

  Player player;
  int substeps;
  Quality quality;
  std::vector<std::vector<double>> plays;  // the milliseconds of each frame
};

// Searches outwards from `guess`, then bisects until a failing count is within one substep or 3% of
// a passing one. If four times the guess fails too, that is the entry.
Entry cheapest_passing(const Player& player, int guess);

// Plays the entries again in turn, so that a busy machine slows them alike, until each has had
// seven plays or `seconds` of stepping.
void replay(std::span<Entry* const> entries, double seconds);

// A start for the search: the substeps needed grow about in proportion to the side.
int billow_guess(Motion motion, Meshing meshing, int side);

// "at most 2.5", with "MISSED" when the figure is above it.
std::string format_limit(double figure, double limit, const char* unit = "");
// An irregular mesh's time as a multiple of the grid's, with its limit.
std::string format_against_grid(double ratio);

}  // namespace billow::bench
