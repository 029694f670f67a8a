// What a world asks of the parameter tables when definitions come or change.
#pragma once

#include "billow/parameters.hpp"

namespace billow::world {

// What like bodies share, such as a mesh with its clips, is checked once. An Error names the body.
void validate_all(std::span<const BodyDef> defs);

bool needs_restart(const BodyDef& from, const BodyDef& to);

}  // namespace billow::world
