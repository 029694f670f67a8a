#include "render/sprite_layer.hpp"

#include <algorithm>
#include <format>

#include "billow/error.hpp"
#include "render/shaders.hpp"
#include "render/source.hpp"
#include "render/stage.hpp"
#include "world/view_sprites.hpp"

namespace billow::render {
namespace {

// The fixed point of a pixel's light: one opaque sprite, and where more would not show.
constexpr std::string_view light_scale = "const LIGHT_UNIT = 4096.0;\nconst FULL_LIGHT = 16384u;\n";
constexpr std::uint64_t pixel_bytes = 12;

// From this many particles to a pixel, each small one gives all its light to one of its pixels.
// They are then too many for that to show.
constexpr double least_crowd = 0.5;
constexpr float most_dotted = 16;  // px²

// As in sprites.wgsl.
struct Lens {
  Matrix4 view_projection{};
  Float2 size{};
  Float2 ground{};
  float focal = 0;
  float near = 0;
  float inverse_near = 0;
  float most_dotted = 0;
};

Lens camera_lens(const OrbitCamera& camera, Size size, std::optional<float> floor) {
  Lens lens{.view_projection = camera.view_projection(size.floats()),
            .size = size.floats(),
            .focal = focal_length(camera, size)};
  lens.near = lens.view_projection[14];
  lens.inverse_near = 1 / lens.near;
  const float height = floor ? camera.eye()[1] - *floor : 0;
  if (height <= 0) return lens;
  // The camera never rolls, so the fall of a pixel's ray depends only on its row.
  const float by_row = camera.up()[1] / lens.focal / height;
  lens.ground = {-camera.forward()[1] / height - by_row * lens.size[1] / 2, by_row};
  return lens;
}

// Fits a box, with y down, to the middle of the picture.
Lens flat_lens(Float2 box, Size size) {
  const Float2 pixels = size.floats();
  Lens lens{.size = pixels, .focal = std::min(pixels[0] / box[0], pixels[1] / box[1])};
  Matrix4& matrix = lens.view_projection;
  matrix[0] = 2 * lens.focal / pixels[0];
  matrix[5] = -2 * lens.focal / pixels[1];
  matrix[12] = -matrix[0] * box[0] / 2;
  matrix[13] = -matrix[5] * box[1] / 2;
  matrix[15] = 1;
  return lens;
}

}  // namespace

SpriteLayer::SpriteLayer(NativeDevice& device)
    : paint_(make_compute(
          device, world::with_sprites(std::string(light_scale).append(shaders::sprites)), "main")),
      glow_(make_compute(device, std::string(light_scale).append(shaders::glow), "main")),
      black_(make_texture(device, {1, 1}, picture_format, WGPUTextureUsage_TextureBinding)),
      no_depth_(make_texture(device, {1, 1}, depth_format,
                             WGPUTextureUsage_RenderAttachment | WGPUTextureUsage_TextureBinding,
                             stage_samples)) {}

void SpriteLayer::draw(Recorder& recorder, std::span<const ParticleBody> pools, const View& view,
                       Size size, const Scenery& scenery, WGPUTextureView picture) {
  NativeDevice& device = recorder.device();
  const GpuLimits& limits = device.info().limits;
  const std::uint64_t pixels = std::uint64_t{1} * size.width * size.height;
  if (pixels * pixel_bytes > limits.binding_bytes) {
    throw Error(ErrorKind::bad_input,
                std::format("size must be at most {} pixels for sprites on this device, not {}x{}",
                            limits.binding_bytes / pixel_bytes, size.width, size.height),
                "size");
  }
  light_.resize(device, pixels * pixel_bytes);

  for (const auto& [def, parts] : pools) {
    Lens lens = def->dimensions == 3 ? camera_lens(view.camera, size, scenery.floor)
                                     : flat_lens(def->box, size);
    double count = 0;
    for (const DevicePart& part : parts) count += static_cast<double>(part.count);
    if (count > least_crowd * static_cast<double>(pixels)) lens.most_dotted = most_dotted;
    const Resource seen = recorder.uniform(lens);
    for (const DevicePart& part : parts) {
      if (part.count == 0) continue;
      const std::uint32_t groups = groups_for(part.count, 256);
      const std::uint32_t down = groups_for(groups, limits.workgroups_per_dimension);
      recorder.dispatch(
          paint_,
          {recorder.uniform(world::sprite_job(*def, part, static_cast<float>(view.lead))),
           whole(device, part.head), whole(device, part.tail != 0 ? part.tail : part.life),
           whole(device, part.life), seen,
           scenery.depth != nullptr ? scenery.depth : no_depth_.view.get(), light_},
          groups_for(groups, down), down);
    }
  }
  recorder.dispatch(
      glow_, {light_, scenery.picture != nullptr ? scenery.picture : black_.view.get(), picture},
      groups_for(size.width, 32), groups_for(size.height, 8));
}

}  // namespace billow::render
