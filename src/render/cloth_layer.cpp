#include "render/cloth_layer.hpp"

#include <string>

#include "billow/look.hpp"
#include "render/shaders.hpp"

namespace billow::render {
namespace {

constexpr std::array<WGPUVertexAttribute, 6> attributes{{{WGPUVertexFormat_Float32x4, 0, 0},
                                                         {WGPUVertexFormat_Float32x2, 0, 1},
                                                         {WGPUVertexFormat_Float32x4, 0, 2},
                                                         {WGPUVertexFormat_Float32x3, 0, 3},
                                                         {WGPUVertexFormat_Float32x4, 0, 4},
                                                         {WGPUVertexFormat_Float32x3, 16, 5}}};
constexpr std::array<WGPUVertexBufferLayout, 5> buffers{
    {{WGPUVertexStepMode_Vertex, sizeof(Float4), 1, attributes.data()},
     {WGPUVertexStepMode_Vertex, sizeof(Float2), 1, &attributes[1]},
     {WGPUVertexStepMode_Vertex, sizeof(Float4), 1, &attributes[2]},
     {WGPUVertexStepMode_Vertex, sizeof(Float3), 1, &attributes[3]},
     {WGPUVertexStepMode_Instance, sizeof(Float4) + sizeof(Float3), 2, &attributes[4]}}};

// How much each preset shows gloss, threads, and light from behind.
constexpr std::array<Float3, 7> finishes{{
    {0.30F, 0.04F, 0.50F},  // silk
    {0.02F, 0.14F, 0.35F},  // cotton
    {0.01F, 0.12F, 0.30F},  // jersey
    {0.00F, 0.26F, 0.20F},  // wool
    {0.01F, 0.36F, 0.08F},  // denim
    {0.14F, 0.00F, 0.00F},  // leather
    {0.12F, 0.07F, 0.50F},  // flag nylon
}};

}  // namespace

ClothLayer::ClothLayer(NativeDevice& device) : device_(device) {
  const std::string wgsl = with_light(shaders::cloth);
  shadow_ = make_shadow(device, wgsl, buffers);
  fabric_ = make_opaque(device, wgsl, "cloth_vertex", "fabric_fragment", buffers);
  strain_ = make_opaque(device, wgsl, "cloth_vertex", "strain_fragment", buffers);
}

const ClothLayer::Pattern& ClothLayer::pattern_of(const ClothDef& def) {
  const SharedMesh& shown = def.detail ? def.detail : def.mesh;
  Pattern& pattern =
      shown ? patterns_[{shown, {}, {}}] : patterns_[{nullptr, def.sheet_size, def.sheet_vertices}];
  if (pattern.triangles.empty()) {
    const SharedMesh mesh = mesh_of(def);
    pattern.rest.assign(device_, mesh->positions);
    pattern.triangles = Triangles(device_, mesh->triangles);
  }
  pattern.used = true;
  return pattern;
}

void ClothLayer::update(World& world, std::span<const Body> cloths, Style style) {
  style_ = style;
  cloths_.clear();
  materials_.clear();
  for (auto& [key, pattern] : patterns_) pattern.used = false;
  const bool here = world.device().get() == &device_;
  for (const Body body : cloths) {
    const auto& def = std::get<ClothDef>(world.definition(body));
    cloths_.push_back(
        {&pattern_of(def), here ? world.device_parts(body)[0]
                                : DevicePart{.count = element_count(world.definition(body))}});
    materials_.push_back({look::fabric_colour(def.fabric), def.scale,
                          finishes[static_cast<std::size_t>(def.fabric)]});
  }
  std::erase_if(patterns_, [](const auto& entry) { return !entry.second.used; });
  material_buffer_.assign(device_, materials_);
  if (!here) upload(world, cloths);
}

void ClothLayer::upload(World& world, std::span<const Body> cloths) {
  std::size_t vertices = 0;
  for (Cloth& cloth : cloths_) {
    cloth.part.offset = vertices;
    vertices += cloth.part.count;
  }
  staging_.resize(4 * vertices);
  const auto copy = [&](Storage& buffer, BufferId DevicePart::* name, int first_column,
                        int columns) {
    const std::span<float> values(staging_.data(), vertices * columns);
    buffer.resize(device_, values.size_bytes());
    for (std::size_t i = 0; i < cloths.size(); ++i) {
      DevicePart& part = cloths_[i].part;
      part.*name = buffer.id();
      world.request(cloths[i], {0, part.count, first_column, columns},
                    values.subspan(part.offset * columns, part.count * columns));
    }
    world.finish();
    device_.write(buffer.id(), 0, std::as_bytes(values));
  };
  copy(heads_, &DevicePart::head, 0, 4);
  copy(tails_, &DevicePart::tail, 4, 2);
  copy(surfaces_, &DevicePart::surface, 6, 4);
}

void ClothLayer::draw_each(const RenderPass& pass) const {
  set_vertices(pass, 4, material_buffer_.handle());
  for (std::size_t i = 0; i < cloths_.size(); ++i) {
    const auto& [pattern, part] = cloths_[i];
    set_vertices(pass, 0, device_.buffer(part.head), part.offset * sizeof(Float4));
    set_vertices(pass, 1, device_.buffer(part.tail), part.offset * sizeof(Float2));
    set_vertices(pass, 2, device_.buffer(part.surface), part.offset * sizeof(Float4));
    if (i == 0 || pattern != cloths_[i - 1].pattern) {
      set_vertices(pass, 3, pattern->rest.handle());
      pattern->triangles.bind(pass);
    }
    pattern->triangles.draw(pass, i);
  }
}

void ClothLayer::cast_shadows(Recorder& recorder, const RenderPass& pass,
                              const Resource& scene) const {
  recorder.use(pass, shadow_, {scene});
  draw_each(pass);
}

void ClothLayer::draw(Recorder& recorder, const RenderPass& pass,
                      std::initializer_list<Resource> lights) const {
  recorder.use(pass, style_ == Style::strain ? strain_ : fabric_, lights);
  draw_each(pass);
}

}  // namespace billow::render
