// Worlds of thousands of small bodies, in which any call that visits the other bodies shows.
#include <ctime>
#include <format>

#include "characters/post.hpp"
#include "harness.hpp"
#include "support/idle_device.hpp"

namespace billow::bench {
namespace {

using Defs = std::vector<BodyDef>;

struct Crowd {
  const char* name;
  int count;
  void (*add)(int i, Defs& defs);
};

ClothDef scrap(int i) {
  const int row = i / 64;
  return {.sheet_size = {0.1F, 0.1F},
          .sheet_vertices = {4, 4},
          .translate = {0.3F * (i % 64), 0, 0.3F * row},
          .pins = {0, 3},
          .self_collision = false,
          .substeps = 4};
}

ClothDef meeting_scrap(int i, int space) {
  ClothDef def = scrap(i);
  def.self_collision = true;
  def.space = space;
  return def;
}

void add_unlike(int i, Defs& defs) {
  ClothDef def = scrap(i);
  def.scale = 1 + 1e-4F * i;
  defs.emplace_back(def);
}

void add_character(int i, Defs& defs) {
  static const ColliderDef model = test::post("sway");
  ColliderDef body = model;
  ClothDef cape = test::cape();
  body.name = cape.worn_by = std::to_string(i);
  body.translate[0] = cape.translate[0] = 2.0F * i;
  cape.substeps = 4;
  defs.insert(defs.end(), {body, cape});
}

void add_on_ball(int i, Defs& defs) {
  const ClothDef def = scrap(i);
  defs.insert(defs.end(), {ColliderDef{.shape = Shape::sphere,
                                       .center = {def.translate[0], -0.1F, def.translate[2]},
                                       .radius = 0.05F},
                           def});
}

void add_fountain(int i, Defs& defs) {
  defs.insert(defs.end(), {ParticlesDef{.dimensions = 3, .name = std::to_string(i), .capacity = 64},
                           EmitterDef{.particles = std::to_string(i), .rate = 60}});
}

void add_emitter(int i, Defs& defs) {
  if (i == 0) defs.emplace_back(ParticlesDef{.dimensions = 3, .capacity = 100'000});
  defs.emplace_back(EmitterDef{.position = {1.0F * i, 0, 0}, .rate = 60});
}

void add_in_rain(int i, Defs& defs) {
  if (i == 0) add_emitter(i, defs);
  defs.emplace_back(scrap(i));
}

constexpr std::array<Crowd, 10> crowds{{
    {"like cloths", 8000, [](int i, Defs& defs) { defs.emplace_back(scrap(i)); }},
    {"unlike cloths", 4000, add_unlike},
    {"cloths in one space", 4000,
     [](int i, Defs& defs) { defs.emplace_back(meeting_scrap(i, 0)); }},
    {"cloths in their own spaces", 4000,
     [](int i, Defs& defs) { defs.emplace_back(meeting_scrap(i, i)); }},
    {"characters", 1000, add_character},
    {"cloths on balls", 1000, add_on_ball},
    {"cloths in the rain", 4000, add_in_rain},
    {"pools with emitters", 4000, add_fountain},
    {"emitters of one pool", 8000, add_emitter},
    {"lattices", 4000,
     [](int, Defs& defs) { defs.emplace_back(LatticeDef{.cols = 4, .rows = 4}); }},
}};

void change(World& world, Body body) {
  const BodyDef& def = world.definition(body);
  if (std::holds_alternative<ClothDef>(def)) world.set(body, "wind", std::vector{1.0, 0.0, 0.0});
  if (std::holds_alternative<ColliderDef>(def)) world.set(body, "friction", 0.4);
  if (std::holds_alternative<EmitterDef>(def)) world.set(body, "cone", 5.0);
  if (std::holds_alternative<LatticeDef>(def)) world.set(body, "gravity", 5.0);
}

void time_crowd(const Crowd& crowd, int count, Backend backend) {
  Defs defs;
  for (int i = 0; i < count; ++i) crowd.add(i, defs);
  const auto device = std::make_shared<test::IdleDevice>();
  const WorldOptions options{.backend = backend, .threads = 1, .device = device};
  std::vector<std::string> row{std::format("{} {}", count, crowd.name)};
  // Processor time, which other programs disturb less.
  const auto timed = [&](int repeats, const auto& work) {
    const std::clock_t start = std::clock();
    for (int i = 0; i < repeats; ++i) work();
    const double seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
    row.push_back(std::format("{:.2f}", 1e6 * seconds / repeats / count));
  };
  World world(options);
  const auto for_all = [&](const auto& call) {
    const std::vector<Body> bodies(world.bodies().begin(), world.bodies().end());
    timed(1, [&] { std::ranges::for_each(bodies, call); });
  };
  timed(1, [&] {
    for (const BodyDef& def : defs) world.add(def);
    world.step(frame_time);
  });
  for_all([&](Body body) { world.remove(body); });
  timed(1, [&] {
    world = World(defs, options);
    world.step(frame_time);
  });
  world.step(frame_time, 2);
  device->counts = {};
  world.step(frame_time);
  const test::IdleDevice::Counts counts = device->counts;
  timed(8, [&] { world.step(frame_time); });
  timed(4, [&] {
    const BodyDef def = world.definition(world.bodies().back());
    world.remove(world.bodies().back());
    world.add(def);
    world.step(frame_time);
  });
  for_all([&](Body body) { change(world, body); });
  for_all([&](Body body) {
    if (std::holds_alternative<ClothDef>(world.definition(body)))
      static_cast<void>(world.report(body));
  });
  for_all([&](Body body) { static_cast<void>(world.positions(body)); });
  for_all([&](Body body) { world.reset(body); });
  if (backend == Backend::gpu)
    row.push_back(std::format("{}, {}, {}", counts.commands, counts.writes, counts.submissions));
  print_row(row);
}

void many() {
  for (const Backend backend : {Backend::cpu, Backend::gpu}) {
    std::vector<std::string> columns{
        "Bodies", "Add",    "Remove", "Add at once", "Frame", "Frame with one replaced",
        "Set",    "Report", "Read",   "Reset"};
    if (backend == Backend::gpu) columns.emplace_back("Dispatches, writes, submissions a frame");
    print_heading(std::string("Microseconds for each of many, ") +
                      (backend == Backend::cpu ? "on one thread" : "the host's share on a GPU"),
                  columns);
    for (const Crowd& crowd : crowds) {
      for (const int count : {crowd.count / 8, crowd.count}) time_crowd(crowd, count, backend);
    }
  }
}

const Suite many_suite("many", "Thousands of small bodies, added, changed and read one by one",
                       many, Runs::when_named);

}  // namespace
}  // namespace billow::bench
