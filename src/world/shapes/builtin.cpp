#include <algorithm>

#include "billow/parameters.hpp"
#include "billow/shapes.hpp"
#include "world/shapes/cages.hpp"

namespace billow {
namespace {

using namespace world::shapes;

struct Recipe {
  Cage (*cage)();
  Rig (*rig)();
  bool with_uvs;
};

constexpr std::array<std::string_view, 5> names{"figure", "skirt", "cape", "shirt", "wringer"};
constexpr std::array<Recipe, names.size()> recipes{{{figure_cage, figure_rig, false},
                                                    {skirt_cage, nullptr, true},
                                                    {cape_cage, nullptr, true},
                                                    {shirt_cage, nullptr, false},
                                                    {wringer_cage, wringer_rig, false}}};

}  // namespace

std::span<const std::string_view> builtin_mesh_names() {
  return names;
}

SharedMesh builtin_mesh(std::string_view name, int fineness) {
  validate({.name = "mesh", .type = ParameterType::choice, .choices = names}, std::string(name));
  validate({.name = "fineness", .type = ParameterType::integer, .range = {0, max_fineness}},
           static_cast<double>(fineness));
  const Recipe& recipe = recipes[std::ranges::find(names, name) - names.begin()];
  Cage cage = recipe.cage();
  for (int level = 0; level < fineness; ++level) cage.subdivide();
  return std::make_shared<const Mesh>(
      cage.mesh(recipe.with_uvs,
                recipe.rig != nullptr ? std::make_shared<const Rig>(recipe.rig()) : nullptr));
}

}  // namespace billow
