#include "pointer.hpp"

#include <imgui.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>
#include <vector>

namespace billow::app {
namespace {

constexpr float least_reach = 14;                    // px
constexpr std::size_t piece = std::size_t{1} << 20;  // nodes read at a time

Float2 floats(ImVec2 pair) {
  return {pair.x, pair.y};
}

}  // namespace

std::optional<Pointer::Grip> Pointer::pick_cloth(World& world, const Ray& ray) {
  std::vector<std::pair<Body, std::vector<float>>> cloths;
  for (const Body body : world.bodies()) {
    if (!std::holds_alternative<ClothDef>(world.definition(body))) continue;
    const std::size_t vertices = element_count(world.definition(body));
    world.request(body, {0, vertices, 0, 3}, cloths.emplace_back(body, 3 * vertices).second);
  }
  world.finish();
  std::optional<Grip> grip;
  // Between its vertices, cloth can dip a little into what it lies on.
  float nearest = 1.01F * clear_distance(world, ray);
  for (const auto& [body, positions] : cloths) {
    const auto& def = std::get<ClothDef>(world.definition(body));
    const SharedMesh mesh = mesh_of(def);
    const std::optional<Hit> hit = cast_ray(ray, positions, mesh->triangles);
    if (!hit || hit->distance >= nearest) continue;
    nearest = hit->distance;
    Float3 offset{};
    for (int axis = 0; axis < 3; ++axis)
      offset[axis] = positions[3 * hit->vertex + axis] - hit->point[axis];
    grip = Grip{body, hit->vertex, hit->point, offset, Leash(def, positions, hit->vertex)};
  }
  return grip;
}

std::optional<Pointer::Grip> Pointer::pick(World& world, const OrbitCamera& camera, Float2 pixel,
                                           Float2 size, float reach) {
  std::vector<Grip> finalists;
  std::vector<float> places;
  std::vector<float> positions;
  for (const Body body : world.bodies()) {
    const auto* lattice = std::get_if<LatticeDef>(&world.definition(body));
    if (lattice == nullptr) continue;
    // Close up, a click anywhere in a cell takes one of its corners.
    const float cell =
        lattice->spacing / camera.distance * size[1] / 2 / std::tan(camera.field_of_view / 2);
    const std::size_t nodes = element_count(*lattice);
    for (std::size_t first = 0; first < nodes; first += piece) {
      positions.resize(3 * std::min(piece, nodes - first));
      world.read(body, {first, positions.size() / 3, 0, 3}, positions);
      const auto node = camera.pick(positions, pixel, size, std::clamp(cell, reach, 3 * reach));
      if (!node) continue;
      const Float3 place{positions[3 * *node], positions[3 * *node + 1], positions[3 * *node + 2]};
      finalists.push_back({body, first + *node, place});
      places.insert(places.end(), place.begin(), place.end());
    }
  }
  if (const auto cloth = pick_cloth(world, camera.ray(pixel, size))) {
    finalists.push_back(*cloth);
    places.insert(places.end(), cloth->anchor.begin(), cloth->anchor.end());
  }
  const auto winner = camera.pick(places, pixel, size, 3 * reach);
  return winner ? std::optional(finalists[*winner]) : std::nullopt;
}

void Pointer::update(World& world, OrbitCamera& camera, float scale) {
  // A reload can replace the body in the middle of a drag.
  if (grip_ && (std::ranges::count(world.bodies(), grip_->body) == 0 ||
                grip_->node >= element_count(world.definition(grip_->body)))) {
    grip_.reset();
  }
  // A slow frame can bring a drag's last move and its release together, so the move comes first.
  if (ImGui::IsMousePosValid()) {
    const ImGuiIO& io = ImGui::GetIO();
    if (steer_ != nullptr) (camera.*steer_)(floats(io.MouseDelta), floats(io.DisplaySize));
    if (!io.WantCaptureMouse) start(world, camera, scale);
    if (grip_) drag(world, camera, scale);
  }
  if (grip_ && !ImGui::IsMouseDown(ImGuiMouseButton_Left)) {
    world.release(grip_->body, grip_->node);
    grip_.reset();
  }
  if (!ImGui::IsAnyMouseDown()) steer_ = nullptr;
}

void Pointer::start(World& world, OrbitCamera& camera, float scale) {
  const ImGuiIO& io = ImGui::GetIO();
  camera.zoom(io.MouseWheel);
  if (grip_ || steer_ != nullptr || !ImGui::IsAnyMouseDown()) return;
  if (!ImGui::IsMouseClicked(ImGuiMouseButton_Left) || io.KeyShift) {
    steer_ = &OrbitCamera::pan;
    return;
  }
  grip_ = pick(world, camera, floats(io.MousePos), floats(io.DisplaySize), least_reach * scale);
  if (!grip_) steer_ = &OrbitCamera::orbit;
}

void Pointer::drag(World& world, const OrbitCamera& camera, float scale) {
  const ImGuiIO& io = ImGui::GetIO();
  Float3 target = camera.drag(grip_->anchor, floats(io.MousePos), floats(io.DisplaySize));
  constexpr auto farthest = static_cast<float>(max_magnitude);
  for (int axis = 0; axis < 3; ++axis)
    target[axis] = std::clamp(target[axis] + grip_->offset[axis], -farthest, farthest);
  world.grab(grip_->body, grip_->node, grip_->leash.limit(target));
  // A grab acts at the next step, and there is none while paused. Cloth waits for it, since a
  // vertex that jumped would jerk its neighbours.
  if (std::holds_alternative<LatticeDef>(world.definition(grip_->body))) {
    world.write(grip_->body, grip_->node,
                std::array{target[0], target[1], target[2], 0.0F, 0.0F, 0.0F});
  }
  ImGui::GetBackgroundDrawList()->AddCircle(io.MousePos, 11 * scale, IM_COL32(255, 255, 255, 200),
                                            0, 1.5F * scale);
}

}  // namespace billow::app
