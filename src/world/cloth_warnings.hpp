#pragma once

#include <span>
#include <string>
#include <vector>

#include "billow/cloth.hpp"
#include "prepare/surface.hpp"

namespace billow::world {

// What a user should hear about a cloth that starts around `center`, among these colliders.
std::vector<std::string> cloth_warnings(const ClothDef& def, const prepare::Surface& surface,
                                        prepare::Point center, std::span<const Solid> colliders);

}  // namespace billow::world
