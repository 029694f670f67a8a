#include "parameter_widgets.hpp"

#include <imgui.h>

#include <algorithm>
#include <cmath>
#include <format>
#include <string>

namespace billow::app {
namespace {

constexpr float label_width = 10.8F;  // in heights of the font

// Ctrl-click types a number, which may lie beyond the slider's ends.
bool edit_number(const Parameter& parameter, double& number) {
  const bool whole =
      parameter.type == ParameterType::integer || parameter.type == ParameterType::count;
  const auto [low, high] = parameter.panel;
  if (low == high) {
    const double step = 1;
    return ImGui::InputScalar("##number", ImGuiDataType_Double, &number, whole ? &step : nullptr,
                              nullptr, whole ? "%.0f" : "%g");
  }
  const char* format = whole || high - low > 100 ? "%.0f" : high - low > 5 ? "%.1f" : "%.3f";
  return ImGui::SliderScalar("##number", ImGuiDataType_Double, &number, &low, &high, format,
                             parameter.logarithmic ? ImGuiSliderFlags_Logarithmic : 0);
}

bool edit_pair(const Parameter& parameter, std::vector<double>& pair) {
  const auto [low, high] = parameter.panel;
  if (low == high)
    return ImGui::DragScalarN("##pair", ImGuiDataType_Double, pair.data(), 2, 1, nullptr, nullptr,
                              "%.0f");
  return ImGui::SliderScalarN("##pair", ImGuiDataType_Double, pair.data(), 2, &low, &high, "%.0f");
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

std::optional<Value> edit_value(const Parameter& parameter, Value value, const BodyDef& running) {
  if (parameter.type == ParameterType::pins) return edit_choice(parameter, value);
  if (const auto* array = std::get_if<SharedArray>(&value)) {
    ImGui::TextDisabled("%zu rows", array->values().size() / parameter.columns);
    return std::nullopt;
  }
  if (parameter.type == ParameterType::count) {
    const bool automatic = std::holds_alternative<std::string>(value);
    const auto count = static_cast<double>(element_count(running));
    if (flip(automatic ? "auto###auto" : "###auto", automatic)) {
      return automatic ? Value(count) : Value(std::string(parameter.choices[0]));
    }
  } else if (parameter.optional) {
    const bool on = !std::holds_alternative<std::monostate>(value);
    if (flip("##on", on)) {
      if (on) return Value();
      if (parameter.type != ParameterType::numbers) return parameter.switched_on;
      return std::vector{parameter.switched_on, parameter.switched_on};
    }
  }
  if (auto* number = std::get_if<double>(&value)) {
    return edit_number(parameter, *number) ? std::optional(value) : std::nullopt;
  }
  if (auto* pair = std::get_if<std::vector<double>>(&value)) {
    return edit_pair(parameter, *pair) ? std::optional(value) : std::nullopt;
  }
  ImGui::NewLine();
  return std::nullopt;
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
  // An array comes only from a file, and the window sets the box.
  if (parameter.name == "box" ||
      (parameter.type == ParameterType::array && !std::holds_alternative<SharedArray>(value))) {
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
