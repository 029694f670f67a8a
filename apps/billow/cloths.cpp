#include "cloths.hpp"

#include <format>
#include <map>
#include <nlohmann/json.hpp>

namespace billow::app {
namespace {

// With a float's own digits: 0.15, not 0.15000000596046448.
Json json_of(float number) {
  return Json::parse(std::format("{}", number));
}

Json json_of(WarpWeft pair) {
  return {json_of(pair.warp), json_of(pair.weft)};
}

std::span<const std::string_view> fabric_names() {
  return find_parameter(ClothDef{}, "fabric").choices;
}

Fabric fabric_named(std::string_view name) {
  BodyDef def = ClothDef{};
  set_parameter(def, "fabric", std::string(name));
  return fabric_of(std::get<ClothDef>(def));
}

}  // namespace

Json report_cloths(const World& world, const io::Scene& scene, std::vector<std::string>& warnings) {
  struct Seen {
    std::size_t warning;
    std::size_t others = 0;
  };
  std::map<std::string, Seen> seen;
  Json cloths = Json::array();
  for (std::size_t i = 0; i < scene.bodies.size(); ++i) {
    const io::SceneBody& body = scene.bodies[i];
    if (!std::holds_alternative<ClothDef>(body.def)) continue;
    const ClothReport report = io::report_cloth(world, world.bodies()[i], 1 / scene.fps);
    cloths.push_back({{"body", i},
                      {"vertices", element_count(body.def)},
                      {"substeps", report.substeps},
                      {"stretch", json_of(report.stretch)},
                      {"bend", json_of(report.bend)}});
    const std::string file = body.mesh ? body.mesh->files().front().filename().string() + ": " : "";
    for (const std::string& warning : report.warnings) {
      const auto [found, is_new] = seen.try_emplace(file + warning, warnings.size());
      if (is_new) warnings.push_back(body.places.at("") + ": " + found->first);
      found->second.others += is_new ? 0 : 1;
    }
  }
  for (const auto& [text, where] : seen) {
    if (where.others == 0) continue;
    warnings[where.warning] += std::format(" ({} cloths in all)", where.others + 1);
  }
  return cloths;
}

void warn_about_cloths(const World& world, const io::Scene& scene,
                       std::vector<std::string>& warnings) {
  report_cloths(world, scene, warnings);
}

Json report_contacts(World& world, std::vector<std::string>& warnings) {
  const ContactReport report = world.contacts();
  for (const std::string& warning : report.warnings) {
    print_message("warning: " + warnings.emplace_back(warning));
  }
  return {{"pairs", report.pairs},
          {"crossings", report.crossings},
          {"sunken", report.sunken},
          {"start_crossings", report.start_crossings},
          {"start_sunken", report.start_sunken},
          {"overflows", report.overflows}};
}

Json fabrics_json() {
  Json fabrics = Json::array();
  for (const std::string_view preset : fabric_names()) {
    const Fabric fabric = fabric_named(preset);
#define AS_MEMBER(type, name, ...) {#name, json_of(fabric.name)},
    fabrics.push_back({{"name", preset}, BILLOW_FABRIC_PARAMETERS(AS_MEMBER)});
  }
  return fabrics;
}

std::string fabrics_text() {
  std::string text;
  for (const std::string_view preset : fabric_names()) {
    const Fabric fabric = fabric_named(preset);
    text += std::format("{:8} {:12} {:g} kg/m², stretch {:g} and {:g} N/m, bend {:g} N·m\n",
                        text.empty() ? "Fabrics" : "", preset, fabric.density, fabric.stretch.warp,
                        fabric.stretch.weft, fabric.bend);
  }
  return text;
}

}  // namespace billow::app
