#include "cloth_scene.hpp"

#include <format>
#include <thread>

#include "support/crossings.hpp"

namespace billow::bench {
namespace {

constexpr double most_mean_strain = 0.01;
constexpr double most_p99_strain = 0.05;
constexpr int fall_frame = 15;
constexpr double least_fall = 0.2;  // m

// The middle of the sheet lies on the sphere's cap, within about 35° of the top.
bool is_on_sphere(const Scene& scene, const std::vector<float>& positions) {
  const std::size_t middle = scene.side / 2 * (scene.side + 1);
  return positions[3 * middle + 1] > 0.8F * std::get<ColliderDef>(scene.bodies[1]).radius;
}

}  // namespace

Scene::Scene(Motion motion, Meshing meshing, int side)
    : motion(motion),
      meshing(meshing),
      side(side),
      bodies(std::array{test::hang_scene, test::drape_scene, test::pile_scene}.at(
          static_cast<int>(motion))(meshing, side)),
      empty_gauge(sheet()) {}

Scene::Scene(std::vector<BodyDef> dressed)
    : motion(Motion::walk),
      meshing(Meshing::regular),
      side(0),
      bodies(std::move(dressed)),
      empty_gauge(sheet()) {}

std::string Scene::name() const {
  return std::format("{} {}{}", motion_name(), side,
                     meshing == Meshing::irregular                       ? ", irregular"
                     : motion == Motion::drape && sheet().self_collision ? ", self-colliding"
                                                                         : "");
}

Judge::Judge(const Scene& scene, const std::vector<float>& start)
    : scene_(scene),
      gauge_(scene.empty_gauge),
      unmeasured_frames_(scene.frames() / (scene.motion == Motion::hang ? 3 : 2)),
      start_height_(test::centroid(start)[1]) {}

bool Judge::wants(int frame) const {
  return frame == fall_frame || frame > unmeasured_frames_ || scene_.sheet().self_collision;
}

void Judge::see(int frame, const std::vector<float>& positions) {
  frame_ = frame;
  if (scene_.sheet().self_collision) {
    counts_.push_back(std::async(std::launch::async, [this, positions] {
      return test::count_crossings({positions, mesh_of(scene_.sheet())->triangles});
    }));
    collect_counts(std::thread::hardware_concurrency());
  }
  if (frame == fall_frame) fall_ = start_height_ - test::centroid(positions)[1];
  if (frame <= unmeasured_frames_) return;
  gauge_.measure(positions);
  if (scene_.motion == Motion::drape) stays_on_ &= is_on_sphere(scene_, positions);
}

// The comparisons are written so that NaN fails.
bool Judge::has_failed() const {
  if (crossed_frames_ > 0) return true;
  if (scene_.motion == Motion::hang && frame_ >= fall_frame && !(fall_ >= least_fall)) return true;
  if (frame_ <= unmeasured_frames_) return false;
  const double seen =
      static_cast<double>(frame_ - unmeasured_frames_) / (scene_.frames() - unmeasured_frames_);
  const bool may_pass = stays_on_ && gauge_.mean() * seen <= most_mean_strain &&
                        gauge_.percentile(1 - 0.01 / seen) <= most_p99_strain;
  return !may_pass;
}

void Judge::collect_counts(std::size_t most_left) {
  for (; counts_.size() > most_left; counts_.pop_front())
    crossed_frames_ += counts_.front().get() > 0 ? 1 : 0;
}

Quality Judge::quality() {
  collect_counts(0);
  return {gauge_.mean(), gauge_.percentile(0.99), fall_,
          stays_on_,     crossed_frames_,         frame_ == scene_.frames() && !has_failed()};
}

std::string format_quality(const Scene& scene, const Quality& quality) {
  std::string motion = quality.stays_on ? "stays on" : "comes off";
  if (scene.motion == Motion::hang) motion = std::format("falls {:.3f} m", quality.fall);
  if (scene.sheet().self_collision && quality.stays_on)
    motion = std::format("crossings in {} frames", quality.crossed_frames);
  return std::format("{:.2f}%, {:.2f}%, {}{}", 100 * quality.mean_strain, 100 * quality.p99_strain,
                     motion, quality.passes ? "" : ", MISSED");
}

}  // namespace billow::bench
