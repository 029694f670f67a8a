#include "harness.hpp"

#include <algorithm>
#include <chrono>
#include <format>
#include <iostream>

namespace billow::bench {
namespace {

constexpr int rounds = 7;
// Contenders that take longer than this for one unit get three rounds.
constexpr double slow_ms = 500;

bool software_is_allowed = false;

double time_ms(const Work& work, int repeats) {
  const auto start = std::chrono::steady_clock::now();
  work(repeats);
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
      .count();
}

// Also warms the contender up.
int repeats_for(const Work& work, double round_ms) {
  if (time_ms(work, 1) > slow_ms) return 1;
  int repeats = 1;
  while (time_ms(work, repeats) < round_ms / 2) repeats *= 2;
  return repeats;
}

}  // namespace

Suite::Suite(const char* name, const char* about, void (*run)(), Runs runs) noexcept
    : name(name), about(about), run(run), runs(runs) {
  suites().push_back(this);
}

std::vector<const Suite*>& suites() {
  static std::vector<const Suite*> all;
  return all;
}

std::vector<Timing> race(const std::vector<Work>& contenders, double round_ms) {
  std::vector<int> repeats;
  repeats.reserve(contenders.size());
  for (const Work& work : contenders) repeats.push_back(repeats_for(work, round_ms));
  std::vector<std::vector<double>> samples(contenders.size());
  for (int round = 0; round < rounds; ++round) {
    for (std::size_t i = 0; i < contenders.size(); ++i) {
      if (round >= 3 && samples[i][0] > slow_ms) continue;
      samples[i].push_back(time_ms(contenders[i], repeats[i]) / repeats[i]);
    }
  }
  std::vector<Timing> timings;
  for (std::vector<double>& times : samples) {
    std::ranges::sort(times);
    timings.push_back({times[0], times[times.size() / 2] / times[0] - 1});
  }
  return timings;
}

Work stepping(World& world, int frames) {
  return [&world, frames](int repeats) {
    for (int i = 0; i < repeats; ++i) world.step(frame_time, frames);
    world.finish();
  };
}

std::shared_ptr<gpu::Device> timed_gpu() {
  std::shared_ptr<gpu::Device> device = open_gpu({.allow_software = software_is_allowed});
  if (!device) std::cout << "\nSkipped a GPU suite: there is no hardware adapter.\n";
  return device;
}

void allow_software_gpu() {
  software_is_allowed = true;
}

std::string format_timing(const Timing& timing) {
  return std::format("{:.4g} ±{:.0f}%", timing.ms, 100 * timing.spread);
}

std::string format_ratio(double ratio, double target) {
  if (target == 0) return std::format("{:.2f}x", ratio);
  return std::format("{:.2f}x (target {}x{})", ratio, target, ratio < target ? ", MISSED" : "");
}

void print_heading(const std::string& title, const std::vector<std::string>& columns) {
  std::cout << "\n## " << title << "\n\n";
  print_row(columns);
  print_row(std::vector<std::string>(columns.size(), "---"));
}

void print_row(const std::vector<std::string>& cells) {
  for (const std::string& cell : cells) std::cout << "| " << cell << ' ';
  std::cout << "|\n" << std::flush;
}

}  // namespace billow::bench
