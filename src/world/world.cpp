#include "billow/world.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <ranges>

#include "billow/error.hpp"
#include "cpu/engine.hpp"
#include "gpu/engine.hpp"
#include "world/blame.hpp"
#include "world/choice.hpp"
#include "world/cloth_plan.hpp"
#include "world/parameters.hpp"
#include "world/world_impl.hpp"

namespace billow {
namespace {

using world::blaming_size;
using world::check_frame_time;
using world::for_each_definition;
using world::reject;

// Shorter frames count as no time: velocities are found by dividing by the length of a substep.
constexpr double shortest_frame = 1e-9;  // s

std::atomic<std::uint64_t> last_body_id = 0;

}  // namespace

void World::Impl::use(Backend chosen) {
  pools.reset();
  wardrobe = {};
  simulations.clear();
  bodies.clear();
  backend = chosen;
  engine =
      chosen == Backend::gpu ? gpu::make_engine(options.device) : cpu::make_engine(options.tasks);
  stage = std::make_unique<world::ClothStage>(*engine, *options.tasks);
  details = std::make_unique<world::Details>(*engine);
  pools = std::make_unique<world::PoolStage>(*engine, *stage);
}

Body World::Impl::new_body() {
  return {++last_body_id};
}

bool World::Impl::has_real_gpu() {
  if (!options.device) options.device = open_gpu({.allow_software = false});
  return options.device && !options.device->info().software;
}

bool World::Impl::prefers_gpu(std::span<const BodyDef> defs) {
  return world::gpu_is_faster(defs, options.tasks->concurrency()) && has_real_gpu();
}

void World::Impl::add_all(std::span<const BodyDef> defs) {
  const auto add_each = [&] {
    stage->expect(defs);
    for_each_definition(defs, [&](const BodyDef& def) {
      simulations.push_back(make(def));
      bodies.push_back(new_body());
      wardrobe.join(*simulations.back());
      surveyed = false;
    });
    stage->expect({});
    catch_up_all(std::span(simulations).last(defs.size()));
    // Bodies that come one by one would have a shader compiled for each step of the way.
    if (defs.size() == 1) return;
    survey();
    pools->prepare();
  };
  if (backend == Backend::automatic && prefers_gpu(defs)) {
    try {
      use(Backend::gpu);
      add_each();
      return;
    } catch (const Error& error) {
      if (error.kind() != ErrorKind::out_of_memory) throw;
      // The host often has more memory than the GPU.
      use(Backend::cpu);
    }
  } else if (backend == Backend::automatic) {
    use(Backend::cpu);
  }
  if (defs.size() > 1 && (backend == Backend::cpu || options.device->info().software)) {
    world::require_memory_for_all(defs);
  }
  add_each();
}

std::unique_ptr<world::Simulation> World::Impl::make(const BodyDef& def) {
  return blaming_size(def, [&]() -> std::unique_ptr<world::Simulation> {
    if (const auto* particles = std::get_if<ParticlesDef>(&def)) {
      if (is_pool(*particles)) return std::make_unique<world::Pool>(*engine, *particles);
      return world::simulate(*engine, *particles);
    }
    if (const auto* emitter = std::get_if<EmitterDef>(&def))
      return std::make_unique<world::Emitter>(*emitter);
    if (std::holds_alternative<ForceDef>(def)) return std::make_unique<world::Influence>(def);
    if (const auto* lattice = std::get_if<LatticeDef>(&def))
      return world::simulate(*engine, *lattice);
    if (const auto* collider = std::get_if<ColliderDef>(&def))
      return std::make_unique<world::Collider>(*stage, *collider);
    auto cloth =
        std::make_unique<world::Cloth>(*stage, fittings, *details, std::get<ClothDef>(def));
    wardrobe.put_on(*cloth);
    return cloth;
  });
}

void World::Impl::forget(world::Simulation& body) {
  surveyed = false;
  pools->forget(body);
  wardrobe.leave(body);
  if (const world::Collider* collider = world::as_collider(body))
    catch_up_with_name(collider->def().name);
}

void World::Impl::survey() {
  if (surveyed) return;
  self_stepping.clear();
  detailed.clear();
  for (const auto& simulation : simulations) {
    const BodyDef& def = simulation->definition();
    if (std::holds_alternative<ParticlesDef>(def) || std::holds_alternative<LatticeDef>(def))
      self_stepping.push_back(simulation.get());
    if (world::Cloth* cloth = world::as_cloth(*simulation); cloth && cloth->def().detail)
      detailed.push_back(cloth);
  }
  pools->link(simulations, bodies);
  surveyed = true;
}

void World::Impl::catch_up_with_name(const std::string& name) {
  wardrobe.refresh(name);
  for (world::Cloth* cloth : wardrobe.cloths_of(name)) catch_up(*cloth);
}

void World::Impl::publish(world::Simulation& body) const {
  if (world::Cloth* cloth = world::as_cloth(body)) cloth->publish();
  if (const world::Collider* collider = world::as_collider(body)) {
    for (world::Cloth* cloth : wardrobe.cloths_of(collider->def().name)) cloth->publish();
  }
}

std::string_view backend_name(Backend backend) {
  return backend == Backend::cpu ? "cpu" : backend == Backend::gpu ? "gpu" : "auto";
}

const char* version() {
  return BILLOW_VERSION;
}

World::World(WorldOptions options) : World({}, std::move(options)) {}

World::World(std::span<const BodyDef> bodies, WorldOptions options)
    : impl_(std::make_unique<Impl>()) {
  if (options.threads < 0 || options.threads > max_threads) {
    reject("threads", "must be from 0 to " + std::to_string(max_threads) + ", not " +
                          std::to_string(options.threads));
  }
  world::validate_all(bodies);
  if (!options.tasks) options.tasks = cpu::make_thread_pool(options.threads);
  if (options.tasks->concurrency() < 1) reject("tasks", "must have a concurrency of at least 1");
  if (options.backend == Backend::gpu && !options.device) {
    options.device = open_gpu();
    if (!options.device) {
      throw Error(ErrorKind::no_device,
                  "no WebGPU adapter was found; install a Vulkan driver, or use the cpu back end");
    }
  }
  impl_->options = std::move(options);
  if (impl_->options.backend != Backend::automatic) impl_->use(impl_->options.backend);
  if (!bodies.empty()) impl_->add_all(bodies);
}

World::~World() = default;
World::World(World&&) noexcept = default;
World& World::operator=(World&&) noexcept = default;

Body World::add(const BodyDef& def) {
  // A crowd comes a character at a time, and its meshes and clips need only one check.
  auto recent = impl_->simulations | std::views::reverse | std::views::take(8);
  const auto like = std::ranges::find(recent, def.index(),
                                      [](const auto& body) { return body->definition().index(); });
  like != recent.end() ? validate_change((*like)->definition(), def) : validate(def);
  impl_->add_all({&def, 1});
  return impl_->bodies.back();
}

void World::remove(Body body) {
  const auto index = static_cast<std::ptrdiff_t>(impl_->index_of(body));
  impl_->forget(*impl_->simulations[index]);
  impl_->simulations.erase(impl_->simulations.begin() + index);
  impl_->bodies.erase(impl_->bodies.begin() + index);
}

std::span<const Body> World::bodies() const {
  return impl_->bodies;
}

const BodyDef& World::definition(Body body) const {
  return impl_->at(body).definition();
}

void World::update(Body body, const BodyDef& def) {
  std::unique_ptr<world::Simulation>& simulation = impl_->simulations[impl_->index_of(body)];
  validate_change(simulation->definition(), def);
  if (world::needs_restart(simulation->definition(), def)) {
    std::unique_ptr<world::Simulation> made = impl_->make(def);
    impl_->forget(*simulation);
    simulation = std::move(made);
    impl_->wardrobe.join(*simulation);
    impl_->catch_up(*simulation);
    return;
  }
  world::Collider* collider = world::as_collider(*simulation);
  std::optional<std::string> old_name;
  if (collider && collider->def().name != std::get<ColliderDef>(def).name)
    old_name = collider->def().name;
  // Nothing that a survey finds can change in a cloth that goes on.
  if (!std::holds_alternative<ClothDef>(def)) impl_->surveyed = false;
  const auto change = [&] { blaming_size(def, [&] { simulation->update(def); }); };
  if (!old_name) {
    impl_->changing(collider, change);
    return;
  }
  change();
  impl_->wardrobe.rename(*collider, *old_name);
  impl_->catch_up_with_name(*old_name);
  impl_->catch_up(*simulation);
}

void World::set(Body body, std::string_view name, const Value& value) {
  BodyDef def = definition(body);
  set_parameter(def, name, value);
  update(body, def);
}

void World::reset(Body body) {
  impl_->at(body).reset();
  impl_->catch_up(impl_->at(body));
}

void World::reset() {
  for (const auto& simulation : impl_->simulations) simulation->reset();
  impl_->catch_up_all(impl_->simulations);
}

void World::grab(Body body, std::size_t element, Float3 target) {
  world::check_rows("target", target, 3);
  impl_->grabbable(body, element).grab(element, target);
}

void World::release(Body body, std::size_t element) {
  impl_->grabbable(body, element).release(element);
}

void World::pose(Body collider, std::span<const Matrix> matrices) {
  auto& simulation = impl_->as<world::Collider>(collider, "a mesh collider with a rig");
  impl_->changing(&simulation, [&] { simulation.pose(matrices); });
}

void World::teleport(Body body) {
  if (auto* emitter = dynamic_cast<world::Emitter*>(&impl_->at(body))) {
    emitter->teleport();
    return;
  }
  if (world::Cloth* cloth = world::as_cloth(impl_->at(body))) {
    cloth->teleport();
  } else {
    impl_->as<world::Collider>(body, "a collider, a cloth or an emitter").teleport();
  }
  impl_->catch_up(impl_->at(body));
}

void World::step(double frame_time, int frames) {
  check_frame_time(frame_time);
  if (frames < 0) reject("frames", "must be zero or more, not " + std::to_string(frames));
  if (frame_time < shortest_frame || frames == 0 || !impl_->engine) return;
  impl_->wardrobe.require_worn(impl_->simulations);
  impl_->survey();
  impl_->pools->require_pools();
  for (world::Simulation* simulation : impl_->self_stepping) simulation->step(frame_time, frames);
  impl_->pools->step(frame_time, frames);
  for (world::Cloth* cloth : impl_->detailed) cloth->publish();
  impl_->engine->flush();
}

void World::finish() {
  if (!impl_->engine) return;
  impl_->pools->fetch_hits();
  impl_->engine->finish();
}

void World::burst(Body emitter, int count, std::optional<Float3> position) {
  impl_->as<world::Emitter>(emitter, "an emitter").burst(count, position);
}

std::span<const ParticleHit> World::hits(Body particles) {
  return impl_->as<world::Pool>(particles, world::Pool::kinds).take_hits();
}

ParticleReport World::census(Body particles) {
  auto& pool = impl_->as<world::Pool>(particles, world::Pool::kinds);
  pool.count();
  finish();
  return pool.report();
}

void World::request(Body body, const Slice& slice, std::span<float> out) {
  world::Simulation& simulation = impl_->at(body);
  const std::size_t elements = element_count(simulation.definition());
  const int columns = column_count(simulation.definition());
  if (slice.first > elements || slice.count > elements - slice.first || slice.first_column < 0 ||
      slice.columns < 0 || slice.columns > columns - slice.first_column) {
    reject("slice", "must lie within the body's " + std::to_string(elements) + " elements and " +
                        std::to_string(columns) + " columns");
  }
  world::check_size("out", out.size(), slice.count * slice.columns);
  simulation.read(slice, out.data());
}

void World::read(Body body, const Slice& slice, std::span<float> out) {
  request(body, slice, out);
  finish();
}

namespace {

// Half 0 of the state table is the positions, and half 1 the velocities.
std::vector<float> read_half(World& world, Body body, int half) {
  const std::size_t count = element_count(world.definition(body));
  const int width = dimensions(world.definition(body));
  std::vector<float> out(count * width);
  world.read(body, {0, count, half * width, width}, out);
  return out;
}

}  // namespace

std::vector<float> World::positions(Body body) {
  return read_half(*this, body, 0);
}

std::vector<float> World::velocities(Body body) {
  return read_half(*this, body, 1);
}

void World::write(Body body, std::size_t first, std::span<const float> rows) {
  world::Simulation& simulation = impl_->at(body);
  const std::size_t elements = element_count(simulation.definition());
  const int columns = 2 * dimensions(simulation.definition());
  world::check_rows("rows", rows, columns);
  if (first > elements || rows.size() / columns > elements - first) {
    reject("rows", "must lie within the body's " + std::to_string(elements) + " elements");
  }
  simulation.write(first, rows);
  impl_->catch_up(simulation);
}

ClothReport World::report(Body cloth, double frame_time) const {
  check_frame_time(frame_time);
  return impl_->as<world::ClothSimulation>(cloth, "a cloth").report(frame_time);
}

Solid World::solid(Body collider) const {
  return impl_->as<world::ColliderSimulation>(collider, "a collider").solid();
}

std::span<const Matrix> World::matrices(Body collider) const {
  const auto& simulation = impl_->as<world::Collider>(collider, "a mesh collider");
  if (simulation.def().shape != Shape::mesh) reject("body", "must be a mesh collider");
  return simulation.skin_motion().to;
}

ContactReport World::contacts() {
  return impl_->stage ? impl_->stage->spaces().report() : ContactReport{};
}

std::span<const DevicePart> World::device_parts(Body body) const {
  return impl_->at(body).parts();
}

Backend World::backend() const {
  return impl_->backend;
}

std::string World::device_name() const {
  return impl_->engine ? impl_->engine->name() : std::string();
}

std::shared_ptr<gpu::Device> World::device() const {
  return impl_->backend == Backend::gpu ? impl_->options.device : nullptr;
}

}  // namespace billow
