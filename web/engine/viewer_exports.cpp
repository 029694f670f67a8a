// What <billow-view> shares with the native window: billow/view.hpp, quality.hpp and look.hpp.
#include <algorithm>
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
  Bounds bounds;
  Float3 anchor{};  // where the dragged body was picked
  Float3 offset{};  // of the held vertex from there
  Leash leash;
  Ray ray;
  float clear = 0;  // how far the ray goes before it meets something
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

BILLOW_EXPORT(world_has_moving_mesh) bool world_has_moving_mesh(const World* world) {
  return has_moving_mesh(*world);
}

BILLOW_EXPORT(camera_frame)
int camera_frame(Viewer* viewer, const World* world, std::uint32_t lattice) {
  return guarded([&] {
    viewer->camera.frame(lattice_bounds(std::get<LatticeDef>(world->definition({lattice}))),
                         viewer->size);
  });
}

// Leaves the lowest and the highest corner of what a camera should frame.
BILLOW_EXPORT(viewer_bounds) int viewer_bounds(Viewer* viewer, const World* world) {
  return guarded([&] {
    const auto [low, high] = viewer->bounds = starting_bounds(*world);
    std::ranges::copy(high, std::ranges::copy(low, viewer->out.data()).out);
  });
}

// Frames what viewer_bounds found last, with OrbitCamera's `shift`.
BILLOW_EXPORT(camera_frame_bounds) void camera_frame_bounds(Viewer* viewer, float shift) {
  viewer->camera.shift = shift;
  viewer->camera.frame(viewer->bounds, viewer->size);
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

// Starts a ray through the pixel, for camera_cast.
BILLOW_EXPORT(camera_ray) int camera_ray(Viewer* viewer, const World* world, float x, float y) {
  return guarded([&] {
    viewer->ray = viewer->camera.ray({x, y}, viewer->size);
    // Between its vertices, cloth can dip a little into what it lies on.
    viewer->clear = 1.01F * clear_distance(*world, viewer->ray);
  });
}

// One more than the vertex where the ray meets the cloth, which camera_drag then moves. It is 0 if
// the ray misses, or has met something nearer.
BILLOW_EXPORT(camera_cast)
int camera_cast(Viewer* viewer, const World* world, std::uint32_t cloth, const float* numbers,
                std::size_t count) {
  return guarded([&]() -> std::size_t {
    const auto& def = std::get<ClothDef>(world->definition({cloth}));
    // The cloth may have been remade while its positions were on their way.
    if (count != 3 * element_count(def)) return 0;
    const std::span positions(numbers, count);
    const auto hit = cast_ray(viewer->ray, positions, mesh_of(def)->triangles);
    if (!hit || hit->distance >= viewer->clear) return 0;
    viewer->clear = hit->distance;
    viewer->anchor = hit->point;
    for (int axis = 0; axis < 3; ++axis)
      viewer->offset[axis] = positions[3 * hit->vertex + axis] - hit->point[axis];
    viewer->leash = Leash(def, positions, hit->vertex);
    return hit->vertex + 1;
  });
}

// Leaves the picked node's target.
BILLOW_EXPORT(camera_drag) void camera_drag(Viewer* viewer, float x, float y) {
  Float3 target = viewer->camera.drag(viewer->anchor, {x, y}, viewer->size);
  for (int axis = 0; axis < 3; ++axis) target[axis] += viewer->offset[axis];
  std::ranges::copy(viewer->leash.limit(target), viewer->out.data());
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
