#include "render/filming_sink.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace billow::render {
namespace {

// By then a trail has lost all but a 500th of its brightness.
constexpr double trail_seconds = 2.05;
constexpr double camera_lag = 0.12;  // s

}  // namespace

FilmingSink::FilmingSink(const io::Scene& scene, const PictureOptions& options)
    : frames_(scene.frames),
      fps_(scene.fps),
      every_(options.every),
      size_(options.size.value_or(Size{})),
      viewpoint_(options.viewpoint),
      view_{.style = options.style} {
  viewpoint_.validate();
  viewpoint_.turn(view_.camera);
  for (const BodyDef& def : io::definitions(scene)) {
    const auto* particles = std::get_if<ParticlesDef>(&def);
    if (particles != nullptr && !is_pool(*particles)) {
      trail_frames_ = static_cast<int>(std::ceil(trail_seconds * fps_));
    }
  }
}

WorldOptions FilmingSink::prepare(WorldOptions options) {
  options = for_drawing(std::move(options));
  renderer_.emplace(options.device, size_);
  return options;
}

int FilmingSink::samples() const {
  return every_ ? io::Samples{frames_, *every_}.count() : 1;
}

// The first frame to keep that is not before `frame`.
int FilmingSink::kept_from(int frame) const {
  if (!every_) return frames_;
  return frame + std::min((*every_ - frame % *every_) % *every_, frames_ - frame);
}

int FilmingSink::after(int frame) const {
  return std::max(frame + 1, kept_from(frame + 1) - trail_frames_);
}

// A still frames the bodies as they are. A film frames all that they have visited, so that its
// camera only ever draws back, but it travels with characters.
void FilmingSink::aim(World& world, int frame) {
  const Bounds now = current_bounds(world);
  if (!every_) {
    view_.stage = now;
  } else if (frame == 0) {
    view_.stage = visited_ = merge(starting_bounds(world), now);
    tracker_.advance(world, 0);
  } else {
    const double seconds = (frame - std::exchange(aimed_at_, frame)) / fps_;
    const Float3 travel = tracker_.advance(world, seconds);
    view_.stage = moved(view_.stage, travel);
    visited_ = merge(moved(visited_, travel), now);
    const auto share = static_cast<float>(1 - std::exp(-seconds / camera_lag));
    for (int axis = 0; axis < 3; ++axis) {
      view_.stage.low[axis] = std::lerp(view_.stage.low[axis], visited_.low[axis], share);
      view_.stage.high[axis] = std::lerp(view_.stage.high[axis], visited_.high[axis], share);
    }
  }
  viewpoint_.frame(view_.camera, view_.stage, size_);
}

void FilmingSink::add(World& world, int frame) {
  if (!renderer_) renderer_.emplace(world.device(), size_);
  const int wait = kept_from(frame) - frame;
  if (wait > trail_frames_) return;
  if (wait == trail_frames_) renderer_->clear_trails();
  view_.elapsed = frame == 0 ? 0 : 1 / fps_;
  if (wait > 0) {
    renderer_->draw_trails(world, view_);
    // Or the next step would wait for it, and be timed as slower.
    renderer_->finish();
    return;
  }
  aim(world, frame);
  renderer_->draw(world, view_);
  rgba_.resize(std::size_t{4} * size_.width * size_.height);
  renderer_->read(rgba_);
  record(rgba_, frame);
}

void FilmingSink::keep(io::Bookmark& bookmark) {
  Trails trails = bookmark.restoring() ? Trails() : renderer_->trails();
  bookmark(view_.stage, visited_, tracker_, aimed_at_, trails.pixels, trails.splats);
  if (bookmark.restoring()) renderer_->set_trails(trails);
}

}  // namespace billow::render
