#include "panel.hpp"

#include <imgui.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <format>

#include "../billow/console.hpp"
#include "cards.hpp"
#include "parameter_widgets.hpp"

namespace billow::app {
namespace {

constexpr float panel_width = 24;  // in heights of the font
constexpr double news_seconds = 3;
constexpr std::size_t most_warnings = 4;  // shown at once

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

template <class Def>
bool has(const io::Scene& scene) {
  return std::ranges::any_of(scene.bodies, [](const io::SceneBody& body) {
    return std::holds_alternative<Def>(body.def);
  });
}

// The styles that look different in a scene, and the one among them that looks like `chosen`.
struct Styles {
  Styles(const io::Scene& scene, render::Style chosen) {
    using enum render::Style;
    const bool lattice = has<LatticeDef>(scene);
    if (lattice) all.emplace_back(springs, "springs");
    all.emplace_back(surface, lattice ? "surface" : "fabric");
    if (has<ClothDef>(scene)) all.emplace_back(strain, "strain");
    const auto find = [&](render::Style style) {
      return std::ranges::find(all, style, &Named::first) - all.begin();
    };
    current = find(chosen) < std::ssize(all) ? find(chosen) : find(surface);
  }

  using Named = std::pair<render::Style, const char*>;
  std::vector<Named> all;
  std::size_t current;
};

const char* hint_for(const io::Scene& scene) {
  if (!has<LatticeDef>(scene) && !has<ClothDef>(scene)) {
    const bool flat = std::ranges::any_of(
        scene.bodies, [](const io::SceneBody& body) { return dimensions(body.def) == 2; });
    return flat ? "Move the pointer through the particles."
                : "Drag to orbit, right-drag to pan, scroll to zoom.";
  }
  return has<ClothDef>(scene)
             ? "Drag the cloth. Drag the background to orbit, right-drag to pan, scroll to zoom."
             : "Drag a node. Drag the background to orbit, right-drag to pan, scroll to zoom.";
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
  news_until_ = ImGui::GetTime() + news_seconds;
}

void Panel::show(Session& session, Controls& controls, const Figures& figures,
                 const OrbitCamera& camera) {
  read_keys(session.scene(), controls);
  readout_.follow(session);
  show_notice();
  if (!visible_) return;
  readout_.show(session, figures, camera, controls.style == render::Style::strain);

  const float em = ImGui::GetFontSize();
  const float tallest = std::max(ImGui::GetIO().DisplaySize.y - 2 * card_margin * em, em);
  ImGui::SetNextWindowSizeConstraints({panel_width * em, 0}, {panel_width * em, tallest});
  begin_card("panel", {1, 0});
  show_switches(session, controls);
  std::array<int, std::variant_size_v<BodyDef>> seen{};
  for (std::size_t i = 0; i < session.scene().bodies.size(); ++i)
    show_body(session, i, seen[session.scene().bodies[i].def.index()]++);
  show_saving(session);
  ImGui::PushTextWrapPos();
  ImGui::TextDisabled("%s H hides this.", hint_for(session.scene()));
  ImGui::PopTextWrapPos();
  ImGui::End();

  if (draft_ && !ImGui::IsAnyItemActive()) {
    attempt([&] { session.change(draft_->body, draft_->def); });
    draft_.reset();
  }
}

float Panel::width() const {
  return visible_ ? (panel_width + card_margin) * ImGui::GetFontSize() : 0;
}

void Panel::read_keys(const io::Scene& scene, Controls& controls) {
  if (ImGui::GetIO().WantTextInput) return;
  const auto pressed = [](ImGuiKey key) { return ImGui::IsKeyPressed(key, false); };
  if (pressed(ImGuiKey_Space)) controls.paused = !controls.paused;
  if (pressed(ImGuiKey_H)) visible_ = !visible_;
  if (pressed(ImGuiKey_S)) {
    const Styles styles(scene, controls.style);
    controls.style = styles.all[(styles.current + 1) % styles.all.size()].first;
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

  const Styles styles(session.scene(), controls.style);
  if (styles.all.size() == 1) return;
  label_next("style");
  for (std::size_t i = 0; i < styles.all.size(); ++i) {
    const auto& [style, name] = styles.all[i];
    if (button(name, static_cast<int>(styles.all.size() - i), i == styles.current))
      controls.style = style;
  }
}

void Panel::show_body(Session& session, std::size_t index, int number) {
  const auto& bodies = session.scene().bodies;
  // Numbered as --set numbers them, where there are several.
  std::string title(kind_name(bodies[index].def));
  if (bodies.size() > 1) title += std::format(" {}", number);
  if (!ImGui::CollapsingHeader(title.c_str(), index == 0 ? ImGuiTreeNodeFlags_DefaultOpen : 0)) {
    return;
  }
  BodyDef def = draft_ && draft_->body == index ? draft_->def : bodies[index].def;
  const BodyDef running = session.in_effect(index);
  ImGui::PushID(static_cast<int>(index));
  for (const Parameter& parameter : parameters(def)) {
    const auto value = edit_parameter(parameter, def, running);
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
  const bool has_news = ImGui::GetTime() < news_until_;
  const auto warnings = visible_ ? readout_.warnings() : std::span<const std::string>();
  if (error_.empty() && !has_news && warnings.empty()) return;
  const float em = ImGui::GetFontSize();
  begin_card("notice", {0, 1}, ImGuiWindowFlags_NoInputs);
  ImGui::PushTextWrapPos(std::max(ImGui::GetIO().DisplaySize.x - (panel_width + 4) * em, 16 * em));
  constexpr ImVec4 amber{1, 0.8F, 0.35F, 1};
  for (const std::string& warning : warnings.first(std::min(warnings.size(), most_warnings)))
    ImGui::TextColored(amber, "warning: %s", warning.c_str());
  if (warnings.size() > most_warnings)
    ImGui::TextColored(amber, "and %zu more in the terminal", warnings.size() - most_warnings);
  if (!error_.empty()) {
    ImGui::TextColored({1, 0.45F, 0.5F, 1}, "%s", error_.c_str());
  } else if (has_news) {
    ImGui::TextUnformatted(news_.c_str());
  }
  ImGui::PopTextWrapPos();
  ImGui::End();
}

}  // namespace billow::app
