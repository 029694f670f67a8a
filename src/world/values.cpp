#include "world/values.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>

#include "billow/error.hpp"

namespace billow::world {
namespace {

using List = std::vector<double>;

bool wants_integers(const Parameter& parameter) {
  return parameter.type != ParameterType::number && parameter.type != ParameterType::numbers &&
         parameter.type != ParameterType::warp_weft;
}

bool fits(const Parameter& parameter, double number) {
  const auto [low, high] = parameter.range;
  if (wants_integers(parameter))
    return number >= low && number <= high && number == std::floor(number);
  // Members are floats, so a bound must still be in range after it has been stored in one.
  return std::abs(number) <= 2 * max_magnitude &&
         static_cast<float>(number) >= static_cast<float>(low) &&
         static_cast<float>(number) <= static_cast<float>(high);
}

std::string expectation(const Parameter& parameter) {
  const std::string range =
      " from " + format_number(parameter.range.low) + " to " + format_number(parameter.range.high);
  std::string text;
  switch (parameter.type) {
    case ParameterType::number:
      text = "a number" + range;
      break;
    case ParameterType::integer:
    case ParameterType::count:
      text = "a whole number" + range;
      break;
    case ParameterType::numbers:
      text =
          (parameter.columns == 2 ? "two" : std::to_string(parameter.columns)) + " numbers" + range;
      break;
    case ParameterType::integers:
      text = std::to_string(parameter.columns) + " whole numbers" + range;
      break;
    case ParameterType::warp_weft:
      text = "one number or two" + range;
      break;
    case ParameterType::choice:
      break;
    case ParameterType::mesh:
      text = "a mesh";
      break;
    case ParameterType::flag:
      text = "true or false";
      break;
    case ParameterType::text:
      text = "a name in quotes";
      break;
    case ParameterType::pins:
      text = "a list of indices";
      break;
    case ParameterType::array:
      text = "an array with " + std::to_string(parameter.columns) + " columns";
      break;
  }
  for (const std::string_view word : parameter.choices) {
    text += (text.empty() ? "\"" : " or \"") + std::string(word) + '"';
  }
  return parameter.optional ? text + " or \"none\"" : text;
}

std::string format_value(const Value& value) {
  if (const auto* number = std::get_if<double>(&value)) return format_number(*number);
  if (const auto* flag = std::get_if<bool>(&value)) return *flag ? "true" : "false";
  if (const auto* word = std::get_if<std::string>(&value)) return '"' + word->substr(0, 40) + '"';
  if (const auto* list = std::get_if<List>(&value)) {
    return "a list of " + std::to_string(list->size());
  }
  if (std::holds_alternative<SharedMesh>(value)) return "a mesh";
  return std::holds_alternative<SharedArray>(value) ? "an array" : "none";
}

bool has_type(const Parameter& parameter, const Value& value) {
  if (parameter.optional && is_none(value)) return true;
  if (const auto* word = std::get_if<std::string>(&value)) {
    return parameter.type == ParameterType::text ||
           std::ranges::find(parameter.choices, *word) != parameter.choices.end();
  }
  const auto* list = std::get_if<List>(&value);
  switch (parameter.type) {
    case ParameterType::numbers:
    case ParameterType::integers:
      return list != nullptr && std::ssize(*list) == parameter.columns;
    case ParameterType::warp_weft:
      return list != nullptr ? list->size() == 2 : std::holds_alternative<double>(value);
    case ParameterType::choice:
    case ParameterType::text:
      return false;
    case ParameterType::flag:
      return std::holds_alternative<bool>(value);
    case ParameterType::mesh:
      return std::holds_alternative<SharedMesh>(value);
    case ParameterType::pins:
      return list != nullptr;
    case ParameterType::array:
      return std::holds_alternative<SharedArray>(value);
    default:
      return std::holds_alternative<double>(value);
  }
}

}  // namespace

void reject(std::string_view key, const std::string& problem) {
  throw Error(ErrorKind::bad_input, std::string(key) + " " + problem, std::string(key));
}

std::string format_number(double number) {
  std::array<char, 32> text{};
  const bool whole = std::abs(number) < 1e15 && number == std::floor(number);
  static_cast<void>(std::snprintf(text.data(), text.size(), whole ? "%.0f" : "%g", number));
  return text.data();
}

bool is_none(const Value& value) {
  const auto* word = std::get_if<std::string>(&value);
  return std::holds_alternative<std::monostate>(value) || (word != nullptr && *word == "none");
}

void check_value(const Parameter& parameter, const Value& value) {
  const auto refuse = [&](const Value& culprit) {
    reject(parameter.name, "must be " + expectation(parameter) + ", not " + format_value(culprit));
  };
  if (!has_type(parameter, value)) refuse(value);
  if (const auto* number = std::get_if<double>(&value)) {
    if (!fits(parameter, *number)) refuse(value);
  } else if (const auto* list = std::get_if<List>(&value)) {
    for (const double item : *list) {
      if (!fits(parameter, item)) refuse(item);
    }
  }
}

void check_size(std::string_view key, std::size_t size, std::size_t wanted) {
  if (size != wanted)
    reject(key, "must hold " + std::to_string(wanted) + " numbers, not " + std::to_string(size));
}

void check_frame_time(double frame_time) {
  if (!std::isfinite(frame_time) || frame_time < 0) {
    reject("frame_time", "must be zero or more seconds, not " + format_number(frame_time));
  }
}

void check_rows(std::string_view key, std::span<const float> rows, int columns) {
  if (rows.size() % columns != 0) {
    reject(key, "must have " + std::to_string(columns) + " numbers in each row, but has " +
                    std::to_string(rows.size()) + " in all");
  }
  // Written so that NaN fails too.
  const auto bad = std::ranges::find_if(
      rows, [](float number) { return !(std::abs(number) <= static_cast<float>(max_magnitude)); });
  if (bad != rows.end()) {
    reject(key, "has " + format_number(*bad) + " in row " +
                    std::to_string((bad - rows.begin()) / columns) +
                    "; numbers must be finite and within ±" + format_number(max_magnitude));
  }
}

Value to_value(const WarpWeft& member) {
  return member.warp == member.weft ? to_value(member.warp) : List{member.warp, member.weft};
}

void assign(WarpWeft& member, const Value& value) {
  const auto* list = std::get_if<List>(&value);
  assign(member.warp, list != nullptr ? list->front() : value);
  assign(member.weft, list != nullptr ? list->back() : value);
}

Value to_value(const Interval& member) {
  return to_value(WarpWeft(member.low, member.high));
}

void assign(Interval& member, const Value& value) {
  WarpWeft ends;
  assign(ends, value);
  member = {ends.warp, ends.weft};
}

Value to_value(const Coordinates& member) {
  if (member.count == 0) return {};
  return List(member.values.begin(), member.values.begin() + std::clamp(member.count, 1, 3));
}

void assign(Coordinates& member, const Value& value) {
  member = {};
  if (is_none(value)) return;
  std::ranges::copy(std::get<List>(value), member.values.begin());
  member.count = static_cast<int>(std::get<List>(value).size());
}

Value to_value(const Indices& member) {
  return List(member.begin(), member.end());
}

void assign(Indices& member, const Value& value) {
  member.assign(std::get<List>(value).begin(), std::get<List>(value).end());
}

Value to_value(const SharedMesh& member) {
  return member ? Value(member) : Value();
}

void assign(SharedMesh& member, const Value& value) {
  member = is_none(value) ? nullptr : std::get<SharedMesh>(value);
}

Value to_value(const Count& member) {
  return member.automatic ? Value(std::string(count_words[0])) : to_value(member.value);
}

void assign(Count& member, const Value& value) {
  member.automatic = std::holds_alternative<std::string>(value);
  if (!member.automatic) assign(member.value, value);
}

Value to_value(const Pins& member) {
  return std::visit([](const auto& pins) { return to_value(pins); }, member);
}

void assign(Pins& member, const Value& value) {
  if (std::holds_alternative<List>(value)) {
    assign(member.emplace<Indices>(), value);
  } else {
    assign(member.emplace<PinPattern>(), value);
  }
}

Value to_value(const SharedArray& member) {
  return member ? Value(member) : Value();
}

void assign(SharedArray& member, const Value& value) {
  member = is_none(value) ? SharedArray() : std::get<SharedArray>(value);
}

}  // namespace billow::world
