// What the pointer does to the 3D bodies and the camera.
#pragma once

#include <cstddef>
#include <optional>

#include "billow/view.hpp"
#include "billow/world.hpp"

namespace billow::app {

class Pointer {
 public:
  // Call it once a frame. `scale` is Overlay::scale.
  void update(World& world, OrbitCamera& camera, float scale);

 private:
  struct Grip {
    Body body;
    std::size_t node = 0;  // or vertex
    Float3 anchor{};       // the point that was picked
    Float3 offset{};       // from there to the node
    Leash leash{};
  };

  static std::optional<Grip> pick_cloth(World& world, const Ray& ray);
  static std::optional<Grip> pick(World& world, const OrbitCamera& camera, Float2 pixel,
                                  Float2 size, float reach);
  void start(World& world, OrbitCamera& camera, float scale);
  void drag(World& world, const OrbitCamera& camera, float scale);

  std::optional<Grip> grip_;
  // What a drag that began on the background does.
  void (OrbitCamera::*steer_)(Float2, Float2) = nullptr;
};

}  // namespace billow::app
