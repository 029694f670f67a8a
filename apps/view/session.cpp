#include "session.hpp"

#include <algorithm>

#include "reloading.hpp"

namespace billow::app {
namespace {

constexpr std::size_t copied_at_once = std::size_t{1} << 20;  // elements copied at a time

bool is_automatic(const ParticlesDef* def) {
  return def != nullptr && def->count.automatic && !def->start;
}

// The highest of the caps of "auto" counts, or zero if there are none.
int automatic_cap(const io::Scene& scene) {
  int cap = 0;
  for (const io::SceneBody& body : scene.bodies) {
    const auto* particles = std::get_if<ParticlesDef>(&body.def);
    if (is_automatic(particles)) cap = std::max(cap, particles->max_count);
  }
  return cap;
}

void copy_state(World& from, World& to) {
  std::vector<float> rows;
  for (std::size_t i = 0; i < from.bodies().size(); ++i) {
    const BodyDef& def = from.definition(from.bodies()[i]);
    for (std::size_t first = 0; first < element_count(def); first += copied_at_once) {
      const Slice slice{first, std::min(copied_at_once, element_count(def) - first), 0,
                        2 * dimensions(def)};
      rows.resize(slice.count * slice.columns);
      from.read(from.bodies()[i], slice, rows);
      to.write(to.bodies()[i], first, rows);
    }
  }
}

// How far these have gone is not in any state table, so another world cannot take it over.
bool travels(const BodyDef& def) {
  if (const auto* cloth = std::get_if<ClothDef>(&def)) return cloth->pin_velocity != Float3{};
  // Ages cannot be written.
  if (const auto* particles = std::get_if<ParticlesDef>(&def)) return is_pool(*particles);
  const auto* collider = std::get_if<ColliderDef>(&def);
  return collider != nullptr &&
         (collider->velocity != Float3{} || collider->spin != Float3{} || !collider->clip.empty());
}

bool goes_on(const io::SceneBody& from, const io::SceneBody& to) {
  return std::ranges::none_of(parameters(to.def), [&](const Parameter& key) {
    return key.restarts && get_parameter(from.def, key.name) != get_parameter(to.def, key.name);
  });
}

}  // namespace

Session::Session(SceneArguments arguments, io::Scene scene, Float2 canvas)
    : arguments_(std::move(arguments)),
      name_(arguments_.name),
      canvas_(canvas),
      quality_(ParticlesDef{}.count.value, max_elements) {
  start(std::move(scene));
  stamps_ = stamps();
}

std::optional<QualityTier> Session::tier() const {
  return automatic_cap(scene_) > 0 ? std::optional(quality_.tier()) : std::nullopt;
}

BodyDef Session::in_effect(std::size_t body) const {
  BodyDef def = world_.definition(world_.bodies()[body]);
  if (auto* cloth = std::get_if<ClothDef>(&def)) {
    const Fabric fabric = fabric_of(*cloth);
#define FROM_FABRIC(type, name, ...) cloth->name = fabric.name;
    BILLOW_FABRIC_PARAMETERS(FROM_FABRIC)
    cloth->substeps = world_.report(world_.bodies()[body], 1 / scene_.fps).substeps;
  }
  return def;
}

io::Scene Session::load(const std::string& name) const {
  return name == first_name() ? load_scene(arguments_) : io::load_scene(name);
}

BodyDef Session::as_shown(BodyDef def) const {
  auto* particles = std::get_if<ParticlesDef>(&def);
  if (particles != nullptr && particles->dimensions == 2) {
    // A fixed pointer keeps its place in the box.
    for (int axis = 0; particles->pointer && axis < 2; ++axis) {
      float& place = (*particles->pointer)[axis];
      place = static_cast<float>(std::clamp<double>(place / particles->box[axis] * canvas_[axis],
                                                    -max_magnitude, max_magnitude));
    }
    particles->box = canvas_;
    if (pointer_) particles->pointer = pointer_;
    if (is_automatic(particles)) {
      particles->count.value = std::min(quality_.count(), particles->max_count);
    }
  }
  return def;
}

World Session::make_world(io::Scene scene, const WorldOptions& options) const {
  for (io::SceneBody& body : scene.bodies) body.def = as_shown(body.def);
  return io::make_world(scene, options);
}

void Session::start(io::Scene scene) {
  world_ = make_world(scene, arguments_.world);
  scene_ = std::move(scene);
  capacities_.clear();
  fit_pools();
  ++revision_;
  ++starts_;
}

void Session::reset() {
  world_.reset();
  if (scene_.settle > 0) world_.settle(scene_.settle, 1 / scene_.fps);
  ++starts_;
}

void Session::adjust(io::Scene scene) {
  ++revision_;
  std::swap(scene_, scene);
  const std::vector<std::optional<int>> capacities = capacities_;
  try {
    fit_pools();
    update_world();
  } catch (const Error&) {
    std::swap(scene_, scene);
    capacities_ = capacities;
    update_world();
    throw;
  }
  if (scene_.settle != scene.settle ||
      (scene_.settle > 0 && !std::ranges::equal(scene.bodies, scene_.bodies, goes_on))) {
    reset();
  }
}

// A new capacity restarts a pool, so one that follows a slider changes seldom.
void Session::fit_pools() {
  const std::vector<BodyDef> defs = io::definitions(scene_);
  capacities_.resize(defs.size());
  for (std::size_t i = 0; i < defs.size(); ++i) {
    const auto* fitted = std::get_if<ParticlesDef>(&defs[i]);
    if (fitted == nullptr) continue;
    std::optional<int>& room = capacities_[i];
    if (!fitted->capacity || !room || std::get<ParticlesDef>(scene_.bodies[i].def).capacity) {
      room = fitted->capacity;
    } else if (*fitted->capacity > *room || *fitted->capacity < *room / 4) {
      room = *fitted->capacity + std::min(*fitted->capacity / 2, max_elements - *fitted->capacity);
    }
  }
}

void Session::update_body(std::size_t body) {
  BodyDef def = as_shown(scene_.bodies[body].def);
  if (auto* particles = std::get_if<ParticlesDef>(&def)) particles->capacity = capacities_[body];
  if (def != world_.definition(world_.bodies()[body])) world_.update(world_.bodies()[body], def);
}

void Session::update_world() {
  for (std::size_t i = 0; i < scene_.bodies.size(); ++i) update_body(i);
}

void Session::open(const std::string& name) {
  start(load(name));
  name_ = name;
  stamps_ = stamps();
}

void Session::change(std::size_t body, BodyDef def) {
  io::Scene changed = scene_;
  changed.bodies[body].def = std::move(def);
  adjust(std::move(changed));
}

void Session::use_backend(Backend backend) {
  WorldOptions options = arguments_.world;
  options.backend = backend;
  World next = make_world(scene_, options);
  if (std::ranges::none_of(io::definitions(scene_), travels)) {
    copy_state(world_, next);
  } else {
    ++starts_;
  }
  world_ = std::move(next);
  capacities_.clear();
  fit_pools();
  ++revision_;
  arguments_.world = options;
}

std::vector<Session::Stamp> Session::stamps() const {
  std::vector<Stamp> all;
  for (const std::filesystem::path& file : io::input_files(scene_)) {
    // A file that is missing, as in the middle of a save, gets a stamp of its own.
    std::error_code missing;
    all.emplace_back(last_write_time(file, missing), file_size(file, missing));
  }
  return all;
}

bool Session::files_changed() {
  const std::vector<Stamp> before = std::exchange(stamps_, stamps());
  return before != stamps_;
}

void Session::reload() {
  io::Scene scene = load(name_);
  const auto kind = [](const io::SceneBody& body) { return body.def.index(); };
  const bool same_files = io::input_files(scene) == io::input_files(scene_);
  if (std::ranges::equal(scene.bodies, scene_.bodies, {}, kind, kind)) {
    for (std::size_t i = 0; i < scene.bodies.size(); ++i)
      keep_unchanged_files(scene.bodies[i], scene_.bodies[i]);
    adjust(std::move(scene));
  } else {
    start(std::move(scene));
  }
  if (!same_files) stamps_ = stamps();
}

void Session::follow(Float2 canvas, std::optional<Float2> pointer) {
  canvas_ = canvas;
  pointer_ = pointer;
  for (std::size_t i = 0; i < scene_.bodies.size(); ++i) {
    if (dimensions(scene_.bodies[i].def) == 2) update_body(i);
  }
}

void Session::steer_count(double frame_time, double work_time, double display_rate) {
  const int cap = automatic_cap(scene_);
  if (cap == 0) return;
  const int before = quality_.count();
  quality_.set_cap(std::min(cap, most_that_fit_));
  quality_.set_display_rate(display_rate);
  quality_.observe(frame_time, work_time);
  try {
    update_world();
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::out_of_memory) throw;
    most_that_fit_ = before;
    quality_.set_cap(before);
    update_world();
  }
}

}  // namespace billow::app
