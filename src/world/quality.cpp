// Measured work says how far the count is from right. Missed frames say only that it is too high,
// so the count climbs until frames are missed and then holds a little lower. It tries again at ever
// longer intervals, because whatever slowed the machine may have gone.
#include "billow/quality.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace billow {
namespace {

// A decision needs this much evidence.
constexpr double window_time = 0.25;  // s
constexpr std::size_t window_frames = 5;
// A new count costs an allocation, and GPU timings arrive a frame or two late.
constexpr int settling_frames = 2;

// Shares of the display's period that the work takes. Between the outer two the count stays.
constexpr double least_load = 0.5;
constexpr double aimed_load = 0.65;
constexpr double most_load = 0.8;

constexpr double tolerated_slowness = 1.05;
constexpr double blind_growth = 1.4;
constexpr double margin = 0.9;               // of the last count that kept up
constexpr double first_patience = 8;         // s
constexpr double longest_patience = 256;     // s
constexpr double slowest_display = 1 / 24.;  // s

double quantile(const std::vector<double>& sorted, double share) {
  return sorted[static_cast<std::size_t>(share * static_cast<double>(sorted.size() - 1))];
}

}  // namespace

std::string_view tier_name(QualityTier tier) {
  return tier == QualityTier::low ? "low" : tier == QualityTier::medium ? "medium" : "high";
}

QualityController::QualityController(int count, int cap) : count_(count) {
  set_cap(cap);
}

void QualityController::set_cap(int cap) {
  cap_ = std::max(cap, least_automatic_count);
  move_to(count_);
}

void QualityController::set_display_rate(double rate) {
  period_known_ = rate > 0;
  if (!period_known_ || period_ == 1 / rate) return;
  period_ = 1 / rate;
  safe_ = failed_ = 0;
}

QualityTier QualityController::tier() const {
  const double reached = 3 * std::log(static_cast<double>(count_) / least_automatic_count);
  const double whole = std::log(static_cast<double>(cap_) / least_automatic_count);
  if (reached >= 2 * whole) return QualityTier::high;
  return reached >= whole ? QualityTier::medium : QualityTier::low;
}

int QualityController::observe(double frame_time, double work_time) {
  if (!std::isfinite(frame_time + work_time) || frame_time <= 0) return count_;
  if (frames_to_skip_ > 0) {
    --frames_to_skip_;
    return count_;
  }
  frames_.push_back(frame_time);
  work_.push_back(work_time);
  // A hidden tab's one long frame is no evidence, so it must not fill the window.
  elapsed_ += std::min(frame_time, window_time / window_frames);
  if (elapsed_ < window_time || frames_.size() < window_frames) return count_;

  std::ranges::sort(frames_);
  std::ranges::sort(work_);
  const double usual = quantile(frames_, 0.5);
  // The longest frame is left out, as a stall. So is the shortest, which makes up for a late timer.
  const double mean = std::accumulate(frames_.begin() + 1, frames_.end() - 1, 0.0) /
                      static_cast<double>(frames_.size() - 2);
  if (!period_known_) {
    // Nothing is faster than the display, and the fewest particles are taken to keep up with it.
    const bool fewest = count_ == least_automatic_count;
    const double seen = std::min(fewest ? usual : mean, slowest_display);
    if (seen < period_ * margin || (fewest && seen > period_ / margin)) {
      period_ = seen;
      safe_ = failed_ = 0;
    }
  }
  // On a fast display only some frames step the world, and those are the ones that must fit.
  decide(usual, mean, quantile(work_, 0.8));
  frames_.clear();
  work_.clear();
  elapsed_ = 0;
  return count_;
}

void QualityController::decide(double usual_frame, double mean_frame, double work) {
  const double load = work / period_;
  const double slowness = mean_frame / period_;
  held_ += elapsed_;
  if (load > most_load) {
    climbed_from_ = 0;
    move_to(count_ * std::max(aimed_load / load, 0.25));
  } else if (slowness > tolerated_slowness) {
    // A few missed frames at a count that was fine have to happen twice running.
    const bool slight = usual_frame < 1.5 * period_ && climbed_from_ == 0;
    doubted_ = slight && !doubted_;
    if (!doubted_) retreat(slowness);
  } else {
    doubted_ = false;
    climbed_from_ = 0;
    if (load < least_load) climb(load > 0 ? aimed_load / load : blind_growth, load > 0);
  }
}

void QualityController::retreat(double slowness) {
  if (climbed_from_ == 0) {
    // The machine has changed, so what was learned about it is void.
    safe_ = failed_ = 0;
    move_to(count_ * std::clamp(margin / slowness, 0.25, 0.75));
    return;
  }
  const bool again = climbed_from_ == safe_;
  patience_ = again ? std::min(patience_ * 4, longest_patience) : first_patience;
  failed_ = count_;
  held_ = 0;
  move_to(again ? safe_ : climbed_from_ * margin);
  safe_ = count_;
  climbed_from_ = 0;
}

void QualityController::climb(double factor, bool measured) {
  if (count_ >= failed_) safe_ = failed_ = 0;
  if (count_ == cap_ || (failed_ != 0 && held_ < patience_)) return;
  climbed_from_ = count_;
  move_to(failed_ != 0 && !measured ? failed_ : count_ * std::min(factor, 2.0));
}

void QualityController::move_to(double count) {
  const int next = static_cast<int>(std::clamp<double>(count, least_automatic_count, cap_));
  if (next != count_) frames_to_skip_ = settling_frames;
  count_ = next;
}

}  // namespace billow
