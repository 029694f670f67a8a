#include "render/stage.hpp"

#include <algorithm>
#include <string>

#include "render/shaders.hpp"

namespace billow::render {
namespace {

constexpr Size shadow_size{1024, 1024};

// As in stage.wgsl.
struct Scene {
  Matrix4 view_projection;
  Float4 eye;
  Float4 right;
  Float4 up;
  Float4 forward;
  Float4 stage;
  Float2 size;
  float focal;
  float ground;
  float grid;
  float shadow;
  float shift;
  float lead;
};

struct SpringSet {
  std::uint32_t cols;
  std::uint32_t direction;
  float spacing;
  float padding = 0;
};

Float4 with_w(Float3 xyz, float w = 0) {
  return {xyz[0], xyz[1], xyz[2], w};
}

void draw_triangles(const RenderPass& pass, const Surface& mesh) {
  if (mesh.triangles->empty()) return;
  set_vertices(pass, 0, mesh.positions);
  set_vertices(pass, 1, mesh.normals);
  mesh.triangles->bind(pass);
  mesh.triangles->draw(pass);
}

}  // namespace

Float4 sphere_around(const Bounds& bounds) {
  const auto& [low, high] = bounds;
  const float diameter = std::hypot(high[0] - low[0], high[1] - low[1], high[2] - low[2]);
  return {(low[0] + high[0]) / 2, (low[1] + high[1]) / 2, (low[2] + high[2]) / 2,
          std::max(diameter / 2, 1e-6F)};
}

RenderPipeline make_shadow(NativeDevice& device, std::string_view wgsl,
                           std::span<const WGPUVertexBufferLayout> buffers) {
  return make_render(device, {.wgsl = wgsl,
                              .vertex = "shadow_vertex",
                              .buffers = buffers,
                              .depth_test = WGPUCompareFunction_Greater,
                              .writes_depth = true});
}

RenderPipeline make_opaque(NativeDevice& device, std::string_view wgsl, std::string_view vertex,
                           std::string_view fragment,
                           std::span<const WGPUVertexBufferLayout> buffers) {
  return make_render(device, {.wgsl = wgsl,
                              .vertex = vertex,
                              .fragment = fragment,
                              .buffers = buffers,
                              .depth_test = WGPUCompareFunction_Greater,
                              .writes_depth = true,
                              .samples = stage_samples});
}

Stage::Stage(NativeDevice& device)
    : shadow_test_(make_sampler(device, WGPUCompareFunction_GreaterEqual)),
      shadow_map_(
          make_texture(device, shadow_size, depth_format,
                       WGPUTextureUsage_RenderAttachment | WGPUTextureUsage_TextureBinding)) {
  const std::string surface = with_light(shaders::surface);
  shadow_ = make_shadow(device, surface, vec4_buffers(1, WGPUVertexStepMode_Vertex));
  backdrop_ = make_render(device, {.wgsl = surface,
                                   .vertex = "backdrop_vertex",
                                   .fragment = "backdrop_fragment",
                                   .depth_test = WGPUCompareFunction_GreaterEqual,
                                   .samples = stage_samples});
  surface_ = make_opaque(device, surface, "surface_vertex", "surface_fragment",
                         vec4_buffers(2, WGPUVertexStepMode_Vertex));
  const std::string wires = with_look(shaders::stage).append(shaders::wires);
  const auto quads = [&](std::string_view vertex, std::string_view fragment, std::size_t buffers) {
    return make_render(device, {.wgsl = wires,
                                .vertex = vertex,
                                .fragment = fragment,
                                .buffers = vec4_buffers(buffers, WGPUVertexStepMode_Instance),
                                .topology = WGPUPrimitiveTopology_TriangleStrip,
                                .blends = true,
                                .depth_test = WGPUCompareFunction_Greater,
                                .samples = stage_samples});
  };
  springs_ = quads("spring_vertex", "spring_fragment", 3);
  nodes_ = quads("node_vertex", "node_fragment", 1);
}

void Stage::draw(Recorder& recorder, std::span<const Surface> meshes, std::span<const Wires> wires,
                 std::span<const Layer* const> layers, std::optional<float> floor, const View& view,
                 Size size, WGPUTextureView picture, bool keep_depth) {
  if (size != size_) {
    const WGPUTextureUsage usage = WGPUTextureUsage_RenderAttachment;
    colour_ = make_texture(recorder.device(), size, picture_format, usage, stage_samples);
    depth_ = make_texture(recorder.device(), size, depth_format,
                          usage | WGPUTextureUsage_TextureBinding, stage_samples);
    size_ = size;
  }
  const OrbitCamera& camera = view.camera;
  const Float4 sphere = sphere_around(view.stage);
  const Resource scene =
      recorder.uniform(Scene{.view_projection = camera.view_projection(size.floats()),
                             .eye = with_w(camera.eye()),
                             .right = with_w(camera.right()),
                             .up = with_w(camera.up()),
                             .forward = with_w(camera.forward()),
                             .stage = sphere,
                             .size = size.floats(),
                             .focal = focal_length(camera, size),
                             .ground = floor.value_or(view.stage.low[1]),
                             .grid = floor ? std::exp2(std::round(std::log2(sphere[3] / 5))) : 0,
                             .shadow = wires.empty() ? 1 : 0.6F,
                             .shift = camera.shift,
                             .lead = static_cast<float>(view.lead)});

  const RenderPass shadows = recorder.begin_pass(nullptr, shadow_map_.view.get());
  recorder.use(shadows, shadow_, {scene});
  for (const Surface& mesh : meshes) draw_triangles(shadows, mesh);
  for (const Layer* layer : layers) layer->cast_shadows(recorder, shadows, scene);
  wgpuRenderPassEncoderEnd(shadows.get());

  const RenderPass pass =
      recorder.begin_pass(colour_.view.get(), depth_.view.get(), picture, keep_depth);
  for (const Surface& mesh : meshes) {
    if (mesh.only_shadow) continue;
    recorder.use(pass, surface_,
                 {scene, shadow_map_.view.get(), shadow_test_.get(),
                  recorder.uniform(std::array{with_w(mesh.front), with_w(mesh.back)})});
    draw_triangles(pass, mesh);
  }
  for (const Layer* layer : layers)
    layer->draw(recorder, pass, {scene, shadow_map_.view.get(), shadow_test_.get()});
  // After the surfaces, so that what they hide is not shaded.
  recorder.use(pass, backdrop_, {scene, shadow_map_.view.get(), shadow_test_.get()});
  wgpuRenderPassEncoderDraw(pass.get(), 3, 1, 0, 0);
  for (const Wires& grid : wires) draw_wires(recorder, pass, scene, grid);
  wgpuRenderPassEncoderEnd(pass.get());
}

void Stage::draw_wires(Recorder& recorder, const RenderPass& pass, const Resource& scene,
                       const Wires& wires) {
  const std::uint32_t nodes = wires.cols * wires.rows;
  // A spring's far end is the same buffer again, this many nodes on.
  const std::array<std::uint32_t, 4> reach{1, wires.cols, wires.cols + 1, wires.cols - 1};
  // The diagonals go underneath.
  for (const std::uint32_t direction : {3U, 2U, 1U, 0U}) {
    if (reach[direction] >= nodes) continue;
    recorder.use(pass, springs_,
                 {scene, recorder.uniform(SpringSet{wires.cols, direction, wires.spacing})});
    set_vertices(pass, 0, wires.positions);
    set_vertices(pass, 1, wires.positions, reach[direction] * sizeof(Float4));
    set_vertices(pass, 2, wires.strains);
    wgpuRenderPassEncoderDraw(pass.get(), 4, nodes - reach[direction], 0, 0);
  }
  recorder.use(pass, nodes_, {scene, recorder.uniform(SpringSet{wires.cols, 0, wires.spacing})});
  set_vertices(pass, 0, wires.positions);
  wgpuRenderPassEncoderDraw(pass.get(), 4, nodes, 0, 0);
}

}  // namespace billow::render
