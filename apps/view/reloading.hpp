#pragma once

#include "billow/io/scene.hpp"

namespace billow::app {

// A mesh or weights that were read again would count as new, and restart the body. This gives
// `fresh` the ones of `old`, which is of its kind, wherever they are equal.
void keep_unchanged_files(io::SceneBody& fresh, const io::SceneBody& old);

}  // namespace billow::app
