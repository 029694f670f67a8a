#include "billow/render/renderer.hpp"

#include <algorithm>
#include <cstring>
#include <format>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "billow/error.hpp"
#include "render/cloth_layer.hpp"
#include "render/lattice_mesh.hpp"
#include "render/particle_layer.hpp"
#include "render/solid_layer.hpp"
#include "render/source.hpp"
#include "render/sprite_layer.hpp"
#include "render/stage.hpp"

namespace billow::render {
namespace {

// Pixels in one readback, which bounds the staging memory.
constexpr int band_pixels = 1 << 22;

std::shared_ptr<NativeDevice> native(const std::shared_ptr<gpu::Device>& device) {
  auto found = std::dynamic_pointer_cast<NativeDevice>(device ? device : for_drawing().device);
  if (!found) throw Error(ErrorKind::bad_input, "device must come from open_gpu", "device");
  return found;
}

}  // namespace

struct Renderer::Impl {
  struct BodyState {
    Source source;
    LatticeMesh mesh;
  };

  explicit Impl(std::shared_ptr<NativeDevice> opened)
      : device(std::move(opened)), recorder(*device) {}

  std::shared_ptr<NativeDevice> device;
  Recorder recorder;
  Size size{0, 0};
  Texture picture;
  std::array<Texture, 2> underlays;  // what is drawn so far, when more goes over it
  Storage readback;
  std::map<std::uint64_t, BodyState> bodies;
  // Made on first use, as each compiles shaders.
  std::optional<ParticleLayer> particle_layer;
  std::optional<SpriteLayer> sprite_layer;
  std::optional<LatticeKernels> kernels;
  std::optional<Stage> stage;
  std::optional<ClothLayer> cloth_layer;
  std::optional<SolidLayer> solid_layer;
  // Kept between frames for their capacity.
  std::vector<ParticleBody> particles;
  std::vector<ParticleBody> pools;
  std::vector<Surface> meshes;
  std::vector<Wires> wires;
  std::vector<Body> cloths;
  std::vector<Body> colliders;
  std::vector<const Layer*> layers;

  void add_lattice(BodyState& state, const LatticeDef& def, std::span<const DevicePart> parts,
                   const View& view) {
    if (!kernels) kernels.emplace(*device);
    state.mesh.update(recorder, *kernels, def, parts, view, size);
    meshes.push_back(state.mesh.mesh());
    if (view.style != Style::springs) return;
    meshes.back().only_shadow = true;
    wires.push_back(state.mesh.wires());
  }

  void update_layers(World& world, const View& view) {
    layers.clear();
    if (!cloths.empty()) {
      if (!cloth_layer) cloth_layer.emplace(*device);
      cloth_layer->update(world, cloths, view.style);
      layers.push_back(&*cloth_layer);
    }
    if (!colliders.empty()) {
      if (!solid_layer) solid_layer.emplace(*device);
      solid_layer->update(world, colliders, view);
      layers.push_back(&*solid_layer);
    }
  }

  // Where to draw something that has `later` layers over it.
  WGPUTextureView target(int later) {
    if (later == 0) return picture.view.get();
    Texture& underlay = underlays[later - 1];
    if (!underlay.view) {
      underlay = make_texture(*device, size, picture_format,
                              WGPUTextureUsage_RenderAttachment | WGPUTextureUsage_TextureBinding |
                                  WGPUTextureUsage_StorageBinding);
    }
    return underlay.view.get();
  }

  // The 3D bodies, then the pools' sprites, then the other particles and their trails.
  void compose(const World& world, const View& view, bool staged) {
    const int last = particles.empty() ? 0 : 1;
    Scenery below;
    if (staged) {
      if (!stage) stage.emplace(*device);
      below = {.picture = target(last + (pools.empty() ? 0 : 1)), .floor = floor_height(world)};
      stage->draw(recorder, meshes, wires, layers, below.floor, view, size, below.picture,
                  !pools.empty());
      below.depth = stage->depth();
    }
    if (!pools.empty()) {
      if (!sprite_layer) sprite_layer.emplace(*device);
      sprite_layer->draw(recorder, pools, view, size, below, target(last));
      below.picture = target(last);
    }
    if (!particles.empty()) {
      if (!particle_layer) particle_layer.emplace(*device);
      particle_layer->draw(recorder, particles, view, size, below.picture, target(0));
    } else if (below.picture == nullptr) {
      wgpuRenderPassEncoderEnd(recorder.begin_pass(target(0)).get());
    }
  }

  void draw(World& world, View view, bool only_trails) {
    if (has_moving_mesh(world)) view.lead = 0;
    recorder.discard();
    std::erase_if(bodies, [&](const auto& entry) {
      return !std::ranges::binary_search(world.bodies(), entry.first, {}, &Body::id);
    });
    particles.clear();
    pools.clear();
    meshes.clear();
    wires.clear();
    cloths.clear();
    colliders.clear();
    bool staged = false;
    for (const Body body : world.bodies()) {
      const BodyDef& def = world.definition(body);
      const auto* field = std::get_if<ParticlesDef>(&def);
      const bool has_trails = field != nullptr && !is_pool(*field);
      if (std::holds_alternative<EmitterDef>(def) || std::holds_alternative<ForceDef>(def) ||
          (only_trails && !has_trails)) {
        continue;
      }
      staged |= dimensions(def) == 3;
      if (field != nullptr) {
        (has_trails ? particles : pools)
            .push_back({field, bodies[body.id].source.parts(*device, world, body)});
      } else if (const auto* lattice = std::get_if<LatticeDef>(&def)) {
        BodyState& state = bodies[body.id];
        add_lattice(state, *lattice, state.source.parts(*device, world, body), view);
      } else if (std::holds_alternative<ClothDef>(def)) {
        cloths.push_back(body);
      } else if (std::get<ColliderDef>(def).shape != Shape::plane || !is_floor(world.solid(body))) {
        colliders.push_back(body);
      }
    }
    update_layers(world, view);

    compose(world, view, staged);
    recorder.submit();
  }
};

WorldOptions for_drawing(WorldOptions options) {
  if (!options.device) options.device = open_gpu();
  if (!options.device) {
    throw Error(ErrorKind::no_device,
                "drawing needs a WebGPU adapter and none was found; install a Vulkan driver, or "
                "Mesa's lavapipe to draw without a GPU");
  }
  if (options.backend == Backend::automatic) {
    options.backend = options.device->info().software ? Backend::cpu : Backend::gpu;
  }
  return options;
}

Renderer::Renderer(const std::shared_ptr<gpu::Device>& device, Size size)
    : impl_(std::make_unique<Impl>(native(device))) {
  resize(size);
}

Renderer::~Renderer() = default;

void Renderer::resize(Size size) {
  const std::uint64_t most_pixels = impl_->device->info().limits.binding_bytes / 4;
  if (std::min(size.width, size.height) < 1 || std::max(size.width, size.height) > max_side ||
      std::uint64_t{1} * size.width * size.height > most_pixels) {
    throw Error(
        ErrorKind::bad_input,
        std::format("size must be from 1 to {} pixels a side and at most {} in all, not {}x{}",
                    max_side, most_pixels, size.width, size.height),
        "size");
  }
  if (size == impl_->size) return;
  impl_->picture =
      make_texture(*impl_->device, size, picture_format,
                   WGPUTextureUsage_StorageBinding | WGPUTextureUsage_RenderAttachment |
                       WGPUTextureUsage_TextureBinding | WGPUTextureUsage_CopySrc);
  impl_->underlays = {};
  impl_->size = size;
}

Size Renderer::size() const {
  return impl_->size;
}

void Renderer::clear_trails() {
  if (impl_->particle_layer) impl_->particle_layer->clear_trails();
}

Trails Renderer::trails() {
  return impl_->particle_layer ? impl_->particle_layer->trails(*impl_->device) : Trails();
}

void Renderer::set_trails(const Trails& trails) {
  Impl& self = *impl_;
  if (trails.pixels.empty() && !self.particle_layer) return;
  if (!trails.pixels.empty() && std::ssize(trails.pixels) != self.size.width * self.size.height)
    throw Error(ErrorKind::bad_input, "trails must have a word for each pixel", "trails");
  if (!self.particle_layer) self.particle_layer.emplace(*self.device);
  self.particle_layer->set_trails(*self.device, trails, self.size);
}

void Renderer::draw(World& world, const View& view) {
  impl_->draw(world, view, false);
}

void Renderer::draw_trails(World& world, const View& view) {
  impl_->draw(world, view, true);
}

void Renderer::finish() {
  impl_->device->finish();
}

void Renderer::read(std::span<std::uint8_t> rgba) {
  Impl& self = *impl_;
  const auto width = static_cast<std::uint32_t>(self.size.width);
  const auto height = static_cast<std::uint32_t>(self.size.height);
  const std::size_t row_bytes = std::size_t{4} * width;
  if (rgba.size() != row_bytes * height) {
    throw Error(ErrorKind::bad_input, "rgba must hold four bytes for each pixel", "rgba");
  }
  const std::uint32_t pitch = 256 * groups_for(row_bytes, 256);
  const std::uint32_t band = std::min(band_pixels / width, height);
  self.readback.resize(*self.device, std::uint64_t{pitch} * band);
  for (std::uint32_t top = 0; top < height; top += band) {
    const WGPUExtent3D extent{width, std::min(band, height - top), 1};
    const WGPUTexelCopyTextureInfo from{
        self.picture.texture.get(), 0, {0, top, 0}, WGPUTextureAspect_All};
    const WGPUTexelCopyBufferInfo to{{0, pitch, extent.height}, self.readback.handle()};
    wgpuCommandEncoderCopyTextureToBuffer(self.recorder.encoder(), &from, &to, &extent);
    self.recorder.submit();
    self.device->read(self.readback.id(), 0, std::uint64_t{pitch} * extent.height,
                      [&](std::span<const std::byte> bytes) {
                        for (std::size_t y = 0; y < extent.height; ++y) {
                          std::memcpy(&rgba[(top + y) * row_bytes], &bytes[y * pitch], row_bytes);
                        }
                      });
    self.device->finish();
  }
}

WGPUTextureViewImpl* Renderer::picture() const {
  return impl_->picture.view.get();
}

}  // namespace billow::render
