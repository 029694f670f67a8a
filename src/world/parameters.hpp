// What a world asks of the parameter tables when a body's definition changes.
#pragma once

#include "billow/parameters.hpp"

namespace billow::world {

// validate(to), without going over the arrays that `from` already had.
void validate_change(const BodyDef& from, const BodyDef& to);

bool needs_restart(const BodyDef& from, const BodyDef& to);

}  // namespace billow::world
