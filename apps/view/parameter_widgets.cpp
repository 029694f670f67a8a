#include "parameter_widgets.hpp"

#include <imgui.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <cmath>
#include <format>
#include <string>

#include "billow/io/scene.hpp"

namespace billow::app {
namespace {

constexpr float label_width = 10.8F;  // in heights of the font

bool is_none(const Value& value) {
  const auto* list = std::get_if<std::vector<double>>(&value);
  return std::holds_alternative<std::monostate>(value) || (list != nullptr && list->empty());
}

bool is_whole(const Parameter& parameter) {
  using enum ParameterType;
  return parameter.type == integer || parameter.type == integers || parameter.type == count;
}

// A slider can only reach what its format can show.
std::string format_for(const Parameter& parameter, bool narrow) {
  const auto [low, high] = parameter.panel;
  const double span = high - low;
  int decimals = span > 100 ? 0 : span > 5 ? 1 : narrow ? 2 : span > 0.1 ? 3 : 4;
  if (parameter.logarithmic && low > 0 && low < 0.01)
    decimals = 1 - static_cast<int>(std::floor(std::log10(low)));
  return std::format("%.{}f", is_whole(parameter) ? 0 : decimals);
}

// Ctrl-click types a number, which may lie beyond the slider's ends.
bool edit_numbers(const Parameter& parameter, std::span<double> numbers) {
  const auto count = static_cast<int>(numbers.size());
  const auto [low, high] = parameter.panel;
  if (low != high) {
    return ImGui::SliderScalarN("##numbers", ImGuiDataType_Double, numbers.data(), count, &low,
                                &high, format_for(parameter, count > 1).c_str(),
                                parameter.logarithmic ? ImGuiSliderFlags_Logarithmic : 0);
  }
  if (count == 1) {
    const double step = 1;
    const bool whole = is_whole(parameter);
    return ImGui::InputScalar("##number", ImGuiDataType_Double, numbers.data(),
                              whole ? &step : nullptr, nullptr, whole ? "%.0f" : "%g");
  }
  const bool coarse = parameter.unit.starts_with("px") || parameter.unit == "°";
  return ImGui::DragScalarN("##numbers", ImGuiDataType_Double, numbers.data(), count,
                            coarse ? 1 : 0.01F, &parameter.range.low, &parameter.range.high,
                            coarse ? "%.0f" : "%.2f");
}

// Three to a line.
bool edit_list(const Parameter& parameter, std::span<double> list) {
  bool edited = false;
  ImGui::BeginGroup();
  for (std::size_t first = 0; first < list.size(); first += 3) {
    ImGui::PushID(static_cast<int>(first));
    ImGui::SetNextItemWidth(-1);
    edited |=
        edit_numbers(parameter, list.subspan(first, std::min<std::size_t>(list.size() - first, 3)));
    ImGui::PopID();
  }
  ImGui::EndGroup();
  return edited;
}

// A switch at the start of the row. True if it was flipped.
bool flip(const char* label, bool on) {
  const bool flipped = ImGui::Checkbox(label, &on);
  ImGui::SameLine();
  ImGui::SetNextItemWidth(-1);
  return flipped;
}

std::optional<Value> edit_choice(const Parameter& parameter, const Value& value) {
  const auto* word = std::get_if<std::string>(&value);
  const auto* list = std::get_if<std::vector<double>>(&value);
  const std::string shown = word != nullptr   ? *word
                            : list != nullptr ? std::format("{} nodes", list->size())
                                              : "none";
  std::optional<Value> chosen;
  if (!ImGui::BeginCombo("##choice", shown.c_str())) return chosen;
  for (const std::string_view choice : parameter.choices) {
    if (ImGui::Selectable(std::string(choice).c_str(), choice == shown))
      chosen = std::string(choice);
  }
  ImGui::EndCombo();
  return chosen;
}

const Rig* rig_of(const BodyDef& def) {
  const auto* collider = std::get_if<ColliderDef>(&def);
  if (collider == nullptr || collider->shape != Shape::mesh || !collider->mesh) return nullptr;
  return collider->mesh->rig.get();
}

std::optional<Value> edit_clip(const Rig& rig, const std::string& playing) {
  constexpr const char* rest = "(rest pose)";
  std::optional<Value> chosen;
  if (!ImGui::BeginCombo("##clip", playing.empty() ? rest : playing.c_str())) return chosen;
  if (ImGui::Selectable(rest, playing.empty())) chosen = std::string();
  for (const Clip& clip : rig.clips) {
    // A name is drawn apart from its item, since ImGui would read "##" in a label.
    ImGui::PushID(&clip);
    if (ImGui::Selectable("", clip.name == playing)) chosen = clip.name;
    ImGui::SameLine(0, 0);
    ImGui::TextUnformatted(clip.name.c_str());
    ImGui::PopID();
  }
  ImGui::EndCombo();
  return chosen;
}

// What only a file can give is described, and not edited. True if it was such a value.
bool describe(const Parameter& parameter, const Value& value) {
  if (const auto* array = std::get_if<SharedArray>(&value)) {
    ImGui::TextDisabled("%zu rows", array->values().size() / parameter.columns);
  } else if (const auto* mesh = std::get_if<SharedMesh>(&value)) {
    ImGui::TextDisabled("%zu triangles", (*mesh)->triangles.size() / 3);
  } else if (parameter.type == ParameterType::pins && parameter.choices.empty()) {
    ImGui::TextDisabled("%zu vertices", std::get<std::vector<double>>(value).size());
  } else {
    return false;
  }
  return true;
}

Value switched_on(const Parameter& parameter) {
  if (parameter.type != ParameterType::numbers) return parameter.switched_on;
  return std::vector<double>(parameter.columns, parameter.switched_on);
}

std::optional<Value> edit_value(const Parameter& parameter, Value value, const BodyDef& running) {
  if (describe(parameter, value)) return std::nullopt;
  if (auto* flag = std::get_if<bool>(&value))
    return ImGui::Checkbox("##flag", flag) ? std::optional(value) : std::nullopt;
  if (parameter.type == ParameterType::text) {
    auto& text = std::get<std::string>(value);
    if (parameter.name == "clip") return edit_clip(*rig_of(running), text);
    return ImGui::InputText("##text", &text) ? std::optional(value) : std::nullopt;
  }
  if (parameter.type == ParameterType::pins || parameter.type == ParameterType::choice)
    return edit_choice(parameter, value);
  if (parameter.type == ParameterType::count) {
    const bool automatic = std::holds_alternative<std::string>(value);
    const auto count = static_cast<double>(element_count(running));
    if (flip(automatic ? "auto###auto" : "###auto", automatic)) {
      return automatic ? Value(count) : Value(std::string(parameter.choices[0]));
    }
  } else if (parameter.optional && !parameter.restarts) {
    const bool on = !is_none(value);
    // A cloth runs with some number even where it gives none. Editing that makes it its own.
    if (!on && std::holds_alternative<ClothDef>(running))
      value = get_parameter(running, parameter.name);
    if (flip("##on", on)) return on ? Value() : is_none(value) ? switched_on(parameter) : value;
  }
  if (auto* number = std::get_if<double>(&value)) {
    if (parameter.type != ParameterType::warp_weft)
      return edit_numbers(parameter, {number, 1}) ? std::optional(value) : std::nullopt;
    value = std::vector{*number, *number};
  }
  if (auto* list = std::get_if<std::vector<double>>(&value)) {
    return edit_list(parameter, *list) ? std::optional(value) : std::nullopt;
  }
  ImGui::NewLine();
  return std::nullopt;
}

// False for a key of another shape than the body's, judged by where a scene would put it.
bool fits_shape(const Parameter& parameter, const BodyDef& def) {
  const std::vector<std::string> keys = io::scene_keys(def, parameter.name);
  if (const auto* cloth = std::get_if<ClothDef>(&def))
    return !cloth->mesh || !keys[0].starts_with("sheet.");
  if (!std::holds_alternative<ColliderDef>(def) || keys[0] == parameter.name) return true;
  const std::string table = std::get<std::string>(get_parameter(def, "shape")) + '.';
  return std::ranges::any_of(keys, [&](const std::string& key) { return key.starts_with(table); });
}

// False for the keys of clips and of clothes, where there is no clip or no wearer.
bool fits_character(std::string_view name, const BodyDef& running) {
  if (const auto* cloth = std::get_if<ClothDef>(&running))
    return !cloth->worn_by.empty() || (name != "worn_by" && name != "joint" && name != "backstop");
  const Rig* rig = rig_of(running);
  return (rig != nullptr && !rig->clips.empty()) || !(name.starts_with("clip") || name == "loop");
}

}  // namespace

void label_next(std::string_view label) {
  const float left = ImGui::GetCursorPosX();
  ImGui::AlignTextToFramePadding();
  ImGui::TextDisabled("%.*s", static_cast<int>(label.size()), label.data());
  ImGui::SameLine();
  ImGui::SetCursorPosX(left + label_width * ImGui::GetFontSize());
  ImGui::SetNextItemWidth(-1);
}

std::optional<Value> edit_parameter(const Parameter& parameter, const BodyDef& def,
                                    const BodyDef& running) {
  const Value value = get_parameter(def, parameter.name);
  // The window sets the box. Arrays, meshes, a cloth's pins, the dimensions and the names that tie
  // emitters to particles begin only in a file.
  const bool ties = parameter.name == "particles" ||
                    (parameter.name == "name" && std::holds_alternative<ParticlesDef>(def));
  if (parameter.name == "box" || parameter.name == "dimensions" || ties ||
      !io::has_effect(running, parameter.name) || (parameter.restarts && is_none(value)) ||
      !fits_shape(parameter, def) || !fits_character(parameter.name, running)) {
    return std::nullopt;
  }
  ImGui::PushID(parameter.name.begin(), parameter.name.end());
  ImGui::BeginGroup();
  label_next(parameter.name);
  std::optional<Value> edited = edit_value(parameter, value, running);
  ImGui::EndGroup();
  if (ImGui::IsItemHovered(ImGuiHoveredFlags_DelayNormal | ImGuiHoveredFlags_Stationary) &&
      !ImGui::IsAnyItemActive()) {
    const std::string unit = parameter.unit.empty() ? "" : std::format(" ({})", parameter.unit);
    ImGui::SetTooltip("%s", std::format("{}{}", parameter.help, unit).c_str());
  }
  ImGui::PopID();
  return edited;
}

}  // namespace billow::app
