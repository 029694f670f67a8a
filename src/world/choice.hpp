// Which back end Backend::automatic takes.
#pragma once

#include <span>

#include "billow/bodies.hpp"

namespace billow::world {

// Whether a hardware GPU would step these bodies faster than `threads` CPU threads. It is an
// estimate made before any device is opened, since opening one takes longer than a small scene.
bool gpu_is_faster(std::span<const BodyDef> bodies, int threads);

}  // namespace billow::world
