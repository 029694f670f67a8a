// billow info FILE
#include <format>
#include <nlohmann/json.hpp>

#include "billow/io/mesh_file.hpp"
#include "billow/view.hpp"
#include "commands.hpp"
#include "console.hpp"

namespace billow::app {
namespace {

// To four digits.
Json rounded(Float3 point) {
  return Json::parse(std::format("[{:.4g},{:.4g},{:.4g}]", point[0], point[1], point[2]));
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
  text += std::format("Lies     from {} to {}\n", model["low"].dump(), model["high"].dump());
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
  const auto [low, high] = bounds_of(mesh.positions);
  Json model{{"vertices", mesh.positions.size() / 3},
             {"triangles", mesh.triangles.size() / 3},
             {"size", rounded({high[0] - low[0], high[1] - low[1], high[2] - low[2]})},
             {"low", rounded(low)},
             {"high", rounded(high)},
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
