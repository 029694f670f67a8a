// Definitions read and changed by name, for scene files, panels and bindings.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "billow/bodies.hpp"

namespace billow {

// A parameter's value as a scene or a script gives it. std::monostate and "none" both mean none.
using Value = std::variant<std::monostate, bool, double, std::string, std::vector<double>,
                           SharedArray, SharedMesh>;

enum class ParameterType : std::uint8_t {
  number,
  integer,
  numbers,    // a list of `columns` numbers
  integers,   // a list of `columns` integers
  warp_weft,  // one number, or two
  choice,     // one of `choices`
  count,      // an integer, or "auto"
  pins,       // a list of integers, or one of `choices` if there are any
  array,      // rows of `columns` numbers; scenes name a .npy file
  mesh,       // scenes name a mesh file
  flag,       // true or false
  text,
};

struct Range {
  double low = 0;
  double high = 0;
};

struct Parameter {
  std::string_view name{};
  ParameterType type{};
  bool optional = false;                        // may be none
  std::span<const std::string_view> choices{};  // words accepted in place of numbers
  std::string_view unit{};
  Range range{-max_magnitude, max_magnitude};  // what is accepted, for each number in the value
  Range panel{};                               // a slider's ends; equal when it has no slider
  bool logarithmic = false;                    // the slider's scale
  double switched_on = 0;                      // what a panel's switch gives an optional number
  bool restarts = false;                       // changing it returns the body to its start
  int columns = 0;
  std::string_view help{};
};

// "particles", "lattice", "cloth", "collider", "emitter" or "force": the body's table name in a
// scene.
std::string_view kind_name(const BodyDef& def);

// One definition of each kind, with default values.
std::span<const BodyDef> default_definitions();

// The parameters of the definition's kind. For particles, units and columns follow `dimensions`.
std::span<const Parameter> parameters(const BodyDef& def);

// Throws an Error that suggests the nearest name when there is no such parameter.
const Parameter& find_parameter(const BodyDef& def, std::string_view name);

Value get_parameter(const BodyDef& def, std::string_view name);

// Checks the value's type and range. Rules that span parameters wait for validate().
// Set `dimensions` first: it returns every key whose default depends on it to that default.
void set_parameter(BodyDef& def, std::string_view name, const Value& value);

// Throws an Error with the key at fault unless a world would accept the definition.
void validate(const BodyDef& def);

// validate(to), without going over the arrays and the mesh that a valid `from` already had.
void validate_change(const BodyDef& from, const BodyDef& to);

// Checks a value's type and range as set_parameter() does, for settings that belong to no body.
void validate(const Parameter& parameter, const Value& value);

// The name in `known` that is the fewest edits from `name`, for messages about misspellings.
std::string_view nearest_name(std::string_view name, std::span<const std::string_view> known);

}  // namespace billow
