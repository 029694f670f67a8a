#include "world/cloth_stage.hpp"

#include <algorithm>

#include "billow/devices.hpp"
#include "world/cloth_plan.hpp"
#include "world/meshes.hpp"
#include "world/values.hpp"

namespace billow::world {

namespace {

// What preparing a mesh needs at its peak, for each vertex.
constexpr std::uint64_t preparing_bytes = 900;

// Vertices. It is enough to fill a GPU, which steps one group while the host prepares the next.
constexpr std::size_t most_in_group = std::size_t{1} << 20;

// Rounded, so that cloths that differ only by a turn about the vertical still share.
Float3 up_in_mesh(const ClothDef& def) {
  if (!def.mesh || !def.mesh->uvs.empty()) return {0, 1, 0};
  Float3 up = to_float3(Rotation::from_degrees(def.rotate).inverse()({0, 1, 0}));
  for (float& component : up) component = std::round(component * 4096) / 4096;
  return up;
}

ClothStage::Recipe recipe_of(const ClothDef& def, std::vector<std::uint32_t> pins) {
  return {def.mesh,
          def.mesh ? Float2{} : def.sheet_size,
          def.mesh ? Int2{} : def.sheet_vertices,
          def.scale,
          std::move(pins),
          up_in_mesh(def)};
}

// Cloths alike in this usually have the same pins, and it takes no pass over the mesh.
ClothStage::Recipe rough_recipe_of(const ClothDef& def) {
  return recipe_of(def, {def.pins.begin(), def.pins.end()});
}

// A digest of the order of the vertices and the triangles, in which solvers keep their state.
std::uint64_t numbering_of(const prepare::Surface& surface) {
  std::uint64_t digest = 0;
  for (const auto* list : {&surface.outputs, &surface.corners}) {
    for (const std::uint32_t vertex : *list) digest = digest * 1'000'003 + vertex;
  }
  return digest;
}

bool is_solid(const ColliderSimulation& collider) {
  return std::get<ColliderDef>(collider.definition()).solid;
}

}  // namespace

void ClothStage::expect(std::span<const BodyDef> defs) {
  expected_.clear();
  for (const BodyDef& def : defs) {
    if (const auto* cloth = std::get_if<ClothDef>(&def)) ++expected_[rough_recipe_of(*cloth)];
  }
}

void ClothStage::expect_group(std::vector<int> slots, std::size_t count) {
  coming_slots_ = std::move(slots);
  coming_cloths_ = count;
}

ClothStage::Group& ClothStage::expected_group(Family& family) {
  --coming_cloths_;
  if (const std::vector<int> slots = std::exchange(coming_slots_, {}); !slots.empty()) {
    Group& group = add_group(family, static_cast<int>(slots.size()));
    if (group.members.size() != slots.size()) reject("group", "does not fit on this device");
    group.empty_slots = slots;
  }
  if (groups_.back()->family != &family) reject("group", "has cloths that are not alike");
  return *groups_.back();
}

ClothStage::Group& ClothStage::group_with_room(const Recipe& rough, Family& family) {
  if (coming_cloths_ > 0) return expected_group(family);
  int slots = 0;
  for (const auto& group : family.groups) {
    if (!group->empty_slots.empty()) return *group;
    slots += group->solver->slots();
  }
  // Groups never grow, so that renderers can keep their buffers. Doubling keeps them few.
  const auto most = static_cast<int>(most_in_group / family.prepared.surface.vertex_count());
  const auto expected = expected_.find(rough);
  const int coming = expected != expected_.end() ? expected->second : 0;
  Group& group = add_group(family, std::max(std::min(std::max(coming, slots), most), 1));
  if (coming > 0) expected->second -= group.solver->slots();
  return group;
}

ClothStage::Group& ClothStage::add_group(Family& family, int slots) {
  auto group = std::make_unique<Group>();
  group->solver = engine_.make_cloths(family.prepared, slots);
  group->family = &family;
  group->number = groups_made_++;
  group->members.resize(group->solver->slots());
  group->watches.resize(group->solver->slots());
  for (int slot = group->solver->slots() - 1; slot >= 0; --slot) group->empty_slots.push_back(slot);
  groups_.push_back(group.get());
  return *family.groups.emplace_back(std::move(group));
}

ClothStage::Seat ClothStage::join(const ClothDef& def, ClothSimulation& cloth) {
  require_host_memory(preparing_bytes * simulated_vertices(def));
  const Recipe recipe = recipe_of(def, pins_of(def));
  auto family = families_.find(recipe);
  if (family == families_.end()) {
    prepare::Cloth prepared = prepare::prepare_cloth(*simulated_mesh(def), recipe.scale,
                                                     to_point(recipe.up), recipe.pins, tasks_);
    family = families_.emplace(recipe, Family{std::move(prepared), {}}).first;
  }
  try {
    Group& group = group_with_room(rough_recipe_of(def), family->second);
    const int slot = group.empty_slots.back();
    ranks_.emplace(Rank{def.space, group.number, slot}, &group);
    group.empty_slots.pop_back();
    group.members[slot] = &cloth;
    const Seat seat{family, &group, slot, def.space};
    revise(seat);
    return seat;
  } catch (...) {
    if (family->second.groups.empty()) families_.erase(family);
    throw;
  }
}

void ClothStage::leave(const Seat& seat) noexcept {
  Group& group = *seat.group;
  spaces_.forget(*group.members[seat.slot]);
  revise(seat);
  ranks_.erase({seat.space, group.number, seat.slot});
  group.solver->configure(seat.slot, {});
  group.members[seat.slot] = nullptr;
  group.empty_slots.push_back(seat.slot);
  if (group.empty_slots.size() < group.members.size()) return;
  std::erase(groups_, &group);
  auto& groups = seat.family->second.groups;
  std::erase_if(groups, [&](const auto& owned) { return owned.get() == &group; });
  if (groups.empty()) families_.erase(seat.family);
}

void ClothStage::revise(const Seat& seat) noexcept {
  listed_ = false;
  paces_.erase(seat.space);
}

void ClothStage::join(ColliderSimulation& collider) {
  if (colliders_.size() == max_colliders) {
    reject("shape",
           "is one too many: a world holds " + std::to_string(max_colliders) + " colliders");
  }
  moving_.reserve(colliders_.size() + 1);
  colliders_.reserve(colliders_.size() + 1);
  if (const auto& def = std::get<ColliderDef>(collider.definition()); def.shape == Shape::mesh)
    meshes_.push_back({&collider, spaces_.hull_of(def.mesh)});
  colliders_.push_back(&collider);
}

void ClothStage::leave(ColliderSimulation& collider) noexcept {
  std::erase(colliders_, &collider);
  if (std::erase_if(meshes_, [&](const auto& mesh) { return mesh.collider == &collider; }) > 0) {
    obstacles_.clear();
    spaces_.forget_all();
  }
}

bool ClothStage::is_member(const ClothSimulation& cloth) const {
  const auto& def = std::get<ClothDef>(cloth.definition());
  return all_meet_ || def.self_collision || wants_guide(def);
}

Pace ClothStage::pace_of(const ClothSimulation& cloth, double dt) {
  list_obstacles();
  if (!is_member(cloth)) return {};
  const int space = std::get<ClothDef>(cloth.definition()).space;
  KnownPace& known = paces_[space];
  if (known.dt == dt) return known.pace;
  Pace pace;
  for (auto rank = ranks_.lower_bound({space, 0, 0});
       rank != ranks_.end() && std::get<0>(rank->first) == space; ++rank) {
    const ClothSimulation& other = *rank->second->members[std::get<2>(rank->first)];
    if (is_member(other)) pace = pace.with(other.own_pace(dt));
  }
  known = {dt, pace};
  return pace;
}

const std::shared_ptr<const prepare::Hull>& ClothStage::hull_of(Family& family) {
  if (!family.hull)
    family.hull = std::make_shared<prepare::Hull>(prepare::cloth_hull(family.prepared.surface));
  return family.hull;
}

void ClothStage::list_obstacles() {
  obstacles_.clear();
  std::ranges::copy_if(meshes_, std::back_inserter(obstacles_),
                       [](const auto& mesh) { return is_solid(*mesh.collider); });
  if (std::exchange(all_meet_, !obstacles_.empty()) == !obstacles_.empty()) return;
  listed_ = false;
  paces_.clear();
}

void ClothStage::list_members() {
  list_obstacles();
  if (listed_) return;
  members_.clear();
  for (const auto& [rank, group] : ranks_) {
    const auto [space, number, slot] = rank;
    ClothSimulation* cloth = group->members[slot];
    if (!is_member(*cloth)) continue;
    members_.push_back(
        {cloth, hull_of(*group->family), cloth->guide(), group->solver.get(), slot, space});
  }
  listed_ = true;
}

void ClothStage::begin_frame(Group& group, double dt) {
  for (std::size_t slot = 0; slot < group.members.size(); ++slot) {
    Watch& watch = group.watches[slot];
    if (watch.idle_for == dt && !all_meet_) {
      watch.clock += dt;
    } else if (ClothSimulation* cloth = group.members[slot]) {
      const bool alone = !is_member(*cloth);
      if (alone) cloth->place = {};
      watch.idle_for = cloth->begin_frame(dt) && alone ? dt : 0;
    }
  }
}

void ClothStage::step(double frame_time, int frames) {
  if (frame_time < shortest_substep || (groups_.empty() && colliders_.empty())) return;
  const double dt = std::min(frame_time, longest_cloth_frame);
  for (int frame = 0; frame < frames; ++frame) {
    moving_.clear();
    for (ColliderSimulation* collider : colliders_) {
      const physics::Collider<float> moving = collider->advance(dt);
      if (is_solid(*collider) && std::get<ColliderDef>(collider->definition()).shape != Shape::mesh)
        moving_.push_back(moving);
    }
    list_members();
    spaces_.gather(members_, obstacles_, dt);
    for (Group* group : groups_) {
      begin_frame(*group, dt);
      group->solver->step(moving_);
      if (2 * group->members.size() * group->family->prepared.surface.vertex_count() >
          most_in_group)
        engine_.flush();
    }
    spaces_.step(moving_);
  }
  for (Group* group : groups_) group->solver->publish();
  engine_.flush();
}

void ClothStage::keep(backend::Archive& archive) {
  for (Group* group : groups_) {
    archive.same(numbering_of(group->family->prepared.surface));
    group->solver->keep(archive);
  }
  list_members();
  spaces_.keep(archive, members_, obstacles_);
}

}  // namespace billow::world
