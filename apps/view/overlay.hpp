// Dear ImGui on a window: its context, its style, and its triangles drawn with WebGPU.
#pragma once

#include <imgui.h>

#include <map>

#include "window.hpp"

namespace billow::app {

class Overlay {
 public:
  Overlay(gpu::NativeDevice& device, const Window& window);
  ~Overlay();
  Overlay(const Overlay&) = delete;
  Overlay& operator=(const Overlay&) = delete;

  // ImGui's calls go between these two. `picture` fills the window behind them.
  void begin();
  void end(WGPUTextureView picture, WGPUTextureView frame);

  // The window's coordinates to one of a monitor with no scaling.
  [[nodiscard]] float scale() const { return scale_; }

 private:
  void upload(ImTextureData& texture);
  void upload(const ImDrawData& data);
  void draw(const ImDrawData& data, const render::RenderPass& pass);

  gpu::NativeDevice& device_;
  const Window& window_;
  render::Recorder recorder_;
  render::RenderPipeline picture_pipeline_;
  render::RenderPipeline pipeline_;
  BILLOW_WGPU(Sampler) sampler_;
  std::map<ImTextureID, render::Texture> textures_;
  ImTextureID last_texture_ = 0;
  BILLOW_WGPU(Buffer) geometry_;  // the vertices, then the indices
  std::vector<std::byte> staging_;
  float scale_ = 0;
};

}  // namespace billow::app
