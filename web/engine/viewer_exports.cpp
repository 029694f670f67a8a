// What <billow-view> shares with the native window: billow/view.hpp, quality.hpp and look.hpp.
#include <array>

#include "billow/billow.hpp"
#include "billow/look.hpp"
#include "billow/quality.hpp"
#include "billow/view.hpp"
#include "calls.hpp"

namespace billow::web {

struct Viewer {
  // Where functions leave results of several numbers. First, so that it has the viewer's address.
  std::array<float, 8> out{};
  Float2 size{1, 1};  // px
  OrbitCamera camera;
  Float3 anchor{};  // where the dragged node was picked
  FrameClock clock;
  QualityController quality{least_automatic_count, least_automatic_count};
};

BILLOW_EXPORT(viewer_new) int viewer_new() {
  return guarded([] { return new Viewer; });
}

BILLOW_EXPORT(viewer_free) void viewer_free(Viewer* viewer) {
  delete viewer;
}

BILLOW_EXPORT(viewer_resize) void viewer_resize(Viewer* viewer, float width, float height) {
  viewer->size = {width, height};
}

// The steps to take. Leaves their length and the clock's lead.
BILLOW_EXPORT(clock_advance) int clock_advance(Viewer* viewer, double elapsed, double step_cost) {
  const int steps = viewer->clock.advance(elapsed, step_cost);
  viewer->out = {static_cast<float>(viewer->clock.step()),
                 static_cast<float>(viewer->clock.lead())};
  return steps;
}

BILLOW_EXPORT(camera_frame)
int camera_frame(Viewer* viewer, const World* world, std::uint32_t lattice) {
  return guarded([&] {
    viewer->camera.frame(lattice_bounds(std::get<LatticeDef>(world->definition({lattice}))),
                         viewer->size);
  });
}

BILLOW_EXPORT(camera_orbit) void camera_orbit(Viewer* viewer, float x, float y) {
  viewer->camera.orbit({x, y}, viewer->size);
}

BILLOW_EXPORT(camera_pan) void camera_pan(Viewer* viewer, float x, float y) {
  viewer->camera.pan({x, y}, viewer->size);
}

BILLOW_EXPORT(camera_zoom) void camera_zoom(Viewer* viewer, float notches) {
  viewer->camera.zoom(notches);
}

// Leaves the eye, the target, the distance between them and the field of view.
BILLOW_EXPORT(camera_describe) void camera_describe(Viewer* viewer) {
  const OrbitCamera& camera = viewer->camera;
  const Float3 eye = camera.eye();
  viewer->out = {eye[0],           eye[1],           eye[2],          camera.target[0],
                 camera.target[1], camera.target[2], camera.distance, camera.field_of_view};
}

// The node at the pixel, which camera_drag then moves, or -1.
BILLOW_EXPORT(camera_pick)
int camera_pick(Viewer* viewer, const float* positions, std::size_t nodes, float x, float y,
                float reach) {
  const auto node = viewer->camera.pick({positions, 3 * nodes}, {x, y}, viewer->size, reach);
  if (!node) return -1;
  const float* position = positions + 3 * *node;
  viewer->anchor = {position[0], position[1], position[2]};
  return static_cast<int>(*node);
}

// Leaves the picked node's target.
BILLOW_EXPORT(camera_drag) void camera_drag(Viewer* viewer, float x, float y) {
  const Float3 target = viewer->camera.drag(viewer->anchor, {x, y}, viewer->size);
  viewer->out = {target[0], target[1], target[2]};
}

BILLOW_EXPORT(quality_start) void quality_start(Viewer* viewer, int count, int cap) {
  viewer->quality = QualityController(count, cap);
}

BILLOW_EXPORT(quality_observe)
int quality_observe(Viewer* viewer, double frame_time, double work_time) {
  return guarded([&] { return viewer->quality.observe(frame_time, work_time); });
}

BILLOW_EXPORT(quality_tier) void quality_tier(const Viewer* viewer) {
  give_text(tier_name(viewer->quality.tier()));
}

// Sets the number behind count = "auto", which no parameter's value can.
BILLOW_EXPORT(body_steer) int body_steer(World* world, std::uint32_t particles, int count) {
  return guarded([&] {
    ParticlesDef def = std::get<ParticlesDef>(world->definition({particles}));
    def.count.value = count;
    world->update({particles}, def);
  });
}

// Gives a number, since the springs can be too many for an int.
BILLOW_EXPORT(body_springs) int body_springs(const World* world, std::uint32_t lattice) {
  return guarded([&] {
    give_number(
        static_cast<double>(spring_count(std::get<LatticeDef>(world->definition({lattice})))));
  });
}

BILLOW_EXPORT(trail_fade) float trail_fade(double seconds) {
  return look::trail_fade(seconds);
}

}  // namespace billow::web
