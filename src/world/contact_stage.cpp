#include "world/contact_stage.hpp"

#include <algorithm>
#include <cmath>

#include "world/affine.hpp"
#include "world/cloth_stage.hpp"
#include "world/placement.hpp"
#include "world/values.hpp"

namespace billow::world {
namespace {

// In spacings of a cloth's mesh. A thicker cloth would keep ever more pairs apart, and a thinner
// one would leave no room for error.
constexpr double thinnest = 0.02;
constexpr double thickest = 0.7;
constexpr double slack = 0.09;
// Cloth that keeps within its slack may go to sleep, so on a coarse mesh it must still be small.
constexpr double most_slack = 0.005;  // m
// With less, cloth may fall or drift too slowly to tell from rest.
constexpr double least_gravity_for_sleep = 1;  // m/s²

// Passes over the contacts. Cloth that is thin beside its cells has little room for error, and
// would jam in knots with the fewest.
std::uint32_t passes_for(double thickness_in_spacings) {
  return static_cast<std::uint32_t>(std::clamp(std::ceil(0.14 / thickness_in_spacings), 3.0, 6.0));
}

// Mesh colliders are flat to a cloth for this long.
constexpr double look_time = 1.0 / 180;  // s
// A search may be late by the time that it takes to pass a cell at this speed, within these limits.
constexpr double check_speed = 8;                // m/s
constexpr double least_check_time = 1.0 / 1200;  // s
constexpr double most_check_time = 1.0 / 400;    // s

// Contact space keeps its origin until the first cloth is put this far from it.
constexpr double origin_reach = 8;  // m

// Of the volume that a unit cube is given.
double determinant(const Matrix& m) {
  return prepare::dot(Point{m[0], m[1], m[2]},
                      prepare::cross(Point{m[4], m[5], m[6]}, Point{m[8], m[9], m[10]}));
}

// Between cloths, m.
float half_thickness_of(const ClothDef& def, double spacing) {
  if (!def.self_collision) return 0;
  const double thickness = fabric_of(def).thickness;
  return static_cast<float>(std::clamp(thickness, thinnest * spacing, thickest * spacing) / 2);
}

}  // namespace

Manner manner_of(std::span<const ContactStage::Member> members, double dt) {
  Manner manner{.passes = passes_for(thickest), .check_time = most_check_time};
  for (const ContactStage::Member& member : members) {
    manner.pace = manner.pace.with(member.cloth->own_pace(dt));
    const auto& def = std::get<ClothDef>(member.cloth->definition());
    if (!def.self_collision) continue;
    const double spacing = member.hull->spacing;
    manner.meeting = true;
    manner.passes =
        std::max(manner.passes, passes_for(2 * half_thickness_of(def, spacing) / spacing));
    manner.check_time = std::clamp(spacing / check_speed, least_check_time, manner.check_time);
  }
  return manner;
}

void ContactStage::gather(std::span<const Member> members, std::span<const Obstacle> obstacles,
                          const Manner& manner, std::uint32_t number) {
  if (!is_laid_out(members, obstacles)) lay_out(members, obstacles);
  const physics::Vec3<float> base = members_[0].cloth->constants().base;
  if (prepare::length(Point{base.x, base.y, base.z} - to_point(origin_)) > origin_reach) {
    origin_ = {base.x, base.y, base.z};
    disturbed_ = true;
  }
  scene_.job.stage = number;
  scene_.job.meeting = manner.meeting ? 1 : 0;
  scene_.job.passes = manner.passes;
  check_time_ = manner.check_time;
  for (std::size_t i = 0; i < members_.size(); ++i) {
    const auto& def = std::get<ClothDef>(members_[i].cloth->definition());
    const Fabric fabric = fabric_of(def);
    const double spacing = members_[i].hull->spacing;
    backend::ContactPart& part = scene_.parts[i];
    const backend::ContactPart before = part;
    part.half_thickness = half_thickness_of(def, spacing);
    part.margin = fabric.thickness / 2;
    part.slack = static_cast<float>(std::min(slack * spacing, most_slack));
    part.root_friction = std::sqrt(fabric.friction);
    part.most_pull = def.worn_by.empty() ? physics::out_of_reach : part.slack * part.slack / 2;
    disturbed_ |= part != before;
    const auto block = [](std::uint32_t first) {
      const std::uint32_t index = first / prepare::vertex_block;
      return static_cast<float>(index);
    };
    members_[i].cloth->place = {
        .first_space = members_[0].space,
        .stage = number,
        .pace = manner.pace,
        .member = {.origin = {origin_[0], origin_[1], origin_[2]},
                   .lightness = 1 / fabric.density,
                   .first_block = block(part.first_point),
                   .guide_block = part.skinned > 0 ? block(part.first_skinned) : -1,
                   .backstop = def.backstop.value_or(1e9F),
                   .slack = part.slack}};
  }
}

bool ContactStage::is_laid_out(std::span<const Member> members,
                               std::span<const Obstacle> obstacles) const {
  return std::ranges::equal(members, members_) && std::ranges::equal(obstacles, obstacles_);
}

void ContactStage::lay_out(std::span<const Member> members, std::span<const Obstacle> obstacles) {
  solver_.reset();
  guides_.clear();
  members_.assign(members.begin(), members.end());
  obstacles_.assign(obstacles.begin(), obstacles.end());
  scene_ = {};
  backend::ContactJob& job = scene_.job;
  job.cloths = members_.size();
  job.meshes = obstacles_.size();
  const auto add = [&](const backend::ContactBody& body, std::uint32_t& triangles) {
    backend::ContactPart part{
        .first_point = job.points,
        .points = static_cast<std::uint32_t>(body.hull->rest.size()),
        .first_triangle = triangles,
        .triangles = static_cast<std::uint32_t>(body.hull->triangles.size()),
        .first_skinned = job.skinned,
        .skinned = static_cast<std::uint32_t>(body.skin ? body.skin->size() : 0)};
    job.points += part.points;
    job.skinned += part.skinned;
    triangles += prepare::padded(part.triangles, backend::triangle_chunk);
    scene_.bodies.push_back(body);
    scene_.parts.push_back(part);
  };
  for (const Member& member : members_) {
    prepare::Skin* skin = member.guide ? &guides_[member.guide.get()] : nullptr;
    if (skin != nullptr && skin->empty()) *skin = prepare::guide_skin(*member.guide);
    add({member.hull.get(), skin, member.solver, member.slot}, job.cloth_triangles);
  }
  std::uint32_t space_end = job.cloth_triangles;
  for (std::size_t i = members_.size(); i-- > 0;) {
    scene_.parts[i].space_end = space_end;
    if (i > 0 && members_[i - 1].space != members_[i].space)
      space_end = scene_.parts[i].first_triangle;
  }
  for (const Obstacle& obstacle : obstacles_) {
    add({obstacle.hull.get(), &obstacle.hull->skin}, job.mesh_triangles);
  }
  disturbed_ = true;
}

bool ContactStage::pose(backend::ContactPart& part, SkinMotion motion, std::uint32_t& joints) {
  part.first_joint = std::exchange(joints, joints + motion.to.size());
  part.moved = disturbed_ ? 1 : 0;
  scene_.joints.resize(std::max<std::size_t>(scene_.joints.size(), std::size_t{2} * joints));
  bool jumped = false;
  for (std::size_t joint = 0; joint < motion.to.size(); ++joint) {
    const std::array ends{rows_of(motion.from[joint], origin_), rows_of(motion.to[joint], origin_)};
    const auto kept = std::span(scene_.joints).subspan(2 * (part.first_joint + joint), 2);
    jumped |= ends[0] != kept[1];
    if (!std::ranges::equal(ends, kept)) part.moved = 1;
    std::ranges::copy(ends, kept.begin());
  }
  return jumped;
}

bool ContactStage::is_quiet(std::span<const physics::Collider<float>> colliders) {
  constexpr physics::Vec3<float> zero{};
  bool quiet = scene_.job.meeting != 0 && std::ranges::equal(colliders, last_colliders_) &&
               std::ranges::all_of(colliders,
                                   [&](const auto& collider) {
                                     return collider.velocity == zero && collider.spin_rate == 0;
                                   }) &&
               std::ranges::all_of(scene_.parts, [](const auto& part) { return part.moved == 0; });
  last_colliders_.assign(colliders.begin(), colliders.end());
  last_forces_.resize(members_.size());
  for (std::size_t i = 0; i < members_.size(); ++i) {
    const physics::ClothStep<float>& now = members_[i].cloth->constants();
    // A new length of frame changes most constants, and no force.
    const physics::Corners<float> forces{now.gravity, now.wind, now.gust_turns};
    quiet &= std::exchange(last_forces_[i], forces) == forces &&
             std::hypot(now.gravity.x, now.gravity.y, now.gravity.z) >= least_gravity_for_sleep;
  }
  return quiet;
}

void ContactStage::prepare(std::span<const physics::Collider<float>> colliders, bool side_by_side) {
  backend::ContactJob& job = scene_.job;
  scene_.side_by_side = side_by_side;
  job.restarted = 0;
  for (const Member& member : members_) {
    const Upset upset = std::exchange(member.cloth->upset, Upset::none);
    if (upset >= Upset::woken) quiet_time_ = 0;
    disturbed_ |= upset >= Upset::moved;
    if (upset == Upset::restarted) job.restarted = 1;
  }
  std::uint32_t joints = 0;
  for (std::size_t i = 0; i < members_.size(); ++i) {
    pose(scene_.parts[i], members_[i].guide ? members_[i].cloth->guide_motion() : SkinMotion{},
         joints);
  }
  bool jumped = disturbed_;
  double depth = 0;
  job.moved = 0;
  for (std::size_t i = 0; i < obstacles_.size(); ++i) {
    const ColliderSimulation& collider = *obstacles_[i].collider;
    backend::ContactPart& part = scene_.parts[job.cloths + i];
    const SkinMotion motion = collider.skin_motion();
    jumped |= pose(part, motion, joints);
    // A joint that no vertex hangs on may have any matrix.
    const double volume = determinant(motion.to[obstacles_[i].hull->skin[0].joints[0]]);
    part.facing = volume < 0 ? -1 : 1;
    const float root_friction = std::sqrt(std::get<ColliderDef>(collider.definition()).friction);
    // Tangents hold the old friction until the next look.
    if (std::exchange(part.root_friction, root_friction) != root_friction) part.moved = 1;
    depth = std::max(depth, obstacles_[i].hull->depth * std::cbrt(std::abs(volume)));
    job.moved |= part.moved;
  }
  const physics::ClothStep<float>& pace = members_[0].cloth->constants();
  const auto every = [&](double time) {
    // Spans of equal length, as far as the substeps allow.
    const double spans = std::max(std::round(pace.substeps * pace.h / time), 1.0);
    return static_cast<std::uint32_t>(std::ceil(pace.substeps / spans));
  };
  job.substeps = static_cast<std::uint32_t>(pace.substeps);
  job.round = static_cast<std::uint32_t>(pace.round);
  job.h = pace.h;
  job.check_every = every(check_time_);
  job.look_every = every(look_time);
  job.depth = jumped ? static_cast<float>(depth) : -1;
  quiet_time_ = is_quiet(colliders) ? quiet_time_ + pace.substeps * pace.h : 0;
  job.drowsy = quiet_time_ > backend::sleep_time ? 1 : 0;
  if (!solver_) solver_ = engine_.make_contacts(scene_);
  disturbed_ = false;
}

void ContactStage::keep(backend::Archive& archive, std::span<const Member> members,
                        std::span<const Obstacle> obstacles) {
  // A solver that the next frame would drop is not worth keeping.
  bool goes_on = solver_ && is_laid_out(members, obstacles);
  archive(goes_on);
  if (goes_on) {
    if (archive.restoring()) lay_out(members, obstacles);
    keep_scene(archive);
    if (archive.restoring()) solver_ = engine_.make_contacts(scene_);
    solver_->keep(archive);
  }
  archive(origin_, last_forces_, last_colliders_, quiet_time_, disturbed_);
}

// What the next frame compares with, and what the solver is made for.
void ContactStage::keep_scene(backend::Archive& archive) {
  archive.at_most(scene_.job.meeting, 1);
  for (backend::ContactPart& part : scene_.parts)
    archive(part.half_thickness, part.margin, part.slack, part.root_friction, part.most_pull);
  std::size_t joints = 0;
  for (const Member& member : members_)
    joints += member.guide ? member.cloth->guide_motion().to.size() : 0;
  for (const Obstacle& obstacle : obstacles_) joints += obstacle.collider->skin_motion().to.size();
  if (archive.restoring()) scene_.joints.resize(2 * joints);
  archive.sized(scene_.joints);
}

}  // namespace billow::world
