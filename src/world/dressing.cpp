#include "world/dressing.hpp"

#include "billow/error.hpp"
#include "billow/parameters.hpp"
#include "cpu/engine.hpp"
#include "world/cloth.hpp"
#include "world/meshes.hpp"

namespace billow::world {
namespace {

// A few edges at a joint may be stretched far, and do no harm.
constexpr double torn_stretch = 1.5;
constexpr double torn_share = 0.005;  // of the edges

// The wearer moves in the first half of the frames, and the cloth comes to rest in the second.
constexpr int dressing_frames = 30;
constexpr double dressing_frame = 1.0 / 60;  // s
// The cloth need only stay whole, so that the start is quick.
constexpr int most_substeps = 12;

// The cloth as it lies on a wearer that has its scale, and is neither turned nor moved.
ClothDef unposed(const ClothDef& def, const prepare::Surface& surface, const Harness& harness,
                 double scale) {
  Mesh mesh = *simulated_mesh(def);
  for (std::size_t row = 0; row < surface.outputs.size(); ++row) {
    std::ranges::copy(to_float3(harness.unposed(surface.vertex_in(row)) * scale),
                      &mesh.positions[3 * row]);
  }
  const std::vector<std::uint32_t> pins = pins_of(def);
  ClothDef plain = def;
  plain.mesh = std::make_shared<const Mesh>(std::move(mesh));
  plain.pins.assign(pins.begin(), pins.end());
  plain.scale = 1;
  plain.rotate = plain.translate = plain.pin_offset = plain.pin_rotation = plain.wind = {};
  plain.pin_region.reset();
  plain.detail.reset();
  plain.gravity = to_float3(harness.place().rotation().inverse()(to_point(def.gravity)));
  plain.substeps = most_substeps;
  return plain;
}

// The rows of the cloth's mesh, once the wearer has come to this pose.
std::vector<float> lead_into_pose(const ClothDef& def, const ColliderDef& wearer,
                                  std::span<const Matrix> pose, TaskSystem& tasks) {
  billow::validate(def);
  const auto engine = cpu::make_engine({std::shared_ptr<void>(), &tasks});
  ClothStage stage(*engine, tasks);
  Fittings fittings;
  Details details(*engine);
  Collider body(stage, {.shape = Shape::mesh,
                        .mesh = wearer.mesh,
                        .solid = wearer.solid,
                        .scale = wearer.scale,
                        .friction = wearer.friction});
  Cloth cloth(stage, fittings, details, def);
  body.pose(pose);
  body.begin_settling(dressing_frames * dressing_frame / 2);
  cloth.set_settling(dressing_frames * dressing_frame);
  cloth.wear(&body);
  // One that starts torn even here would be sent from one stage to the next.
  cloth.forgo_dressing();
  stage.step(dressing_frame, dressing_frames);
  std::vector<float> xyz(def.mesh->positions.size());
  cloth.read({0, xyz.size() / 3, 0, 3}, xyz.data());
  return xyz;
}

}  // namespace

bool is_torn(const prepare::Surface& surface, std::span<const physics::Vec3<float>> positions) {
  const auto at = [&](std::uint32_t corner) {
    const auto [x, y, z] = positions[surface.corners[corner]];
    return Point{x, y, z};
  };
  double torn = 0;
  for (std::uint32_t corner = 0; corner < surface.corners.size(); ++corner) {
    const std::uint32_t next = prepare::next_corner(corner);
    const Point now = at(next) - at(corner);
    const Point rest = surface.at(next) - surface.at(corner);
    if (prepare::dot(now, now) > torn_stretch * torn_stretch * prepare::dot(rest, rest)) ++torn;
  }
  return torn > torn_share * static_cast<double>(surface.corners.size());
}

std::vector<Point> dress(const ClothDef& def, const prepare::Cloth& cloth, const Harness& harness,
                         const ColliderDef& wearer, TaskSystem& tasks) {
  const prepare::Surface& surface = cloth.surface;
  std::vector<float> xyz;
  try {
    xyz =
        lead_into_pose(unposed(def, surface, harness, wearer.scale), wearer, harness.skin(), tasks);
  } catch (const Error& error) {
    // A pose or a size that no world accepts. The caller is midway through a frame, and must go on.
    if (error.kind() != ErrorKind::bad_input) throw;
    return {};
  }
  std::vector<Point> positions(surface.vertex_count());
  for (std::size_t row = 0; row < surface.outputs.size(); ++row) {
    const Point p = point_at(xyz, row);
    positions[surface.vertex_in(row)] = harness.place()(p * (1 / double{wearer.scale}));
  }
  for (const std::uint32_t pin : cloth.pins) positions[pin] = harness.position(pin);
  return positions;
}

}  // namespace billow::world
