#include "render/webgpu.hpp"

#include <algorithm>
#include <cstring>

#include "gpu/transfer.hpp"

namespace billow::render {
namespace {

using gpu::to_wgpu;

BILLOW_WGPU(ShaderModule) compile(NativeDevice& device, std::string_view wgsl) {
  WGPUShaderSourceWGSL source{{nullptr, WGPUSType_ShaderSourceWGSL}, to_wgpu(wgsl)};
  const WGPUShaderModuleDescriptor descriptor{&source.chain, {}};
  BILLOW_WGPU(ShaderModule) module(wgpuDeviceCreateShaderModule(device.handle(), &descriptor));
  device.check();
  return module;
}

}  // namespace

Texture make_texture(NativeDevice& device, Size size, WGPUTextureFormat format,
                     WGPUTextureUsage usage, std::uint32_t samples) {
  const WGPUTextureDescriptor descriptor{
      .usage = usage,
      .dimension = WGPUTextureDimension_2D,
      .size = {static_cast<std::uint32_t>(size.width), static_cast<std::uint32_t>(size.height), 1},
      .format = format,
      .mipLevelCount = 1,
      .sampleCount = samples};
  gpu::require_device_memory(device, std::uint64_t{4} * size.width * size.height * samples);
  Texture made;
  made.texture.reset(wgpuDeviceCreateTexture(device.handle(), &descriptor));
  device.check();
  made.view.reset(wgpuTextureCreateView(made.texture.get(), nullptr));
  return made;
}

BILLOW_WGPU(Sampler) make_sampler(NativeDevice& device, WGPUCompareFunction compare) {
  const WGPUSamplerDescriptor descriptor{.addressModeU = WGPUAddressMode_ClampToEdge,
                                         .addressModeV = WGPUAddressMode_ClampToEdge,
                                         .addressModeW = WGPUAddressMode_ClampToEdge,
                                         .magFilter = WGPUFilterMode_Linear,
                                         .minFilter = WGPUFilterMode_Linear,
                                         .mipmapFilter = WGPUMipmapFilterMode_Nearest,
                                         .compare = compare,
                                         .maxAnisotropy = 1};
  return BILLOW_WGPU(Sampler)(wgpuDeviceCreateSampler(device.handle(), &descriptor));
}

ComputePipeline make_compute(NativeDevice& device, std::string_view wgsl, std::string_view entry) {
  const auto module = compile(device, wgsl);
  const WGPUComputePipelineDescriptor descriptor{
      .compute = {.module = module.get(), .entryPoint = to_wgpu(entry)}};
  ComputePipeline pipeline(wgpuDeviceCreateComputePipeline(device.handle(), &descriptor));
  device.check();
  return pipeline;
}

RenderPipeline make_render(NativeDevice& device, const RenderRecipe& recipe) {
  const auto module = compile(device, recipe.wgsl);
  const WGPUBlendComponent over{WGPUBlendOperation_Add, WGPUBlendFactor_One,
                                WGPUBlendFactor_OneMinusSrcAlpha};
  const WGPUBlendState blend{over, over};
  const WGPUColorTargetState target{.format = recipe.format,
                                    .blend = recipe.blends ? &blend : nullptr,
                                    .writeMask = WGPUColorWriteMask_All};
  const WGPUFragmentState fragment{.module = module.get(),
                                   .entryPoint = to_wgpu(recipe.fragment),
                                   .targetCount = 1,
                                   .targets = &target};
  const WGPUStencilFaceState no_stencil{WGPUCompareFunction_Always, WGPUStencilOperation_Keep,
                                        WGPUStencilOperation_Keep, WGPUStencilOperation_Keep};
  const WGPUDepthStencilState depth{
      .format = depth_format,
      .depthWriteEnabled = recipe.writes_depth ? WGPUOptionalBool_True : WGPUOptionalBool_False,
      .depthCompare = recipe.depth_test,
      .stencilFront = no_stencil,
      .stencilBack = no_stencil};
  const WGPURenderPipelineDescriptor descriptor{
      .vertex = {.module = module.get(),
                 .entryPoint = to_wgpu(recipe.vertex),
                 .bufferCount = recipe.buffers.size(),
                 .buffers = recipe.buffers.data()},
      .primitive = {.topology = recipe.topology,
                    .frontFace = WGPUFrontFace_CCW,
                    .cullMode = WGPUCullMode_None},
      .depthStencil = recipe.depth_test == WGPUCompareFunction_Undefined ? nullptr : &depth,
      .multisample = {.count = recipe.samples, .mask = UINT32_MAX},
      .fragment = recipe.fragment.empty() ? nullptr : &fragment};
  RenderPipeline pipeline(wgpuDeviceCreateRenderPipeline(device.handle(), &descriptor));
  device.check();
  return pipeline;
}

std::span<const WGPUVertexBufferLayout> vec4_buffers(std::size_t count, WGPUVertexStepMode step) {
  static constexpr std::array<WGPUVertexAttribute, 3> attributes{
      {{WGPUVertexFormat_Float32x4, 0, 0},
       {WGPUVertexFormat_Float32x4, 0, 1},
       {WGPUVertexFormat_Float32x4, 0, 2}}};
  constexpr auto layouts = [](WGPUVertexStepMode mode) {
    std::array<WGPUVertexBufferLayout, attributes.size()> all{};
    for (std::size_t i = 0; i < all.size(); ++i) all[i] = {mode, sizeof(Float4), 1, &attributes[i]};
    return all;
  };
  static constexpr auto by_vertex = layouts(WGPUVertexStepMode_Vertex);
  static constexpr auto by_instance = layouts(WGPUVertexStepMode_Instance);
  return std::span(step == WGPUVertexStepMode_Vertex ? by_vertex : by_instance).first(count);
}

bool Storage::resize(NativeDevice& device, std::uint64_t bytes) {
  if (bytes == bytes_) return false;
  gpu::require_device_memory(device, bytes);
  buffer_ = gpu::make_buffer(device, bytes);
  handle_ = device.buffer(buffer_.id());
  bytes_ = bytes;
  return true;
}

Triangles::Triangles(NativeDevice& device, std::span<const std::uint32_t> indices)
    : count_(static_cast<std::uint32_t>(indices.size())) {
  if (indices.empty()) return;
  gpu::require_device_memory(device, indices.size_bytes());
  const WGPUBufferDescriptor descriptor{.usage = WGPUBufferUsage_Index | WGPUBufferUsage_CopyDst,
                                        .size = indices.size_bytes()};
  buffer_.reset(wgpuDeviceCreateBuffer(device.handle(), &descriptor));
  device.check();
  wgpuQueueWriteBuffer(device.queue(), buffer_.get(), 0, indices.data(), indices.size_bytes());
}

void Triangles::bind(const RenderPass& pass) const {
  wgpuRenderPassEncoderSetIndexBuffer(pass.get(), buffer_.get(), WGPUIndexFormat_Uint32, 0,
                                      WGPU_WHOLE_SIZE);
}

void Triangles::draw(const RenderPass& pass, std::size_t instance) const {
  wgpuRenderPassEncoderDrawIndexed(pass.get(), count_, 1, 0, 0,
                                   static_cast<std::uint32_t>(instance));
}

void set_vertices(const RenderPass& pass, std::uint32_t slot, WGPUBuffer buffer,
                  std::uint64_t first_byte) {
  wgpuRenderPassEncoderSetVertexBuffer(pass.get(), slot, buffer, first_byte, WGPU_WHOLE_SIZE);
}

WGPUCommandEncoder Recorder::encoder() {
  if (!encoder_) encoder_.reset(wgpuDeviceCreateCommandEncoder(device_.handle(), nullptr));
  return encoder_.get();
}

Resource Recorder::add_uniform(std::span<const std::byte> value) {
  const std::size_t at = constants_.size();
  if (at / block_bytes == blocks_.size()) {
    blocks_.push_back(gpu::make_buffer(device_, block_bytes, gpu::BufferUse::uniform));
  }
  constants_.resize(at + slot_bytes);
  std::memcpy(&constants_[at], value.data(), value.size());
  return {device_.buffer(blocks_[at / block_bytes].id()), at % block_bytes, value.size()};
}

BILLOW_WGPU(BindGroup)
Recorder::bind(WGPUBindGroupLayout owned, std::initializer_list<Resource> resources) {
  const BILLOW_WGPU(BindGroupLayout) layout(owned);
  entries_.assign(resources.begin(), resources.end());
  for (std::uint32_t i = 0; i < entries_.size(); ++i) entries_[i].binding = i;
  const WGPUBindGroupDescriptor descriptor{nullptr, {}, owned, entries_.size(), entries_.data()};
  BILLOW_WGPU(BindGroup) group(wgpuDeviceCreateBindGroup(device_.handle(), &descriptor));
  device_.check();
  return group;
}

void Recorder::dispatch(const ComputePipeline& pipeline, std::initializer_list<Resource> resources,
                        std::uint32_t x, std::uint32_t y) {
  const auto group = bind(wgpuComputePipelineGetBindGroupLayout(pipeline.get(), 0), resources);
  const BILLOW_WGPU(ComputePassEncoder)
      pass(wgpuCommandEncoderBeginComputePass(encoder(), nullptr));
  wgpuComputePassEncoderSetPipeline(pass.get(), pipeline.get());
  wgpuComputePassEncoderSetBindGroup(pass.get(), 0, group.get(), 0, nullptr);
  wgpuComputePassEncoderDispatchWorkgroups(pass.get(), x, y, 1);
  wgpuComputePassEncoderEnd(pass.get());
}

void Recorder::use(const RenderPass& pass, const RenderPipeline& pipeline,
                   std::initializer_list<Resource> resources) {
  const auto group = bind(wgpuRenderPipelineGetBindGroupLayout(pipeline.get(), 0), resources);
  wgpuRenderPassEncoderSetPipeline(pass.get(), pipeline.get());
  wgpuRenderPassEncoderSetBindGroup(pass.get(), 0, group.get(), 0, nullptr);
}

RenderPass Recorder::begin_pass(WGPUTextureView colour, WGPUTextureView depth,
                                WGPUTextureView resolved, bool keep_depth) {
  const WGPUStoreOp store = resolved != nullptr ? WGPUStoreOp_Discard : WGPUStoreOp_Store;
  const WGPURenderPassColorAttachment colours{.view = colour,
                                              .depthSlice = WGPU_DEPTH_SLICE_UNDEFINED,
                                              .resolveTarget = resolved,
                                              .loadOp = WGPULoadOp_Clear,
                                              .storeOp = store,
                                              .clearValue = {0, 0, 0, 1}};
  const WGPURenderPassDepthStencilAttachment depths{
      .view = depth,
      .depthLoadOp = WGPULoadOp_Clear,
      .depthStoreOp = keep_depth ? WGPUStoreOp_Store : store};
  const WGPURenderPassDescriptor descriptor{
      .colorAttachmentCount = colour != nullptr ? 1U : 0U,
      .colorAttachments = &colours,
      .depthStencilAttachment = depth != nullptr ? &depths : nullptr};
  return RenderPass(wgpuCommandEncoderBeginRenderPass(encoder(), &descriptor));
}

void Recorder::submit() {
  if (!encoder_) return;
  for (std::size_t at = 0; at < constants_.size(); at += block_bytes) {
    device_.write(blocks_[at / block_bytes].id(), 0,
                  std::span(constants_).subspan(at, std::min(block_bytes, constants_.size() - at)));
  }
  const auto encoder = std::move(encoder_);
  discard();
  device_.submit(encoder.get());
}

void Recorder::discard() {
  encoder_.reset();
  constants_.clear();
}

}  // namespace billow::render
