// Keys of particles, emitters and forces that were given and do nothing.
#pragma once

#include "billow/io/scene.hpp"

namespace billow::io {

// Refuses an emitter or a force whose particles are not in the scene. A world lets it wait for
// them.
void check_particles_exist(const Scene& scene);

// Adds to the scene's warnings.
void warn_about_particles(Scene& scene);

}  // namespace billow::io
