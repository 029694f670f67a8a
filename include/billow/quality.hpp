// Steers `count = "auto"`: the most particles at which a viewer keeps up with its display.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace billow {

inline constexpr int least_automatic_count = 2'500;

enum class QualityTier : std::uint8_t { low, medium, high };

// "low", "medium" or "high".
std::string_view tier_name(QualityTier tier);

class QualityController {
 public:
  // Starts at `count` and stays between 2,500 and `cap`.
  QualityController(int count, int cap);

  void set_cap(int cap);
  // In Hz. With zero, the default, the rate is learned from the frame times, which then must follow
  // the display, as they do in a browser.
  void set_display_rate(double rate);

  // Call it once a frame, and give the body the count that it returns. `frame_time` is the seconds
  // since the frame before. `work_time` is the seconds that the frame kept the CPU or the GPU busy,
  // or zero where that cannot be measured; missed frames are then the only signal.
  int observe(double frame_time, double work_time = 0);

  [[nodiscard]] int count() const { return count_; }
  // The third of the way from 2,500 to the cap, on a logarithmic scale, that the count is in.
  [[nodiscard]] QualityTier tier() const;

 private:
  void decide(double usual_frame, double mean_frame, double work);
  void retreat(double slowness);
  void climb(double factor, bool measured);
  void move_to(double count);

  int count_ = 0;
  int cap_ = 0;
  double period_ = 1.0 / 60;  // s
  bool period_known_ = false;

  // The frames since the last decision, in seconds.
  std::vector<double> frames_;
  std::vector<double> work_;
  double elapsed_ = 0;
  int frames_to_skip_ = 0;

  int climbed_from_ = 0;  // the count before the last decision, if that raised it
  int safe_ = 0;          // the count to hold, once a higher one has missed frames
  int failed_ = 0;        // that higher count
  double held_ = 0;       // s since it missed them
  double patience_ = 0;   // s to hold before trying it again
  bool doubted_ = false;  // the last decision saw missed frames and waited for more
};

}  // namespace billow
