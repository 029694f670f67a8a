// billow::World for JavaScript. Nothing here knows a kind of body or a parameter: definitions are
// edited by name in a draft, which is then added or applied.
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "billow/billow.hpp"
#include "browser_device.hpp"
#include "calls.hpp"
#include "meshes.hpp"

BILLOW_IMPORT(take_flag) void take_flag(bool flag);
BILLOW_IMPORT(take_array) void take_array(const float* numbers, std::size_t count);

namespace billow::web {
namespace {

std::optional<BodyDef> draft;
std::string staged_key;
Value staged_value;

struct Give {
  void operator()(std::monostate /*none*/) const {}
  void operator()(bool flag) const { take_flag(flag); }
  void operator()(double number) const { give_number(number); }
  void operator()(const std::string& word) const { give_text(word); }
  void operator()(const std::vector<double>& list) const { give_list(list); }
  void operator()(const SharedArray& array) const {
    take_array(array.values().data(), array.values().size());
  }
  void operator()(const SharedMesh& mesh) const { give_mesh(*mesh); }
};

// Leaves the draft empty, so that it does not keep a large array alive.
BodyDef take_draft() {
  return *std::exchange(draft, {});
}

}  // namespace

// The stage functions that return an address expect JavaScript to fill it.

BILLOW_EXPORT(stage_key) int stage_key(std::size_t bytes) {
  return guarded([&] { return staged_key.assign(bytes, ' ').data(); });
}

BILLOW_EXPORT(stage_none) void stage_none() {
  staged_value = {};
}

BILLOW_EXPORT(stage_number) void stage_number(double number) {
  staged_value = number;
}

BILLOW_EXPORT(stage_flag) void stage_flag(bool flag) {
  staged_value = flag;
}

BILLOW_EXPORT(stage_text) int stage_text(std::size_t bytes) {
  return guarded([&] { return staged_value.emplace<std::string>(bytes, ' ').data(); });
}

BILLOW_EXPORT(stage_list) int stage_list(std::size_t count) {
  return guarded([&] { return staged_value.emplace<std::vector<double>>(count).data(); });
}

BILLOW_EXPORT(stage_array) int stage_array(std::size_t count) {
  return guarded([&] {
    std::vector<float> numbers(count);
    float* address = numbers.data();
    staged_value = SharedArray(std::move(numbers));
    return address;
  });
}

BILLOW_EXPORT(stage_mesh) int stage_mesh() {
  return guarded([] { staged_value = take_built_mesh(); });
}

// The mesh whose name is the staged key.
BILLOW_EXPORT(stage_builtin) int stage_builtin(double fineness) {
  return guarded([&] { staged_value = shared_builtin(staged_key, whole("fineness", fineness)); });
}

// `kind` counts in default_definitions().
BILLOW_EXPORT(draft_new) int draft_new(std::size_t kind) {
  return guarded([&] { draft = default_definitions()[kind]; });
}

BILLOW_EXPORT(draft_copy) int draft_copy(const World* world, std::uint32_t body) {
  return guarded([&] { draft = world->definition({body}); });
}

// Sets the staged key to the staged value.
BILLOW_EXPORT(draft_set) int draft_set() {
  return guarded([] { set_parameter(*draft, staged_key, std::exchange(staged_value, {})); });
}

// `device` is 0 when there is none.
BILLOW_EXPORT(world_new) int world_new(Backend backend, std::uint32_t device) {
  return guarded([&] {
    return new World(
        {.backend = backend, .device = device != 0 ? make_browser_device(device) : nullptr});
  });
}

BILLOW_EXPORT(world_free) void world_free(World* world) {
  delete world;
}

BILLOW_EXPORT(world_backend) Backend world_backend(const World* world) {
  return world->backend();
}

BILLOW_EXPORT(world_step) int world_step(World* world, double frame_time, double frames) {
  return guarded([&] { world->step(frame_time, whole("frames", frames)); });
}

BILLOW_EXPORT(world_finish) int world_finish(World* world) {
  return guarded([&] { world->finish(); });
}

BILLOW_EXPORT(body_add) int body_add(World* world) {
  return guarded([&] { return world->add(take_draft()).id; });
}

BILLOW_EXPORT(body_update) int body_update(World* world, std::uint32_t body) {
  return guarded([&] { world->update({body}, take_draft()); });
}

// Gives the value of the staged key.
BILLOW_EXPORT(body_get) int body_get(const World* world, std::uint32_t body) {
  return guarded([&] { std::visit(Give(), get_parameter(world->definition({body}), staged_key)); });
}

BILLOW_EXPORT(body_remove) int body_remove(World* world, std::uint32_t body) {
  return guarded([&] { world->remove({body}); });
}

BILLOW_EXPORT(body_reset) int body_reset(World* world, std::uint32_t body) {
  return guarded([&] { world->reset({body}); });
}

BILLOW_EXPORT(body_count) int body_count(const World* world, std::uint32_t body) {
  return guarded([&] { return element_count(world->definition({body})); });
}

BILLOW_EXPORT(body_grab)
int body_grab(World* world, std::uint32_t body, double node, float x, float y, float z) {
  return guarded([&] { world->grab({body}, whole("node", node), {x, y, z}); });
}

BILLOW_EXPORT(body_release) int body_release(World* world, std::uint32_t body, double node) {
  return guarded([&] { world->release({body}, whole("node", node)); });
}

BILLOW_EXPORT(body_request)
int body_request(World* world, std::uint32_t body, double first, double count, int first_column,
                 int columns, float* out) {
  return guarded([&] {
    const std::size_t start = whole("first", first);
    const std::size_t rows = whole("count", count);
    world->request({body}, {start, rows, first_column, columns}, {out, rows * columns});
  });
}

BILLOW_EXPORT(body_write)
int body_write(World* world, std::uint32_t body, double first, const float* rows,
               std::size_t numbers) {
  return guarded([&] { world->write({body}, whole("first", first), {rows, numbers}); });
}

}  // namespace billow::web
