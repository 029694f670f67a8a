#include "overlay.hpp"

#include <imgui_impl_glfw.h>

#include <algorithm>
#include <cstddef>

namespace billow::app {

extern const std::string_view overlay;  // overlay.wgsl

namespace {

render::RenderPipeline make_pipeline(gpu::NativeDevice& device, WGPUTextureFormat format) {
  const std::array<WGPUVertexAttribute, 3> attributes{
      {{WGPUVertexFormat_Float32x2, offsetof(ImDrawVert, pos), 0},
       {WGPUVertexFormat_Float32x2, offsetof(ImDrawVert, uv), 1},
       {WGPUVertexFormat_Unorm8x4, offsetof(ImDrawVert, col), 2}}};
  const WGPUVertexBufferLayout layout{WGPUVertexStepMode_Vertex, sizeof(ImDrawVert),
                                      attributes.size(), attributes.data()};
  return render::make_render(device, {.wgsl = overlay,
                                      .vertex = "vertex",
                                      .fragment = "fragment",
                                      .buffers = {&layout, 1},
                                      .format = format,
                                      .blends = true});
}

ImGuiStyle make_style(float scale) {
  ImGuiStyle style;
  style.FontSizeBase = 14;
  style.WindowPadding = {14, 12};
  style.FramePadding = {8, 4};
  style.ItemSpacing = {6, 6};
  style.WindowRounding = 10;
  style.FrameRounding = style.GrabRounding = style.PopupRounding = 5;
  style.GrabMinSize = 8;
  style.ScrollbarSize = 10;
  style.SeparatorTextBorderSize = 1;
  style.SeparatorTextPadding = {0, 4};
  const auto paint = [&](ImVec4 colour, std::initializer_list<ImGuiCol> parts) {
    for (const ImGuiCol part : parts) style.Colors[part] = colour;
  };
  const auto cyan = [](float alpha) { return ImVec4(0.13F, 0.83F, 0.93F, alpha); };
  paint({0.87F, 0.91F, 0.96F, 1}, {ImGuiCol_Text});
  paint({0.53F, 0.6F, 0.71F, 1}, {ImGuiCol_TextDisabled});
  paint({0.045F, 0.06F, 0.1F, 0.88F}, {ImGuiCol_WindowBg});
  paint({0.06F, 0.08F, 0.13F, 0.98F}, {ImGuiCol_PopupBg});
  paint({0.6F, 0.7F, 1, 0.14F}, {ImGuiCol_Border, ImGuiCol_Separator});
  paint({0.6F, 0.7F, 1, 0.09F}, {ImGuiCol_FrameBg, ImGuiCol_Button, ImGuiCol_Header});
  paint({}, {ImGuiCol_ScrollbarBg});
  paint(cyan(0.2F), {ImGuiCol_FrameBgHovered, ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered});
  paint(cyan(0.32F), {ImGuiCol_FrameBgActive, ImGuiCol_ButtonActive, ImGuiCol_HeaderActive});
  paint(cyan(0.55F), {ImGuiCol_SliderGrab});
  paint(cyan(1), {ImGuiCol_SliderGrabActive, ImGuiCol_CheckMark});
  style.ScaleAllSizes(scale);
  style.FontScaleDpi = scale;
  return style;
}

}  // namespace

Overlay::Overlay(gpu::NativeDevice& device, const Window& window)
    : device_(device),
      window_(window),
      recorder_(device),
      picture_pipeline_(render::make_render(device, {.wgsl = overlay,
                                                     .vertex = "picture_vertex",
                                                     .fragment = "picture_fragment",
                                                     .format = window.format()})),
      pipeline_(make_pipeline(device, window.format())),
      sampler_(render::make_sampler(device)) {
  ImGui::CreateContext();
  ImGuiIO& io = ImGui::GetIO();
  io.IniFilename = nullptr;
  io.BackendFlags |= ImGuiBackendFlags_RendererHasTextures | ImGuiBackendFlags_RendererHasVtxOffset;
  io.Fonts->AddFontDefaultVector();
  ImGui_ImplGlfw_InitForOther(window.handle(), true);
}

Overlay::~Overlay() {
  ImGui_ImplGlfw_Shutdown();
  ImGui::DestroyContext();
}

void Overlay::begin() {
  // It changes when the window moves to another monitor.
  const float scale = std::max(ImGui_ImplGlfw_GetContentScaleForWindow(window_.handle()), 0.5F);
  if (scale != scale_) ImGui::GetStyle() = make_style(scale);
  scale_ = scale;
  ImGui_ImplGlfw_NewFrame();
  ImGui::NewFrame();
}

void Overlay::end(WGPUTextureView picture, WGPUTextureView frame) {
  ImGui::Render();
  const ImDrawData& data = *ImGui::GetDrawData();
  for (ImTextureData* texture : *data.Textures) upload(*texture);
  const render::RenderPass pass = recorder_.begin_pass(frame);
  recorder_.use(pass, picture_pipeline_, {picture});
  wgpuRenderPassEncoderDraw(pass.get(), 3, 1, 0, 0);
  if (data.TotalIdxCount > 0) {
    upload(data);
    draw(data, pass);
  }
  wgpuRenderPassEncoderEnd(pass.get());
  recorder_.submit();
}

void Overlay::upload(ImTextureData& texture) {
  if (texture.Status == ImTextureStatus_WantDestroy && texture.UnusedFrames > 0) {
    textures_.erase(texture.TexID);
    texture.SetTexID(ImTextureID_Invalid);
    texture.SetStatus(ImTextureStatus_Destroyed);
    return;
  }
  if (texture.Status == ImTextureStatus_WantCreate) {
    texture.SetTexID(++last_texture_);
    textures_[texture.TexID] =
        render::make_texture(device_, {texture.Width, texture.Height}, render::picture_format,
                             WGPUTextureUsage_TextureBinding | WGPUTextureUsage_CopyDst);
  } else if (texture.Status != ImTextureStatus_WantUpdates) {
    return;
  }
  // The whole font atlas is small, and changes only when a new letter appears.
  const WGPUExtent3D extent{static_cast<std::uint32_t>(texture.Width),
                            static_cast<std::uint32_t>(texture.Height), 1};
  const WGPUTexelCopyTextureInfo to{.texture = textures_.at(texture.TexID).texture.get(),
                                    .aspect = WGPUTextureAspect_All};
  const WGPUTexelCopyBufferLayout layout{0, 4 * extent.width, extent.height};
  wgpuQueueWriteTexture(device_.queue(), &to, texture.Pixels, texture.GetSizeInBytes(), &layout,
                        &extent);
  texture.SetStatus(ImTextureStatus_OK);
}

void Overlay::upload(const ImDrawData& data) {
  staging_.clear();
  const auto append = [&](const auto& items) {
    const auto bytes = std::as_bytes(std::span(items.begin(), items.end()));
    staging_.insert(staging_.end(), bytes.begin(), bytes.end());
  };
  for (const ImDrawList* list : data.CmdLists) append(list->VtxBuffer);
  for (const ImDrawList* list : data.CmdLists) append(list->IdxBuffer);
  staging_.resize((staging_.size() + 3) / 4 * 4);
  if (!geometry_ || wgpuBufferGetSize(geometry_.get()) < staging_.size()) {
    const WGPUBufferDescriptor descriptor{
        .usage = WGPUBufferUsage_Vertex | WGPUBufferUsage_Index | WGPUBufferUsage_CopyDst,
        .size = 2 * staging_.size()};
    geometry_.reset(wgpuDeviceCreateBuffer(device_.handle(), &descriptor));
  }
  wgpuQueueWriteBuffer(device_.queue(), geometry_.get(), 0, staging_.data(), staging_.size());
}

void Overlay::draw(const ImDrawData& data, const render::RenderPass& pass) {
  static_assert(sizeof(ImDrawIdx) == 2);
  const std::uint64_t vertex_bytes = data.TotalVtxCount * sizeof(ImDrawVert);
  wgpuRenderPassEncoderSetVertexBuffer(pass.get(), 0, geometry_.get(), 0, vertex_bytes);
  wgpuRenderPassEncoderSetIndexBuffer(pass.get(), geometry_.get(), WGPUIndexFormat_Uint16,
                                      vertex_bytes, WGPU_WHOLE_SIZE);
  const render::Resource display =
      recorder_.uniform(render::Float4{data.DisplaySize.x, data.DisplaySize.y});
  const auto pixel = [&](float coordinate, int axis) {
    return static_cast<std::uint32_t>(
        std::clamp(coordinate * data.FramebufferScale[axis], 0.0F, window_.size().floats()[axis]));
  };
  std::uint32_t first_index = 0;
  std::uint32_t first_vertex = 0;
  for (const ImDrawList* list : data.CmdLists) {
    for (const ImDrawCmd& command : list->CmdBuffer) {
      const std::uint32_t left = pixel(command.ClipRect.x, 0);
      const std::uint32_t top = pixel(command.ClipRect.y, 1);
      const std::uint32_t right = pixel(command.ClipRect.z, 0);
      const std::uint32_t bottom = pixel(command.ClipRect.w, 1);
      if (right <= left || bottom <= top || command.ElemCount == 0) continue;
      recorder_.use(pass, pipeline_,
                    {textures_.at(command.GetTexID()).view.get(), sampler_.get(), display});
      wgpuRenderPassEncoderSetScissorRect(pass.get(), left, top, right - left, bottom - top);
      wgpuRenderPassEncoderDrawIndexed(pass.get(), command.ElemCount, 1,
                                       first_index + command.IdxOffset,
                                       static_cast<int>(first_vertex + command.VtxOffset), 0);
    }
    first_index += list->IdxBuffer.Size;
    first_vertex += list->VtxBuffer.Size;
  }
}

}  // namespace billow::app
