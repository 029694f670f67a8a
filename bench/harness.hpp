// Timing and reporting for the benchmark suites.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "billow/billow.hpp"

namespace billow::bench {

inline constexpr double frame_time = 1.0 / 60;  // s

enum class Runs : std::uint8_t { by_default, when_named };

// Define one at namespace scope to add a suite.
struct Suite {
  Suite(const char* name, const char* about, void (*run)(), Runs runs = Runs::by_default) noexcept;

  const char* name;
  const char* about;
  void (*run)();
  Runs runs;
};

std::vector<const Suite*>& suites();

// Does `repeats` units of work, and returns when they are finished.
using Work = std::function<void(int repeats)>;

struct Timing {
  double ms = 0;      // a unit, in the best round
  double spread = 0;  // how much slower the median round was, as a share
};

// Times the contenders in alternating rounds, so that a busy machine slows them alike. A round has
// enough repeats to last about `round_ms`.
std::vector<Timing> race(const std::vector<Work>& contenders, double round_ms = 40);

// A unit is one call of World::step.
Work stepping(World& world, int frames = 1);

// The GPU, or null after saying why the suite is skipped: software adapters are not timed.
std::shared_ptr<gpu::Device> timed_gpu();
// Lets timed_gpu() give a software adapter, for debugging the suites at small sizes.
void allow_software_gpu();

// "1.234 ±2%"
std::string format_timing(const Timing& timing);
// "3.61x (target 3.5x)", with "MISSED" when it is below the target.
std::string format_ratio(double ratio, double target);

// Markdown tables on standard output.
void print_heading(const std::string& title, const std::vector<std::string>& columns);
void print_row(const std::vector<std::string>& cells);

}  // namespace billow::bench
