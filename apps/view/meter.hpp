// Measures a window's frames without making the GPU wait.
#pragma once

#include <array>
#include <chrono>
#include <cstdint>

#include "render/webgpu.hpp"

namespace billow::app {

// Means over the last half second, so that they can be read.
struct Figures {
  double fps = 0;
  double solver_ms = 0;  // a step
  double drawing_ms = 0;
};

class Meter {
 public:
  explicit Meter(gpu::NativeDevice& device);
  ~Meter();
  Meter(const Meter&) = delete;
  Meter& operator=(const Meter&) = delete;

  // Call these in order in each frame: before stepping, after it, and after drawing.
  void begin(double frame_time);
  void stepped(int steps, Backend backend);
  void drawn();

  [[nodiscard]] const Figures& figures() const { return figures_; }
  // Seconds, in the latest frame whose timestamps have arrived.
  [[nodiscard]] double step_cost() const { return step_cost_; }
  [[nodiscard]] double work_time() const { return work_time_; }

 private:
  using Clock = std::chrono::steady_clock;
  using Marks = std::array<double, 3>;  // s, at the three calls

  struct Frame {
    enum class State : std::uint8_t { free, waiting, mapped };

    BILLOW_WGPU(Buffer) stamps;
    State state = State::free;
    Marks host{};
    int steps = 0;
    bool on_gpu = false;
  };

  struct Mean {
    double sum = 0;
    double count = 0;
  };

  void mark(std::uint32_t index);
  void collect(Frame& frame);
  void count(const Frame& frame, const Marks& device);

  gpu::NativeDevice& device_;
  render::Recorder recorder_;
  BILLOW_WGPU(QuerySet) queries_;  // null where the GPU has no timestamps
  BILLOW_WGPU(Buffer) resolved_;
  std::array<Frame, 4> frames_;
  std::size_t current_ = 0;
  Clock::time_point start_ = Clock::now();
  Mean frame_;
  Mean solver_;
  Mean drawing_;
  Figures figures_;
  double step_cost_ = 0;
  double work_time_ = 0;
};

}  // namespace billow::app
