#include "readout.hpp"

#include <algorithm>
#include <cmath>
#include <format>

#include "../billow/cloths.hpp"
#include "billow/look.hpp"
#include "cards.hpp"

namespace billow::app {
namespace {

std::string with_commas(std::uint64_t number) {
  std::string text = std::to_string(number);
  for (std::size_t end = text.size(); end > 3; end -= 3) text.insert(end - 3, ",");
  return text;
}

std::string rounded(double number) {
  return number < 100 ? std::format("{:.3g}", number) : with_commas(std::llround(number));
}

// One number, or the least and the greatest.
std::string range_of(const std::vector<double>& numbers) {
  const std::string low = rounded(std::ranges::min(numbers));
  const std::string high = rounded(std::ranges::max(numbers));
  return low == high ? low : low + " to " + high;
}

std::uint64_t triangle_count(const ClothDef& def) {
  if (def.mesh || def.detail) return mesh_of(def)->triangles.size() / 3;
  return std::uint64_t{2} * (def.sheet_vertices[0] - 1) * (def.sheet_vertices[1] - 1);
}

void show_line(const char* label, const std::string& text) {
  ImGui::TextDisabled("%-10s", label);
  ImGui::SameLine();
  ImGui::TextUnformatted(text.c_str());
}

// The heat map's colours, between its two ends.
void show_legend() {
  show_line("strain", std::format("{:g}%", 100 * look::cloth_least_strain));
  ImGui::SameLine();
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const float em = ImGui::GetFontSize();
  const auto colour = [](std::size_t stop) {
    const auto [red, green, blue] = look::cloth_heat[stop];
    return ImGui::ColorConvertFloat4ToU32({red, green, blue, 1});
  };
  float left = corner.x;
  for (std::size_t stop = 1; stop < look::cloth_heat.size(); ++stop) {
    ImGui::GetWindowDrawList()->AddRectFilledMultiColor(
        {left, corner.y}, {left + 2 * em, corner.y + em}, colour(stop - 1), colour(stop),
        colour(stop), colour(stop - 1));
    left += 2 * em;
  }
  ImGui::Dummy({left - corner.x, em});
  ImGui::SameLine();
  ImGui::Text("%g%%", 100 * look::cloth_full_strain);
}

}  // namespace

void Readout::count_the_living(World& world) {
  alive_ = 0;
  for (const Body body : world.bodies()) {
    const auto* def = std::get_if<ParticlesDef>(&world.definition(body));
    if (def != nullptr && is_pool(*def)) alive_ += world.census(body).alive;
  }
}

void Readout::follow(Session& session) {
  // Counting contacts or particles makes the window wait for the GPU.
  constexpr double between_counts = 1;  // s
  if (std::exchange(revision_, session.revision()) != session.revision()) follow_cloths(session);
  if (ImGui::GetTime() < next_count_) return;
  next_count_ = ImGui::GetTime() + between_counts;
  follow_contacts(session.world());
  count_the_living(session.world());
}

void Readout::follow_contacts(World& world) {
  const ContactReport before = std::exchange(contacts_, world.contacts());
  warnings_.resize(warnings_.size() - before.warnings.size());
  for (const std::string& warning : contacts_.warnings) {
    warnings_.push_back(warning);
    // One whose count grows is not new.
    if (contacts_.warnings.size() > before.warnings.size() &&
        std::ranges::count(before.warnings, warning) == 0) {
      print_message("warning: " + warning);
    }
  }
}

void Readout::follow_cloths(Session& session) {
  const io::Scene& scene = session.scene();
  const World& world = session.world();
  const std::vector<std::string> before = std::exchange(warnings_, scene.warnings);
  warn_about_cloths(world, scene, warnings_);
  warnings_.insert(warnings_.end(), contacts_.warnings.begin(), contacts_.warnings.end());
  for (const std::string& warning : warnings_) {
    if (std::ranges::count(before, warning) == 0) print_message("warning: " + warning);
  }

  std::uint64_t vertices = 0;
  std::uint64_t triangles = 0;
  std::vector<double> substeps;
  std::vector<double> stretch;
  std::vector<double> bend;
  for (const Body body : world.bodies()) {
    const auto* cloth = std::get_if<ClothDef>(&world.definition(body));
    if (cloth == nullptr) continue;
    vertices += element_count(world.definition(body));
    triangles += triangle_count(*cloth);
    const ClothReport report = world.report(body, 1 / scene.fps);
    substeps.push_back(report.substeps);
    stretch.insert(stretch.end(), {report.stretch.warp, report.stretch.weft});
    bend.push_back(1e6 * report.bend);
  }
  cloth_lines_.clear();
  if (substeps.empty()) return;
  if (substeps.size() > 1) cloth_lines_.emplace_back("cloths", with_commas(substeps.size()));
  cloth_lines_.insert(cloth_lines_.end(), {{"vertices", with_commas(vertices)},
                                           {"triangles", with_commas(triangles)},
                                           {"substeps", range_of(substeps)},
                                           {"stretch", range_of(stretch) + " N/m"},
                                           {"bend", range_of(bend) + " µN·m"}});
}

void Readout::show(Session& session, const Figures& figures, const OrbitCamera& camera,
                   bool strain) const {
  std::uint64_t particles = 0;
  std::uint64_t room = 0;
  std::uint64_t nodes = 0;
  std::uint64_t springs = 0;
  bool has_depth = false;
  const World& world = session.world();
  for (const Body body : world.bodies()) {
    const BodyDef& def = world.definition(body);
    has_depth = has_depth || dimensions(def) == 3;
    const auto* field = std::get_if<ParticlesDef>(&def);
    if (field != nullptr) (is_pool(*field) ? room : particles) += element_count(def);
    if (const auto* lattice = std::get_if<LatticeDef>(&def)) {
      nodes += element_count(def);
      springs += spring_count(*lattice);
    }
  }
  begin_card("readout", {0, 0}, ImGuiWindowFlags_NoInputs);
  show_line(std::string(backend_name(world.backend())).c_str(), world.device_name());
  show_line("rate", std::format("{:.0f} fps", figures.fps));
  show_line("solver", std::format("{:.2f} ms", figures.solver_ms));
  show_line("drawing", std::format("{:.2f} ms", figures.drawing_ms));
  if (particles > 0) show_line("particles", with_commas(particles));
  if (room > 0) show_line("alive", with_commas(alive_) + " of " + with_commas(room));
  if (const auto tier = session.tier()) show_line("quality", std::string(tier_name(*tier)));
  if (nodes > 0) {
    show_line("nodes", with_commas(nodes));
    show_line("springs", with_commas(springs));
  }
  for (const auto& [label, text] : cloth_lines_) show_line(label, text);
  if (!cloth_lines_.empty()) show_line("pairs", with_commas(contacts_.pairs));
  if (contacts_.crossings > 0) show_line("crossings", with_commas(contacts_.crossings));
  if (contacts_.sunken > 0) show_line("sunken", with_commas(contacts_.sunken));
  if (has_depth) {
    show_line("camera", std::format("yaw {}°, pitch {}°",
                                    std::lround(std::remainder(camera.yaw / render::degree, 360)),
                                    std::lround(camera.pitch / render::degree)));
  }
  if (strain && !cloth_lines_.empty()) show_legend();
  ImGui::End();
}

}  // namespace billow::app
