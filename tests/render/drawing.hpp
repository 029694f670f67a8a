// Small pictures of worlds.
#pragma once

#include "billow/render/renderer.hpp"
#include "render/image.hpp"

namespace billow::test {

using render::Style;
using render::View;

inline constexpr render::Size size{200, 120};
inline constexpr double frame_time = 1.0 / 60;

// Held to WebGPU's default limits, and never destroyed, as with shared_gpu().
inline const std::shared_ptr<gpu::Device>& plain_gpu() {
  static const auto* const device =
      new std::shared_ptr<gpu::Device>(open_gpu({.default_limits = true}));
  return *device;
}

// One for all tests, so that its shaders compile once.
inline render::Renderer& renderer() {
  static auto* const shared = new render::Renderer(plain_gpu(), size);
  return *shared;
}

inline World world_of(const std::vector<BodyDef>& bodies, Backend backend = Backend::gpu) {
  renderer().resize(size);
  renderer().clear_trails();
  return World(bodies, {.backend = backend, .device = plain_gpu()});
}

inline Image picture(World& world, const View& view = {}) {
  renderer().draw(world, view);
  const auto [width, height] = renderer().size();
  Image image{width, height, std::vector<std::uint8_t>(4 * width * height)};
  renderer().read(image.rgba);
  return image;
}

// Face on, so that nothing is faded by its depth.
inline View front_view(float half_height, Style style = Style::springs) {
  View view{.camera = {.yaw = 0, .pitch = 0},
            .stage = {{-half_height, -half_height, 0}, {half_height, half_height, 0}},
            .style = style};
  view.camera.frame(view.stage, renderer().size().floats());
  return view;
}

inline Float2 pixel_of(const View& view, Float3 point) {
  return view.camera.project(point, renderer().size().floats()).value_or(Float2{});
}

}  // namespace billow::test
