// billow info FILE
#include <algorithm>
#include <format>
#include <nlohmann/json.hpp>

#include "billow/io/mesh_file.hpp"
#include "commands.hpp"
#include "console.hpp"

namespace billow::app {
namespace {

Json size_of(const Mesh& mesh) {
  Json size = Json::array();
  for (std::size_t axis = 0; axis < 3; ++axis) {
    float low = HUGE_VALF;
    float high = -HUGE_VALF;
    for (std::size_t i = axis; i < mesh.positions.size(); i += 3) {
      low = std::min(low, mesh.positions[i]);
      high = std::max(high, mesh.positions[i]);
    }
    size.push_back(Json::parse(std::format("{:.4g}", high - low)));
  }
  return size;
}

// Names are quoted as in JSON, which keeps a file's control characters off the terminal.
std::string quoted(const Json& name) {
  return name.dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string text_of(const Json& model) {
  const Json& size = model["size"];
  std::string text = std::format("Mesh     {} vertices, {} triangles, {} x {} x {} units\n",
                                 model["vertices"].dump(), model["triangles"].dump(),
                                 size[0].dump(), size[1].dump(), size[2].dump());
  const auto list = [&](std::string_view heading, const Json& items) {
    for (const Json& item : items) {
      text += std::format("{:8} {}\n", std::exchange(heading, ""),
                          item.is_string() ? quoted(item)
                                           : std::format("{}, {:.4g} s", quoted(item["name"]),
                                                         item["seconds"].get<double>()));
    }
  };
  list("Parts", model["parts"]);
  list("Joints", model["joints"]);
  list("Clips", model["clips"]);
  return text;
}

}  // namespace

void model_info(const std::string& name, bool json) {
  const io::MeshFile file(name);
  const Mesh& mesh = *file.mesh();
  Json model{{"vertices", mesh.positions.size() / 3},
             {"triangles", mesh.triangles.size() / 3},
             {"size", size_of(mesh)},
             {"parts", file.parts()},
             {"joints", Json::array()},
             {"clips", Json::array()}};
  if (mesh.rig) {
    for (const Joint& joint : mesh.rig->joints) {
      if (!joint.name.empty()) model["joints"].push_back(joint.name);
    }
    for (const Clip& clip : mesh.rig->clips) {
      model["clips"].push_back({{"name", clip.name}, {"seconds", duration(clip)}});
    }
  }
  if (json) {
    print_json(model);
  } else {
    print_result(text_of(model));
  }
}

}  // namespace billow::app
