// What a world asks of the parameter tables when a body's definition changes.
#pragma once

#include "billow/parameters.hpp"

namespace billow::world {

bool needs_restart(const BodyDef& from, const BodyDef& to);

}  // namespace billow::world
