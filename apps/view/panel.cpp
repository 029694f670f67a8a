#include "panel.hpp"

#include <imgui.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <format>

#include "../billow/console.hpp"
#include "parameter_widgets.hpp"

namespace billow::app {
namespace {

// In heights of the font.
constexpr float panel_width = 24;
constexpr float margin = 0.85F;

constexpr double news_seconds = 3;
constexpr ImGuiWindowFlags card = ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoMove |
                                  ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoNav |
                                  ImGuiWindowFlags_NoFocusOnAppearing;

// Starts a card in a corner of the window: (0, 0) is the top left and (1, 1) the bottom right.
void begin_card(const char* name, ImVec2 corner, ImGuiWindowFlags flags = 0) {
  const float gap = margin * ImGui::GetFontSize();
  const ImVec2 display = ImGui::GetIO().DisplaySize;
  ImGui::SetNextWindowPos(
      {gap + corner.x * (display.x - 2 * gap), gap + corner.y * (display.y - 2 * gap)},
      ImGuiCond_Always, corner);
  ImGui::Begin(name, nullptr, card | flags);
}

// One of `count` that share the rest of a line.
bool button(const char* label, int count, bool lit = false) {
  const float gap = ImGui::GetStyle().ItemSpacing.x;
  const float width = (ImGui::GetContentRegionAvail().x + gap) / static_cast<float>(count) - gap;
  ImGui::PushStyleColor(ImGuiCol_Button,
                        ImGui::GetStyleColorVec4(lit ? ImGuiCol_ButtonActive : ImGuiCol_Button));
  const bool pressed = ImGui::Button(label, {width, 0});
  ImGui::PopStyleColor();
  if (count > 1) ImGui::SameLine();
  return pressed;
}

std::string with_commas(std::uint64_t number) {
  std::string text = std::to_string(number);
  for (std::size_t end = text.size(); end > 3; end -= 3) text.insert(end - 3, ",");
  return text;
}

bool has_lattice(const io::Scene& scene) {
  return std::ranges::any_of(scene.bodies, [](const io::SceneBody& body) {
    return std::holds_alternative<LatticeDef>(body.def);
  });
}

void show_readout(Session& session, const Figures& figures) {
  std::uint64_t particles = 0;
  std::uint64_t nodes = 0;
  std::uint64_t springs = 0;
  const World& world = session.world();
  for (const Body body : world.bodies()) {
    const auto* lattice = std::get_if<LatticeDef>(&world.definition(body));
    (lattice != nullptr ? nodes : particles) += element_count(world.definition(body));
    if (lattice != nullptr) springs += spring_count(*lattice);
  }
  begin_card("readout", {0, 0}, ImGuiWindowFlags_NoInputs);
  const auto line = [](const char* label, const std::string& text) {
    ImGui::TextDisabled("%-10s", label);
    ImGui::SameLine();
    ImGui::TextUnformatted(text.c_str());
  };
  line(std::string(backend_name(world.backend())).c_str(), world.device_name());
  line("rate", std::format("{:.0f} fps", figures.fps));
  line("solver", std::format("{:.2f} ms", figures.solver_ms));
  line("drawing", std::format("{:.2f} ms", figures.drawing_ms));
  if (particles > 0) line("particles", with_commas(particles));
  if (const auto tier = session.tier()) line("quality", std::string(tier_name(*tier)));
  if (nodes > 0) {
    line("nodes", with_commas(nodes));
    line("springs", with_commas(springs));
  }
  ImGui::End();
}

}  // namespace

template <class Action>
bool Panel::attempt(Action action) {
  try {
    action();
  } catch (const Error& error) {
    if (error.kind() == ErrorKind::device) throw;
    error_ = error.what();
    return false;
  }
  error_.clear();
  return true;
}

void Panel::watch_files(Session& session) {
  if (!session.files_changed()) return;
  draft_.reset();
  if (!attempt([&] { session.reload(); })) {
    print_message(error_);
    return;
  }
  news_ = "Reloaded " + session.name();
  for (const std::string& warning : session.scene().warnings) news_ += "\nwarning: " + warning;
  news_until_ = ImGui::GetTime() + news_seconds;
}

void Panel::show(Session& session, Controls& controls, const Figures& figures) {
  read_keys(controls);
  show_notice();
  if (!visible_) return;
  show_readout(session, figures);

  const float em = ImGui::GetFontSize();
  const float tallest = std::max(ImGui::GetIO().DisplaySize.y - 2 * margin * em, em);
  ImGui::SetNextWindowSizeConstraints({panel_width * em, 0}, {panel_width * em, tallest});
  begin_card("panel", {1, 0});
  show_switches(session, controls);
  for (std::size_t i = 0; i < session.scene().bodies.size(); ++i) show_body(session, i);
  show_saving(session);
  ImGui::PushTextWrapPos();
  ImGui::TextDisabled(has_lattice(session.scene())
                          ? "Drag a node. Drag the background to orbit, right-drag to pan, scroll "
                            "to zoom. H hides this."
                          : "Move the pointer through the particles. H hides this.");
  ImGui::PopTextWrapPos();
  ImGui::End();

  if (draft_ && !ImGui::IsAnyItemActive()) {
    attempt([&] { session.change(draft_->body, draft_->def); });
    draft_.reset();
  }
}

float Panel::width() const {
  return visible_ ? (panel_width + margin) * ImGui::GetFontSize() : 0;
}

void Panel::read_keys(Controls& controls) {
  if (ImGui::GetIO().WantTextInput) return;
  const auto pressed = [](ImGuiKey key) { return ImGui::IsKeyPressed(key, false); };
  if (pressed(ImGuiKey_Space)) controls.paused = !controls.paused;
  if (pressed(ImGuiKey_H)) visible_ = !visible_;
  if (pressed(ImGuiKey_S)) {
    const bool springs = controls.style == render::LatticeStyle::springs;
    controls.style = springs ? render::LatticeStyle::surface : render::LatticeStyle::springs;
  }
  controls.step = ImGui::IsKeyPressed(ImGuiKey_N);
  controls.reset = pressed(ImGuiKey_R);
  controls.frame = pressed(ImGuiKey_C);
  controls.toggle_full_screen = pressed(ImGuiKey_F) || pressed(ImGuiKey_F11);
  controls.quit = ImGui::GetIO().KeyCtrl && pressed(ImGuiKey_Q);
  controls.escape = pressed(ImGuiKey_Escape);
}

void Panel::show_switches(Session& session, Controls& controls) {
  if (button(controls.paused ? "Play###pause" : "Pause###pause", 4, controls.paused)) {
    controls.paused = !controls.paused;
  }
  controls.step |= button("Step", 3);
  controls.reset |= button("Reset", 2);
  controls.toggle_full_screen |= button("Full", 1);

  label_next("scene");
  const std::string shown = std::filesystem::path(session.name()).filename().string();
  if (ImGui::BeginCombo("##scene", shown.c_str())) {
    std::vector<std::string> names;
    for (const io::BuiltinScene& scene : io::builtin_scenes()) names.emplace_back(scene.name);
    if (std::ranges::count(names, session.first_name()) == 0) names.push_back(session.first_name());
    for (const std::string& name : names) {
      if (!ImGui::Selectable(name.c_str(), name == session.name())) continue;
      draft_.reset();
      if (attempt([&] { session.open(name); })) controls.new_scene = true;
    }
    ImGui::EndCombo();
  }

  label_next("back end");
  for (const Backend backend : {Backend::cpu, Backend::gpu}) {
    const bool current = session.world().backend() == backend;
    if (button(std::string(backend_name(backend)).c_str(), backend == Backend::cpu ? 2 : 1,
               current) &&
        !current) {
      attempt([&] { session.use_backend(backend); });
    }
  }

  if (!has_lattice(session.scene())) return;
  using enum render::LatticeStyle;
  label_next("style");
  if (button("springs", 2, controls.style == springs)) controls.style = springs;
  if (button("surface", 1, controls.style == surface)) controls.style = surface;
}

void Panel::show_body(Session& session, std::size_t index) {
  BodyDef def = draft_ && draft_->body == index ? draft_->def : session.scene().bodies[index].def;
  // Numbered as --set numbers them, where there are several.
  const auto& bodies = session.scene().bodies;
  const auto alike = [&](const io::SceneBody& other) { return other.def.index() == def.index(); };
  std::string title(kind_name(def));
  if (bodies.size() > 1) {
    title += std::format(" {}", std::ranges::count_if(std::span(bodies).first(index), alike));
  }
  if (!ImGui::CollapsingHeader(title.c_str(), index == 0 ? ImGuiTreeNodeFlags_DefaultOpen : 0)) {
    return;
  }
  ImGui::PushID(static_cast<int>(index));
  for (const Parameter& parameter : parameters(def)) {
    World& world = session.world();
    const auto value = edit_parameter(parameter, def, world.definition(world.bodies()[index]));
    if (!value || !attempt([&] { set_parameter(def, parameter.name, *value); })) continue;
    // Half of a typed number is not worth trying either.
    if (parameter.restarts || parameter.type == ParameterType::count ||
        ImGui::GetIO().WantTextInput) {
      draft_ = {index, def};
    } else {
      attempt([&] { session.change(index, def); });
    }
  }
  ImGui::PopID();
}

void Panel::show_saving(const Session& session) {
  ImGui::Separator();
  ImGui::SetNextItemWidth(0.66F * ImGui::GetContentRegionAvail().x);
  if (ImGui::InputText("##file", &file_)) may_replace_ = false;
  ImGui::SameLine();
  if (!button(may_replace_ ? "Replace?###save" : "Save###save", 1, may_replace_)) return;
  std::error_code unknown;
  may_replace_ = !may_replace_ && std::filesystem::exists(file_, unknown);
  if (may_replace_ || !attempt([&] { io::save_scene(session.scene(), file_); })) return;
  news_ = "Saved " + std::filesystem::absolute(file_).string();
  news_until_ = ImGui::GetTime() + news_seconds;
}

void Panel::show_notice() {
  if (error_.empty() && ImGui::GetTime() >= news_until_) return;
  const float em = ImGui::GetFontSize();
  begin_card("notice", {0, 1}, ImGuiWindowFlags_NoInputs);
  ImGui::PushTextWrapPos(std::max(ImGui::GetIO().DisplaySize.x - (panel_width + 4) * em, 16 * em));
  if (error_.empty()) {
    ImGui::TextUnformatted(news_.c_str());
  } else {
    ImGui::TextColored({1, 0.45F, 0.5F, 1}, "%s", error_.c_str());
  }
  ImGui::PopTextWrapPos();
  ImGui::End();
}

}  // namespace billow::app
