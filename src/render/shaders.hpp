// WGSL sources, built into the library.
#pragma once

#include <string>
#include <string_view>

namespace billow::render {

namespace shaders {
extern const std::string_view cloth;
extern const std::string_view gather;
extern const std::string_view glow;
extern const std::string_view grid_normals;
extern const std::string_view light;
extern const std::string_view solid;
extern const std::string_view splat;
extern const std::string_view sprites;
extern const std::string_view stage;
extern const std::string_view surface;
extern const std::string_view trails;
extern const std::string_view wires;
}  // namespace shaders

// The constants of billow/look.hpp, in capitals, followed by `source`.
std::string with_look(std::string_view source);
// The same with stage.wgsl and light.wgsl in between.
std::string with_light(std::string_view source);

}  // namespace billow::render
