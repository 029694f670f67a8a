#include <format>
#include <functional>

#include "bake/glb_actors.hpp"

namespace billow::io {
namespace {

// Key k of a mesh's weights has target k - 1 at 1 and the others at 0. The table is sparse, since
// it is square.
int add_weights(GlbFile& file, std::uint32_t targets) {
  std::vector<std::uint32_t> places(targets);
  for (std::uint32_t i = 0; i < targets; ++i) places[i] = (i + 1) * targets + i;
  const std::vector<float> ones(targets, 1);
  const int indices = file.add_view(std::as_bytes(std::span(places)));
  const int values = file.add_view(std::as_bytes(std::span(ones)));
  return file.add("accessors", {{"componentType", 5126},
                                {"count", (targets + 1) * targets},
                                {"type", "SCALAR"},
                                {"sparse",
                                 {{"count", targets},
                                  {"indices", {{"bufferView", indices}, {"componentType", 5125}}},
                                  {"values", {{"bufferView", values}}}}}});
}

// Core glTF can hide a node only by a scale of 0. A mesh ends in the shape that the next starts
// with, so the change does not show.
void show_between(GlbStage& stage, int node, int first, int last) {
  std::vector<int> samples;
  std::vector<float> scales;
  const auto from = [&](int sample, float scale) {
    samples.push_back(sample);
    scales.insert(scales.end(), 3, scale);
  };
  if (first > 0) from(0, 0);
  from(first, 1);
  if (last + 1 < stage.samples()) from(last, 0);
  const int times = stage.times(samples);
  stage.animate(node, "scale", times, stage.file.add_floats(scales, 3, Target::none), "STEP");
}

std::vector<float> difference(std::vector<float> a, const std::vector<float>& b) {
  std::ranges::transform(a, b, a.begin(), std::minus());
  return a;
}

}  // namespace

GlbCloth::GlbCloth(GlbStage& stage, const Subject& cloth, int most_targets)
    : vertices_(cloth, true), most_targets_(most_targets) {
  const Json primitives = primitives_of(stage.file, cloth, vertices_);
  for (int first = 0; first == 0 || first + 1 < stage.samples(); first += most_targets) {
    add_mesh(stage, first == 0 ? cloth.name : std::format("{}_from_{}", cloth.name, first),
             primitives, first);
  }
}

GlbCloth::Shape GlbCloth::reserve_shape(GlbFile& file) const {
  return {file.reserve(vertices_.size(), 3, Target::vertices, true),
          file.reserve(vertices_.size(), 3, Target::vertices)};
}

// Its base is the sample `first`.
void GlbCloth::add_mesh(GlbStage& stage, const std::string& name, Json primitives, int first) {
  GlbFile& file = stage.file;
  const auto attributes_of = [](const Shape& shape) {
    return Json{{"POSITION", shape.positions.accessor}, {"NORMAL", shape.normals.accessor}};
  };
  const int count = std::min(most_targets_, stage.samples() - 1 - first);
  const Json base = attributes_of(bases_.emplace_back(reserve_shape(file)));
  Json targets;
  for (int i = 0; i < count; ++i) {
    targets.push_back(attributes_of(targets_.emplace_back(reserve_shape(file))));
  }
  for (Json& primitive : primitives) {
    primitive["attributes"].update(base);
    if (count > 0) primitive["targets"] = targets;
  }
  Json node{{"name", name},
            {"mesh", file.add("meshes", {{"name", name}, {"primitives", std::move(primitives)}})}};
  if (first > 0) node["scale"] = {0, 0, 0};
  const int index = stage.roots.emplace_back(file.add("nodes", node));
  if (count == 0) return;

  if (!weights_.contains(count)) weights_[count] = add_weights(file, count);
  stage.animate(index, "weights", stage.times(first, first + count), weights_[count], "LINEAR");
  if (count + 1 < stage.samples()) show_between(stage, index, first, first + count);
}

void GlbCloth::write(GlbFile& file, const Subject& cloth, int sample) {
  std::vector<float> positions = vertices_.gather(cloth.positions, 3);
  std::vector<float> normals = vertices_.normals(cloth.positions, cloth.normals);
  if (sample > 0) {
    file.write(targets_[sample - 1].positions, difference(positions, positions_));
    file.write(targets_[sample - 1].normals, difference(normals, normals_));
  }
  const std::size_t mesh = sample / most_targets_;
  if (sample % most_targets_ != 0 || mesh == bases_.size()) return;
  file.write(bases_[mesh].positions, positions_ = std::move(positions));
  file.write(bases_[mesh].normals, normals_ = std::move(normals));
}

}  // namespace billow::io
