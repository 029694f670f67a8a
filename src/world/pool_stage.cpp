#include "world/pool_stage.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "prepare/hull.hpp"
#include "world/cloth.hpp"
#include "world/collider.hpp"
#include "world/particles.hpp"
#include "world/values.hpp"

namespace billow::world {
namespace {

using prepare::to_floats;

// Half the thickness of a mesh collider, and the least of a cloth.
constexpr float least_margin = 1e-4F;  // m

// `seconds` is the collider's frame, and `dt` the particles', which may be longer.
backend::PoolSolid solid_of(physics::Collider<float> solid, double seconds, double dt,
                            std::uint32_t id) {
  Point swing = point_of(solid.spin_axis) * (solid.spin_rate * seconds);
  if (solid.shape != physics::box_shape) {
    // Only the axis of a plane or a capsule matters, and a sphere has none.
    const Point from = point_of(solid.y_axis);
    const Point to = Rotation::about(swing)(from);
    const Point across = prepare::cross(from, to);
    const double sine = prepare::length(across);
    const bool sphere = solid.shape == physics::capsule_shape && solid.half_size.y == 0;
    swing = sphere || sine < 1e-9 ? Point{}
                                  : across * (std::atan2(sine, prepare::dot(from, to)) / sine);
  }
  const double angle = prepare::length(swing);
  solid.velocity = to_floats(point_of(solid.velocity) * (seconds / dt));
  solid.spin_rate *= static_cast<float>(seconds / dt);
  const bool moves = solid.spin_rate != 0 || solid.velocity != physics::Vec3<float>{};
  return {.obstacle = {solid, to_floats(swing * (angle > 0 ? 1 / angle : 0)),
                       static_cast<float>(angle / dt)},
          .kind = static_cast<std::uint32_t>(solid.shape),
          .moves = moves ? 1U : 0U,
          .body = id};
}

std::vector<std::uint32_t> rows_of_vertices(const prepare::Surface& surface) {
  std::vector<std::uint32_t> rows(surface.vertex_count());
  for (std::uint32_t row = 0; row < surface.outputs.size(); ++row)
    rows[surface.vertex_in(row)] = row;
  return rows;
}

// Null unless the body is an emitter or a force.
const std::string* pool_named_by(const Simulation& body) {
  if (const auto* force = std::get_if<ForceDef>(&body.definition())) return &force->particles;
  const auto* emitter = std::get_if<EmitterDef>(&body.definition());
  return emitter != nullptr ? &emitter->particles : nullptr;
}

}  // namespace

void PoolStage::connect(Simulation& simulation) {
  const std::string* const wanted = pool_named_by(simulation);
  if (wanted == nullptr) return;
  const std::string& name = *wanted;
  const auto* force = std::get_if<ForceDef>(&simulation.definition());
  const auto acts_on = [&](Pool& pool) {
    if (force != nullptr) {
      pool.forces.push_back(force);
    } else {
      pool.emitters.push_back(static_cast<Emitter*>(&simulation));
    }
  };
  // An emitter feeds the first that it names, and a force acts on all.
  const auto named = std::ranges::equal_range(names_, std::string_view(name), {}, &Name::first);
  const std::size_t matches = name.empty() ? pools_.size() : named.size();
  for (std::size_t i = 0; i < matches && (force != nullptr || i == 0); ++i)
    acts_on(*pools_[name.empty() ? i : named[i].second]);
  auto& influence = static_cast<Influence&>(simulation);
  if (matches == 0 && influence.found_by != name) stray_ = &influence;
}

void PoolStage::require_pools() const {
  if (stray_ == nullptr) return;
  const std::string& name = *pool_named_by(*stray_);
  const std::string whose =
      std::holds_alternative<ForceDef>(stray_->definition()) ? "of a force " : "of an emitter ";
  reject("particles",
         whose +
             (name.empty() ? "is empty, and there are no particles"
                           : "is \"" + name.substr(0, 80) + "\", which names no particles") +
             " in 3D or with a capacity");
}

void PoolStage::link(std::span<const std::unique_ptr<Simulation>> simulations,
                     std::span<const Body> bodies) {
  pools_.clear();
  names_.clear();
  stray_ = nullptr;
  for (const auto& simulation : simulations) {
    const auto* particles = std::get_if<ParticlesDef>(&simulation->definition());
    if (particles == nullptr || !is_pool(*particles)) continue;
    names_.emplace_back(particles->name, pools_.size());
    Pool* pool = pools_.emplace_back(static_cast<Pool*>(simulation.get()));
    pool->emitters.clear();
    pool->forces.clear();
  }
  std::ranges::sort(names_);
  for (const auto& simulation : simulations) connect(*simulation);
  // A step that is refused must change nothing.
  for (std::size_t i = 0; stray_ == nullptr && i < simulations.size(); ++i) {
    if (const std::string* name = pool_named_by(*simulations[i]))
      static_cast<Influence&>(*simulations[i]).found_by = *name;
  }
  colliders_.clear();
  wanted_.clear();
  const bool any_collides = std::ranges::any_of(pools_, &Pool::collides);
  for (std::size_t i = 0; any_collides && i < simulations.size(); ++i) {
    const auto id = static_cast<std::uint32_t>(bodies[i].id);
    const BodyDef& def = simulations[i]->definition();
    if (std::holds_alternative<ClothDef>(def))
      wanted_.push_back({nullptr, static_cast<const Cloth*>(simulations[i].get()), id});
    const auto* shape = std::get_if<ColliderDef>(&def);
    if (shape == nullptr || !shape->solid) continue;
    const auto* collider = static_cast<const Collider*>(simulations[i].get());
    if (shape->shape == Shape::mesh) {
      wanted_.push_back({collider, nullptr, id});
    } else {
      colliders_.push_back({collider, id});
    }
  }
  if (wanted_ != surfaces_) lay_out();
}

void PoolStage::fetch_hits() {
  if (!std::exchange(unfetched_, false)) return;
  for (Pool* pool : pools_) pool->fetch_hits(true);
}

void PoolStage::forget(const Simulation& leaving) {
  std::erase(pools_, &leaving);
  const auto is_leaving = [&](const Surface& surface) {
    return surface.collider == &leaving || surface.cloth == &leaving;
  };
  if (std::ranges::none_of(surfaces_, is_leaving)) return;
  wanted_.clear();
  lay_out();
}

void PoolStage::lay_out() {
  solver_.reset();
  surfaces_.clear();
  parts_.clear();
  hulls_.clear();
  scene_ = {};
  for (const Surface& surface : wanted_) {
    hulls_.push_back(surface.cloth != nullptr
                         ? ClothStage::hull_of(surface.cloth->seat().family->second)
                         : cloths_.spaces().hull_of(surface.collider->def().mesh));
  }
  // With the largest first, each starts on a multiple of its own room.
  std::vector<std::size_t> order(wanted_.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(),
                           [&](std::size_t i) { return hulls_[i]->triangles.size(); });
  backend::ContactJob& job = scene_.layout.job;
  for (const std::size_t i : order) {
    const prepare::Hull& hull = *hulls_[i];
    if (hull.triangles.empty()) continue;
    const Cloth* cloth = wanted_[i].cloth;
    const auto triangles = static_cast<std::uint32_t>(hull.triangles.size());
    const auto vertices =
        static_cast<std::uint32_t>(cloth != nullptr ? hull.rest.size() : hull.skin.size());
    scene_.layout.parts.push_back({.first_triangle = job.mesh_triangles,
                                   .triangles = triangles,
                                   .first_skinned = job.skinned,
                                   .skinned = vertices});
    job.mesh_triangles += std::max(std::bit_ceil(triangles), backend::least_surface_room);
    job.skinned += vertices;
    if (cloth != nullptr) {
      const ClothStage::Seat& seat = cloth->seat();
      scene_.layout.bodies.push_back({&hull, nullptr, seat.group->solver.get(), seat.slot});
      scene_.rows.push_back(rows_of_vertices(seat.family->second.prepared.surface));
    } else {
      scene_.layout.bodies.push_back({&hull, &hull.skin});
      scene_.layout.parts.back().first_joint = scene_.layout.joints.size() / 2;
      scene_.layout.joints.resize(scene_.layout.joints.size() +
                                  2 * wanted_[i].collider->skin_motion().to.size());
      scene_.rows.emplace_back();
    }
    scene_.ids.push_back(wanted_[i].id);
    parts_.push_back(wanted_[i]);
  }
  if (!parts_.empty()) solver_ = engine_.make_surfaces(scene_);
  surfaces_ = wanted_;
  disturbed_ = true;
}

bool PoolStage::pose_surfaces() {
  bool any_moved = false;
  for (std::size_t i = 0; i < parts_.size(); ++i) {
    backend::ContactPart& part = scene_.layout.parts[i];
    if (const Cloth* cloth = parts_[i].cloth) {
      const Fabric fabric = fabric_of(cloth->def());
      part.margin = std::max(fabric.thickness / 2, least_margin);
      part.root_friction = std::sqrt(fabric.friction);
      part.moved = 1;
    } else {
      const float root_friction = std::sqrt(parts_[i].collider->def().friction);
      part.margin = least_margin;
      part.moved =
          std::exchange(part.root_friction, root_friction) != root_friction || disturbed_ ? 1 : 0;
      const SkinMotion motion = parts_[i].collider->skin_motion();
      physics::Affine<float>* kept = &scene_.layout.joints[std::size_t{2} * part.first_joint];
      for (std::size_t joint = 0; joint < motion.to.size(); ++joint) {
        for (const Matrix* matrix : {&motion.from[joint], &motion.to[joint]}) {
          const physics::Affine<float> rows = rows_of(*matrix);
          if (std::exchange(*kept++, rows) != rows) part.moved = 1;
        }
      }
    }
    any_moved |= part.moved != 0;
  }
  if (any_moved) solver_->pose();
  disturbed_ = false;
  return any_moved;
}

void PoolStage::prepare() {
  solids_.clear();
  for (const Solid& solid : colliders_) {
    const ColliderDef& def = solid.collider->def();
    solids_.push_back({.kind = static_cast<std::uint32_t>(shape_number(def.shape)),
                       .moves = def.velocity != Float3{} || def.spin != Float3{} ? 1U : 0U});
  }
  for (Pool* pool : pools_) pool->prepare({solids_, solver_.get()});
}

void PoolStage::step(double frame_time, int frames) {
  if (pools_.empty()) {
    cloths_.step(frame_time, frames);
    return;
  }
  if (frame_time < shortest_substep) return;
  unfetched_ = true;
  const double dt = std::min(frame_time, longest_particle_frame);
  if (solver_ && disturbed_) pose_surfaces();
  for (int frame = 0; frame < frames; ++frame) {
    cloths_.step(frame_time, 1);
    const bool surfaces_move = solver_ && pose_surfaces();
    solids_.clear();
    for (const auto& [collider, id] : colliders_)
      solids_.push_back(
          solid_of(collider->motion(), std::min(frame_time, longest_cloth_frame), dt, id));
    const bool still = !surfaces_move && std::ranges::none_of(solids_, &backend::PoolSolid::moves);
    const Obstacles obstacles{tree_.arrange(solids_, dt), solver_.get(), still};
    for (Pool* pool : pools_) pool->advance(dt, obstacles);
  }
  for (Pool* pool : pools_) pool->fetch_hits(false);
}

}  // namespace billow::world
