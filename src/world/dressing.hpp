// A start for worn cloth that skinning would tear out of shape, as it does a skirt between legs in
// mid-stride. Let go from there, it would snap back and knot itself.
#pragma once

#include <span>
#include <vector>

#include "billow/tasks.hpp"
#include "prepare/cloth.hpp"
#include "world/harness.hpp"

namespace billow::world {

// `positions` are of the prepared vertices.
bool is_torn(const prepare::Surface& surface, std::span<const physics::Vec3<float>> positions);

// Where the prepared vertices come to lie in the world, if the wearer puts the cloth on in its bind
// pose and moves to the harness's. It happens on a stage of its own, so that nothing else feels it.
// Empty if that cannot be done.
std::vector<Point> dress(const ClothDef& def, const prepare::Cloth& cloth, const Harness& harness,
                         const ColliderDef& wearer, TaskSystem& tasks);

}  // namespace billow::world
