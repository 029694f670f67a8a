// How each C++ type in the parameter lists meets billow::Value.
#pragma once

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

constexpr void describe(Parameter& parameter, const Float2* /*type*/) {
  parameter.type = ParameterType::pair;
}
Value to_value(const Float2& member);
void assign(Float2& member, const Value& value);

inline constexpr std::array<std::string_view, 1> count_words{"auto"};
constexpr void describe(Parameter& parameter, const Count* /*type*/) {
  parameter.type = ParameterType::count;
  parameter.choices = count_words;
}
Value to_value(const Count& member);
void assign(Count& member, const Value& value);

// In the order of PinPattern.
inline constexpr std::array<std::string_view, 3> pin_words{"top-corners", "top-row", "none"};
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
