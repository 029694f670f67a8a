#include <format>

#include "bake/glb_actors.hpp"
#include "mesh/model.hpp"

namespace billow::io {
namespace {

// A glTF's COLOR_0 for each vertex, or nothing. Those of primitives without it are white.
std::vector<float> colours_of(const Subject& subject) {
  if (subject.file == nullptr || subject.painted) return {};
  const Model& model = subject.file->model();
  const std::size_t columns = model.channels.contains("alpha") ? 4 : 3;
  std::vector<float> colours;
  for (const Run& run : model.runs) {
    if (!run.coloured || run.vertices.empty()) continue;
    colours.resize(columns * subject.vertex_count(), 1);
    for (std::size_t k = 0; k < columns && model.channels.contains(colour_channels[k]); ++k) {
      const std::vector<float>& channel = model.channels.at(colour_channels[k]);
      for (const std::size_t vertex : run.vertices) {
        colours[columns * vertex + k] = channel[vertex] > 0 ? std::min(channel[vertex], 1.0F) : 0;
      }
    }
  }
  return colours;
}

}  // namespace

int GlbStage::times(const std::vector<int>& samples) {
  std::vector<float> seconds(samples.size());
  std::ranges::transform(samples, seconds.begin(), [&](int sample) { return times_[sample]; });
  return file.add_floats(seconds, 1, Target::none, true);
}

int GlbStage::times(int first, int last) {
  const auto [found, is_new] = spans_.try_emplace({first, last});
  if (is_new) {
    found->second =
        file.add_floats(std::span(times_).subspan(first, last + 1 - first), 1, Target::none, true);
  }
  return found->second;
}

void GlbStage::animate(int node, const char* path, int times, int values,
                       const char* interpolation) {
  const char* const comma = count_ == 0 ? "" : ",";
  samplers_ += std::format(R"({}{{"input":{},"output":{},"interpolation":"{}"}})", comma, times,
                           values, interpolation);
  channels_ += std::format(R"({}{{"sampler":{},"target":{{"node":{},"path":"{}"}}}})", comma,
                           count_++, node, path);
}

void GlbStage::end() {
  file.add("scenes", {{"nodes", roots}});
  if (count_ == 0) return;
  file.add_text("animations", std::format(R"({{"name":"Bake","samplers":[{}],"channels":[{}]}})",
                                          samplers_, channels_));
}

Json primitives_of(GlbFile& file, const Subject& subject, const SplitVertices& vertices) {
  Json attributes = Json::object();
  if (!subject.mesh->uvs.empty()) {
    attributes["TEXCOORD_0"] = file.add_floats(vertices.uvs(subject, true), 2, Target::vertices);
  }
  if (const std::vector<float> colours = colours_of(subject); !colours.empty()) {
    const std::uint32_t columns = colours.size() / subject.vertex_count();
    attributes["COLOR_0"] =
        file.add_floats(vertices.gather(colours, columns), columns, Target::vertices);
  }
  Json primitives;
  for (const auto& [material, triangles] : subject.triangles_by_material()) {
    std::vector<std::uint32_t> corners;
    for (const std::size_t triangle : triangles) {
      const std::uint32_t* const first = &vertices.corners()[3 * triangle];
      corners.insert(corners.end(), first, first + 3);
    }
    primitives.push_back(
        {{"attributes", attributes},
         {"indices", file.add_integers(corners, 1, Target::indices, vertices.size())},
         {"material", material}});
  }
  return primitives;
}

}  // namespace billow::io
