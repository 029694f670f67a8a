// Lets cloth come to rest with every clock stopped.
#include <algorithm>
#include <cmath>

#include "world/cloth_plan.hpp"
#include "world/world_impl.hpp"

namespace billow {
namespace {

constexpr double longest_settling = 600;          // s
constexpr double shortest_settling_frame = 1e-3;  // s; shorter ones would only take longer
// Characters take half of the settling to reach their first pose, but no more than this.
constexpr double longest_dressing = 2;  // s

// 0 ends it.
void set_settling(world::Simulations simulations, double seconds) {
  for (const auto& simulation : simulations) {
    if (world::Cloth* cloth = world::as_cloth(*simulation)) cloth->set_settling(seconds);
    world::Collider* collider = world::as_collider(*simulation);
    if (collider == nullptr) continue;
    if (seconds > 0) {
      collider->begin_settling(std::min(seconds / 2, longest_dressing));
    } else {
      collider->end_settling();
    }
  }
}

}  // namespace

void World::settle(double seconds, double frame_time) {
  settle(seconds, frame_time, [] { return false; });
}

void World::settle(double seconds, double frame_time, const std::function<bool()>& stop) {
  if (std::isnan(seconds) || seconds < 0 || seconds > longest_settling) {
    world::reject("seconds", "must be from 0 to " + world::format_number(longest_settling) +
                                 ", not " + world::format_number(seconds));
  }
  world::check_frame_time(frame_time);
  impl_->wardrobe.require_worn(impl_->simulations);
  if (seconds == 0 || frame_time == 0 || !impl_->stage) return;
  const double dt = std::clamp(frame_time, shortest_settling_frame, world::longest_cloth_frame);
  const int frames = std::max(static_cast<int>(std::lround(seconds / dt)), 1);
  set_settling(impl_->simulations, frames * dt);
  impl_->wardrobe.refresh_all();
  for (int frame = 0; frame < frames && !stop(); ++frame) impl_->stage->step(dt, 1);
  set_settling(impl_->simulations, 0);
  impl_->catch_up_all(impl_->simulations);
}

}  // namespace billow
