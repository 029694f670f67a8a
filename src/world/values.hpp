// How each C++ type in the parameter lists meets billow::Value.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <type_traits>

#include "billow/parameters.hpp"

namespace billow::world {

// Throws ErrorKind::bad_input as "KEY PROBLEM".
[[noreturn]] void reject(std::string_view key, const std::string& problem);

std::string format_number(double number);

// Throws unless the value has the parameter's type and lies in its range.
void check_value(const Parameter& parameter, const Value& value);

// Throws unless every number is finite and within max_magnitude.
void check_rows(std::string_view key, std::span<const float> rows, int columns);
void check_frame_time(double frame_time);
// Of an array of numbers.
void check_size(std::string_view key, std::size_t size, std::size_t wanted);

// describe() fills in what a parameter's type implies. assign() takes a value that was checked.

template <class Number>
  requires std::is_arithmetic_v<Number>
constexpr void describe(Parameter& parameter, const Number* /*type*/) {
  parameter.type = std::is_integral_v<Number> ? ParameterType::integer : ParameterType::number;
}

template <class Number>
  requires std::is_arithmetic_v<Number>
Value to_value(Number member) {
  return static_cast<double>(member);
}

template <class Number>
  requires std::is_arithmetic_v<Number>
void assign(Number& member, const Value& value) {
  member = static_cast<Number>(std::get<double>(value));
}

constexpr void describe(Parameter& parameter, const bool* /*type*/) {
  parameter.type = ParameterType::flag;
}
inline Value to_value(bool member) {
  return member;
}
inline void assign(bool& member, const Value& value) {
  member = std::get<bool>(value);
}

constexpr void describe(Parameter& parameter, const std::string* /*type*/) {
  parameter.type = ParameterType::text;
}
inline Value to_value(const std::string& member) {
  return member;
}
inline void assign(std::string& member, const Value& value) {
  member = std::get<std::string>(value);
}

template <class Number, std::size_t size>
constexpr void describe(Parameter& parameter, const std::array<Number, size>* /*type*/) {
  parameter.type = std::is_integral_v<Number> ? ParameterType::integers : ParameterType::numbers;
  parameter.columns = size;
}

template <class Number, std::size_t size>
Value to_value(const std::array<Number, size>& member) {
  return std::vector<double>(member.begin(), member.end());
}

template <class Number, std::size_t size>
void assign(std::array<Number, size>& member, const Value& value) {
  std::copy_n(std::get<std::vector<double>>(value).begin(), size, member.begin());
}

// Each in the order of its enumeration.
inline constexpr std::array<std::string_view, 3> pin_words{"top-corners", "top-row", "none"};
inline constexpr std::array<std::string_view, 7> fabric_words{
    "silk", "cotton", "jersey", "wool", "denim", "leather", "flag-nylon"};
inline constexpr std::array<std::string_view, 5> shape_words{"plane", "sphere", "capsule", "box",
                                                             "mesh"};

inline constexpr std::array<std::string_view, 3> hit_words{"bounce", "stick", "die"};
inline constexpr std::array<std::string_view, 2> look_words{"speed", "life"};
inline constexpr std::array<std::string_view, 4> emitter_words{"point", "sphere", "box", "mesh"};
inline constexpr std::array<std::string_view, 3> force_words{"attractor", "vortex", "turbulence"};

constexpr std::span<const std::string_view> words_of(OnHit /*type*/) {
  return hit_words;
}
constexpr std::span<const std::string_view> words_of(LookBy /*type*/) {
  return look_words;
}
constexpr std::span<const std::string_view> words_of(EmitterShape /*type*/) {
  return emitter_words;
}
constexpr std::span<const std::string_view> words_of(ForceType /*type*/) {
  return force_words;
}
constexpr std::span<const std::string_view> words_of(PinPattern /*type*/) {
  return pin_words;
}
constexpr std::span<const std::string_view> words_of(FabricPreset /*type*/) {
  return fabric_words;
}
constexpr std::span<const std::string_view> words_of(Shape /*type*/) {
  return shape_words;
}

template <class Choice>
  requires std::is_enum_v<Choice>
constexpr void describe(Parameter& parameter, const Choice* /*type*/) {
  parameter.type = ParameterType::choice;
  parameter.choices = words_of(Choice{});
}

// A number that names no choice stays a number, which the check then refuses.
template <class Choice>
  requires std::is_enum_v<Choice>
Value to_value(Choice member) {
  const auto index = static_cast<std::size_t>(member);
  if (index >= words_of(member).size()) return static_cast<double>(index);
  return std::string(words_of(member)[index]);
}

template <class Choice>
  requires std::is_enum_v<Choice>
void assign(Choice& member, const Value& value) {
  const std::span<const std::string_view> words = words_of(member);
  member =
      static_cast<Choice>(std::ranges::find(words, std::get<std::string>(value)) - words.begin());
}

constexpr void describe(Parameter& parameter, const WarpWeft* /*type*/) {
  parameter.type = ParameterType::warp_weft;
}
Value to_value(const WarpWeft& member);
void assign(WarpWeft& member, const Value& value);

constexpr void describe(Parameter& parameter, const Interval* /*type*/) {
  parameter.type = ParameterType::warp_weft;
}
Value to_value(const Interval& member);
void assign(Interval& member, const Value& value);

constexpr void describe(Parameter& parameter, const Coordinates* /*type*/) {
  parameter.type = ParameterType::numbers;
  parameter.columns = 2;
}
Value to_value(const Coordinates& member);
void assign(Coordinates& member, const Value& value);

constexpr void describe(Parameter& parameter, const Indices* /*type*/) {
  parameter.type = ParameterType::pins;
}
Value to_value(const Indices& member);
void assign(Indices& member, const Value& value);

constexpr void describe(Parameter& parameter, const SharedMesh* /*type*/) {
  parameter.type = ParameterType::mesh;
  parameter.optional = true;
}
Value to_value(const SharedMesh& member);
void assign(SharedMesh& member, const Value& value);

inline constexpr std::array<std::string_view, 1> count_words{"auto"};
constexpr void describe(Parameter& parameter, const Count* /*type*/) {
  parameter.type = ParameterType::count;
  parameter.choices = count_words;
}
Value to_value(const Count& member);
void assign(Count& member, const Value& value);

constexpr void describe(Parameter& parameter, const Pins* /*type*/) {
  parameter.type = ParameterType::pins;
  parameter.choices = pin_words;
}
Value to_value(const Pins& member);
void assign(Pins& member, const Value& value);

constexpr void describe(Parameter& parameter, const SharedArray* /*type*/) {
  parameter.type = ParameterType::array;
  parameter.optional = true;
}
Value to_value(const SharedArray& member);
void assign(SharedArray& member, const Value& value);

bool is_none(const Value& value);

template <class T>
constexpr void describe(Parameter& parameter, const std::optional<T>* /*type*/) {
  describe(parameter, static_cast<const T*>(nullptr));
  parameter.optional = true;
}

template <class T>
Value to_value(const std::optional<T>& member) {
  return member ? to_value(*member) : Value();
}

template <class T>
void assign(std::optional<T>& member, const Value& value) {
  if (is_none(value)) {
    member.reset();
  } else {
    assign(member.emplace(), value);
  }
}

}  // namespace billow::world
