#include "render/shaders.hpp"

#include <format>

#include "billow/look.hpp"

namespace billow::render {

std::string with_look(std::string_view source) {
  std::string text;
  const auto colour = [&](std::string_view name, Float3 value) {
    text += std::format("const {} = vec3f({}, {}, {});\n", name, value[0], value[1], value[2]);
  };
  const auto number = [&](std::string_view name, float value) {
    text += std::format("const {} = f32({});\n", name, value);
  };
  colour("PARTICLE_SLOW", look::particle_slow);
  colour("PARTICLE_FAST", look::particle_fast);
  number("PARTICLE_DIMMEST", look::particle_dimmest);
  colour("NODE_SLOW", look::node_slow);
  colour("NODE_FAST", look::node_fast);
  number("NODE_FULL_SPEED", look::node_full_speed);
  colour("SPRING_REST", look::spring_rest);
  colour("SPRING_STRETCHED", look::spring_stretched);
  colour("SPRING_COMPRESSED", look::spring_compressed);
  number("SPRING_FULL_STRAIN", look::spring_full_strain);
  colour("COLLIDER", look::collider);
  number("CLOTH_BACK", look::cloth_back);
  number("CLOTH_LEAST_STRAIN", look::cloth_least_strain);
  number("CLOTH_FULL_STRAIN", look::cloth_full_strain);
  for (std::size_t i = 0; i < look::cloth_heat.size(); ++i)
    colour(std::format("CLOTH_HEAT_{}", i), look::cloth_heat[i]);
  return text.append(source);
}

std::string with_light(std::string_view source) {
  return with_look(shaders::stage).append(shaders::light).append(source);
}

}  // namespace billow::render
