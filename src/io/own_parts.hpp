// Clothes that come in their character's own file.
#pragma once

#include <filesystem>

#include "draft.hpp"
#include "scene_files.hpp"

namespace billow::io {

// Whether the cloth has any key that chooses pins, even one that chooses none.
bool says_what_is_held(const DraftBody& cloth);

// Where a cloth is a part of the file that a collider has, adds the keys that go without saying:
// the collider leaves the part out, and the cloth is worn by it, placed like it, and hangs by its
// top edge. Keys that were given stay, and mistakes are left for the reader to report.
void wear_own_parts(Draft& draft, const std::filesystem::path& folder, SceneFiles& files);

}  // namespace billow::io
