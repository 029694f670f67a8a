// A widget for each row of the parameter table.
#pragma once

#include <optional>

#include "billow/parameters.hpp"

namespace billow::app {

// Shows one parameter, and gives its new value if the user has changed it. `running` is
// Session::in_effect(), for the numbers behind "auto" and behind a preset.
std::optional<Value> edit_parameter(const Parameter& parameter, const BodyDef& def,
                                    const BodyDef& running);

// Puts a label on the left, and makes the next item fill the rest of the line.
void label_next(std::string_view label);

}  // namespace billow::app
