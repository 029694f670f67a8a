// The few shapes of WebGPU object that drawing needs, without their descriptors.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string_view>
#include <vector>

#include "billow/render/renderer.hpp"
#include "gpu/native_device.hpp"
#include "gpu/queue.hpp"

namespace billow::render {

using gpu::NativeDevice;
using Float4 = std::array<float, 4>;
using ComputePipeline = BILLOW_WGPU(ComputePipeline);
using RenderPipeline = BILLOW_WGPU(RenderPipeline);
using RenderPass = BILLOW_WGPU(RenderPassEncoder);

inline constexpr WGPUTextureFormat picture_format = WGPUTextureFormat_RGBA8Unorm;
inline constexpr WGPUTextureFormat depth_format = WGPUTextureFormat_Depth32Float;

struct Texture {
  BILLOW_WGPU(Texture) texture;
  BILLOW_WGPU(TextureView) view;
};

Texture make_texture(NativeDevice& device, Size size, WGPUTextureFormat format,
                     WGPUTextureUsage usage, std::uint32_t samples = 1);

// Filters linearly and clamps to the edge.
BILLOW_WGPU(Sampler)
make_sampler(NativeDevice& device, WGPUCompareFunction compare = WGPUCompareFunction_Undefined);

// Pipelines take their layout from what their entry points use.
ComputePipeline make_compute(NativeDevice& device, std::string_view wgsl, std::string_view entry);

struct RenderRecipe {
  std::string_view wgsl;
  std::string_view vertex;
  std::string_view fragment{};  // empty draws only depth
  std::span<const WGPUVertexBufferLayout> buffers{};
  WGPUPrimitiveTopology topology = WGPUPrimitiveTopology_TriangleList;
  WGPUTextureFormat format = picture_format;
  bool blends = false;  // the fragment's colour is premultiplied by its alpha
  WGPUCompareFunction depth_test = WGPUCompareFunction_Undefined;  // by default, no depth buffer
  bool writes_depth = false;
  std::uint32_t samples = 1;
};

RenderPipeline make_render(NativeDevice& device, const RenderRecipe& recipe);

// Vertex buffers that each hold one vec4f, for @location(0), @location(1) and so on.
std::span<const WGPUVertexBufferLayout> vec4_buffers(std::size_t count, WGPUVertexStepMode step);

// What one @binding of group 0 gets.
struct Resource : WGPUBindGroupEntry {
  Resource(WGPUBuffer whole, std::uint64_t first_byte, std::uint64_t bytes)
      : WGPUBindGroupEntry{.buffer = whole, .offset = first_byte, .size = bytes} {}
  Resource(WGPUTextureView view) : WGPUBindGroupEntry{.textureView = view} {}
  Resource(WGPUSampler filter) : WGPUBindGroupEntry{.sampler = filter} {}
};

// A storage and vertex buffer that is replaced, by zeros, when its size changes.
class Storage {
 public:
  // True if it was replaced.
  bool resize(NativeDevice& device, std::uint64_t bytes);

  template <class T>
  void assign(NativeDevice& device, const std::vector<T>& values) {
    resize(device, values.size() * sizeof(T));
    device.write(id(), 0, std::as_bytes(std::span(values)));
  }

  [[nodiscard]] BufferId id() const { return buffer_.id(); }
  [[nodiscard]] WGPUBuffer handle() const { return handle_; }
  operator Resource() const { return {handle_, 0, bytes_}; }

 private:
  gpu::Buffer buffer_;
  WGPUBuffer handle_ = nullptr;
  std::uint64_t bytes_ = 0;
};

// Three vertex indices for each triangle.
class Triangles {
 public:
  Triangles() = default;
  Triangles(NativeDevice& device, std::span<const std::uint32_t> indices);

  void bind(const RenderPass& pass) const;
  // Call bind() first.
  void draw(const RenderPass& pass, std::size_t instance = 0) const;
  [[nodiscard]] bool empty() const { return count_ == 0; }

 private:
  BILLOW_WGPU(Buffer) buffer_;
  std::uint32_t count_ = 0;
};

// From `first_byte` on.
void set_vertices(const RenderPass& pass, std::uint32_t slot, WGPUBuffer buffer,
                  std::uint64_t first_byte = 0);

// The commands of one submission, and the constants that they read.
class Recorder {
 public:
  explicit Recorder(NativeDevice& device) : device_(device) {}

  [[nodiscard]] NativeDevice& device() const { return device_; }
  WGPUCommandEncoder encoder();

  // Valid for this submission.
  template <class T>
  Resource uniform(const T& value) {
    static_assert(sizeof(T) <= slot_bytes && sizeof(T) % 16 == 0);
    return add_uniform(std::as_bytes(std::span(&value, 1)));
  }

  // Resource i goes to @binding(i).
  void dispatch(const ComputePipeline& pipeline, std::initializer_list<Resource> resources,
                std::uint32_t x, std::uint32_t y = 1);
  void use(const RenderPass& pass, const RenderPipeline& pipeline,
           std::initializer_list<Resource> resources);

  // Clears colour to black and depth to zero. Colour or depth may be null. With `resolved`, both
  // have several samples and only that is kept, and the depth if that is asked for.
  RenderPass begin_pass(WGPUTextureView colour, WGPUTextureView depth = nullptr,
                        WGPUTextureView resolved = nullptr, bool keep_depth = false);

  void submit();
  // Forgets what was recorded, as after an error.
  void discard();

 private:
  static constexpr std::size_t slot_bytes = 256;
  static constexpr std::size_t block_bytes = 64 * slot_bytes;

  Resource add_uniform(std::span<const std::byte> value);
  BILLOW_WGPU(BindGroup) bind(WGPUBindGroupLayout owned, std::initializer_list<Resource> resources);

  NativeDevice& device_;
  BILLOW_WGPU(CommandEncoder) encoder_;
  std::vector<gpu::Buffer> blocks_;
  std::vector<std::byte> constants_;
  std::vector<WGPUBindGroupEntry> entries_;
};

// Workgroups of `size` that cover `count`.
inline std::uint32_t groups_for(std::uint64_t count, std::uint32_t size) {
  return static_cast<std::uint32_t>((count + size - 1) / size);
}

}  // namespace billow::render
