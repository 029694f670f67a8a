// Keys of particles, emitters and forces that were given and do nothing.
#pragma once

#include "billow/io/scene.hpp"

namespace billow::io {

// Adds to the scene's warnings.
void warn_about_particles(Scene& scene);

}  // namespace billow::io
