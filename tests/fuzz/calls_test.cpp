// Random sequences of World's calls. Each succeeds, or throws an Error and changes nothing, and the
// state stays finite.
#include <algorithm>
#include <sstream>

#include "characters/post.hpp"
#include "fuzz/values.hpp"
#include "support/backends.hpp"

namespace billow::test {
namespace {

std::string text_of(const Value& value) {
  std::ostringstream text;
  if (const auto* number = std::get_if<double>(&value)) text << *number;
  if (const auto* flag = std::get_if<bool>(&value)) text << *flag;
  if (const auto* word = std::get_if<std::string>(&value)) text << *word;
  if (const auto* list = std::get_if<std::vector<double>>(&value)) {
    for (const double item : *list) text << item << ' ';
  }
  if (const auto* mesh = std::get_if<SharedMesh>(&value); mesh != nullptr && *mesh)
    text << "a mesh that reaches " << std::ranges::max((*mesh)->positions);
  return text.str();
}

class Caller {
 public:
  Caller(Random& random, const WorldOptions& options) : random_(random), world_(options) {}

  void run() {
    for (int turn = 0; turn < 50; ++turn) {
      const std::string_view name = turn < 6 ? "add" : turn == 6 ? "mend" : pick(random_, names);
      announce(std::string(name));
      CAPTURE(name);
      const std::vector<std::byte> before = world_.save();
      if (const std::optional<Error> error = error_of([&] { call(name); })) {
        announce(std::string("  refused: ") + error->what());
        REQUIRE_MESSAGE(error->kind() != ErrorKind::device, error->what());
        REQUIRE_MESSAGE((world_.save() == before), error->what());
      }
      for (const Body body : world_.bodies()) require_finite(body);
    }
  }

 private:
  static constexpr std::array names{
      "add",  "remove",  "update", "set",        "set",        "set",         "reset",
      "grab", "release", "pose",   "teleport",   "settle",     "burst",       "write",
      "read", "step",    "step",   "step",       "step",       "step",        "step",
      "save", "restore", "ask",    "grab batch", "read batch", "reset batch", "mend"};

  void require_finite(Body body) {
    const BodyDef& def = world_.definition(body);
    std::vector<float> table(element_count(def) * column_count(def));
    world_.read(body, {0, element_count(def), 0, column_count(def)}, table);
    const auto bad = std::ranges::find_if(table, [](float x) { return !std::isfinite(x); });
    REQUIRE_MESSAGE((bad == table.end()), std::string(kind_name(def)), ' ', body.id, ", column ",
                    (bad - table.begin()) % column_count(def));
  }

  // Mostly one of this kind.
  template <class... Defs>
  Body body() {
    std::vector<Body> fitting;
    for (const Body each : world_.bodies()) {
      if (sizeof...(Defs) == 0 || (std::holds_alternative<Defs>(world_.definition(each)) || ...))
        fitting.push_back(each);
    }
    if (fitting.empty() || one_in(random_, 20))
      fitting.assign(world_.bodies().begin(), world_.bodies().end());
    const Body chosen = fitting.empty() || one_in(random_, 50) ? Body{} : pick(random_, fitting);
    announce("  body " + std::to_string(chosen.id));
    return chosen;
  }

  float number() {
    const float x = one_in(random_, 25) ? pick(random_, {0.0F, 1e-42F, 1e3F, -1e6F, 1e9F, NAN})
                                        : random_.between(-1, 1);
    if (std::abs(x) > 1) announce("  " + text_of(double{x}));
    return x;
  }

  std::vector<float> numbers(std::size_t count) {
    std::vector<float> list(count);
    std::ranges::generate(list, [&] { return number(); });
    return list;
  }

  Float3 point() { return {number(), number(), number()}; }

  double frame_time() {
    const double time = one_in(random_, 4)
                            ? pick(random_, {0.0, 1e-12, 2e-9, 1.1e-5, 1e-3, 0.1, 1e300, -1.0})
                            : 1.0 / 60;
    announce("  " + text_of(time));
    return time;
  }

  std::pair<std::string_view, Value> change(const BodyDef& def) {
    const Parameter parameter = pick(random_, parameters(def));
    Value value = random_value(random_, def, parameter);
    announce("  " + std::string(parameter.name) + " = " + text_of(value));
    return {parameter.name, std::move(value)};
  }

  BodyDef changed(BodyDef def, int keys) {
    for (; keys > 0; --keys) {
      const auto [name, value] = change(def);
      set_parameter(def, name, value);
    }
    return def;
  }

  BodyDef definition() {
    const ClothDef sheet{.sheet_vertices = {4, 4}, .translate = {0, 0.01F, 0}, .substeps = 4};
    ClothDef worn = sheet;
    worn.pins = {0, 1};
    worn.worn_by = "a";
    const SharedMesh mesh = random_mesh(random_);
    const std::vector<BodyDef> starts{
        ParticlesDef{.count = 20},
        ParticlesDef{.count = 5, .capacity = 40},
        ParticlesDef{.dimensions = 3, .count = 9, .box = {1, 1, 1}, .capacity = 70, .max_hits = 9},
        ParticlesDef{.dimensions = 3, .name = "a", .capacity = 70},
        ParticlesDef{.dimensions = 3, .count = 2, .box = {1, 1, 1}},
        LatticeDef{.cols = 5, .rows = 4},
        sheet,
        sheet,
        ClothDef{.mesh = mesh, .sheet_vertices = {3, 3}, .substeps = 4},
        worn,
        ColliderDef{.shape = pick(random_, {Shape::plane, Shape::sphere, Shape::box})},
        ColliderDef{.shape = Shape::mesh, .mesh = mesh, .name = "a", .clip = mesh->rig ? "a" : ""},
        EmitterDef{.mesh = mesh},
        ForceDef{}};
    const int index = random_.whole(0, static_cast<int>(starts.size()) - 1);
    announce("  start " + std::to_string(index) + ", " + text_of(mesh));
    return changed(starts[index], random_.whole(0, 5));
  }

  // Gives a cloth its wearer and an emitter its pool, without which no step is taken.
  void mend() {
    const std::optional<Error> error = error_of([&] { world_.step(1.0 / 60); });
    if (!error) return;
    if (error->body() >= 0 && random_.flip()) {
      world_.remove(world_.bodies()[error->body()]);
      return;
    }
    if (error->body() >= 0) {
      world_.add(ColliderDef{.shape = Shape::mesh, .mesh = random_mesh(random_), .name = "a"});
      return;
    }
    world_.add(ParticlesDef{.dimensions = 3, .name = pick(random_, {"a", "b"}), .capacity = 30});
  }

  void call(std::string_view name) {
    if (name == "add") world_.add(definition());
    if (name == "remove") world_.remove(body());
    if (name == "update") {
      const Body chosen = body();
      const bool anew = one_in(random_, 4);
      world_.update(chosen, anew ? definition() : changed(world_.definition(chosen), 3));
    }
    if (name == "set") {
      const Body chosen = body();
      const auto [key, value] = change(world_.definition(chosen));
      world_.set(chosen, key, value);
    }
    if (name == "reset") random_.flip() ? world_.reset() : world_.reset(body());
    if (name == "teleport") world_.teleport(body<ClothDef, ColliderDef, EmitterDef>());
    if (name == "settle")
      world_.settle(pick(random_, {0.0, 1e-9, 0.003, 0.02, 601.0}), frame_time());
    if (name == "step") world_.step(frame_time(), random_.whole(0, 3));
    if (name == "mend") mend();
    if (name == "save") saved_ = world_.save();
    if (name == "restore") {
      const std::optional<Error> error = error_of([&] { world_.restore(saved_); });
      REQUIRE_MESSAGE(error.has_value() == saved_.empty(), std::string(error ? error->what() : ""));
    }
    if (name == "ask") ask();
    name.ends_with("batch") ? call_on_batch(name) : call_on_elements(name);
  }

  void call_on_elements(std::string_view name) {
    const std::size_t element = random_.whole(0, 17);
    if (name == "grab") {
      const Body chosen = body<ClothDef, LatticeDef>();
      world_.grab(chosen, element, point());
    }
    if (name == "release") world_.release(body<ClothDef, LatticeDef>(), element);
    if (name == "pose") {
      std::vector<Matrix> matrices(2, identity_matrix);
      for (int i = 0; i < 3; ++i) matrices[i % 2].at(random_.whole(0, 15)) = number();
      world_.pose(body<ColliderDef>(), matrices);
    }
    if (name == "burst") {
      const int count = pick(random_, {0, 1, 50, max_elements, -1});
      const std::optional<Float3> place = random_.flip() ? std::optional(point()) : std::nullopt;
      world_.burst(body<EmitterDef>(), count, place);
    }
    if (name != "write" && name != "read") return;
    const Body chosen = body<ClothDef, LatticeDef, ParticlesDef>();
    const std::size_t rows = random_.whole(0, 3);
    if (name == "write") {
      world_.write(chosen, element, numbers(rows * 2 * dimensions(world_.definition(chosen))));
      return;
    }
    const Slice slice{element, rows, random_.whole(0, 6), random_.whole(0, 4)};
    std::vector<float> out(rows * slice.columns);
    world_.read(chosen, slice, out);
  }

  void call_on_batch(std::string_view name) {
    std::vector<Body> cloths(random_.whole(0, 3));
    for (Body& cloth : cloths) cloth = body<ClothDef>();
    std::vector<std::uint32_t> elements(random_.whole(0, 2));
    for (std::uint32_t& element : elements) element = random_.whole(0, 16);
    if (name == "grab batch")
      world_.grab(cloths, elements, numbers(3 * cloths.size() * elements.size()));
    if (name == "reset batch") world_.reset(cloths);
    if (name != "read batch") return;
    std::vector<float> out(cloths.size() * (elements.empty() ? 16 : elements.size()) * 3);
    world_.read(cloths, elements, random_.whole(0, 8), 3, out);
  }

  void ask() {
    static_cast<void>(world_.contacts());
    const Body chosen = body();
    const BodyDef& def = world_.definition(chosen);
    if (std::holds_alternative<ClothDef>(def))
      static_cast<void>(world_.report(chosen, frame_time()));
    if (std::holds_alternative<ColliderDef>(def)) static_cast<void>(world_.solid(chosen));
    const auto* particles = std::get_if<ParticlesDef>(&def);
    if (particles == nullptr || !is_pool(*particles)) return;
    CHECK(world_.census(chosen).alive <= element_count(def));
    for (const ParticleHit& hit : world_.hits(chosen)) CHECK(hit.particle < element_count(def));
  }

  Random& random_;
  World world_;
  std::vector<std::byte> saved_;
};

TEST_CASE("calls on the CPU") {
  run_trials(30, [](Random& random) { Caller(random, {Backend::cpu, 1}).run(); });
}

// The farthest coordinate of a cape on the post, after a clip has scaled the chest for some frames.
float reach_of_cape(Mesh mesh, const ClothDef& cloth, Track scaling) {
  scaling.joint = 1;
  scaling.channel = Channel::scale;
  mesh.rig = std::make_shared<const Rig>(Rig{post_rig().joints, {{"scale", {scaling}}}});
  ColliderDef wearer = post("scale");
  wearer.mesh = std::make_shared<const Mesh>(std::move(mesh));
  World world(std::vector<BodyDef>{cloth, wearer}, {Backend::cpu, 1});
  world.step(1.0 / 60, 12);
  float reach = 0;
  for (const float x : world.positions(world.bodies()[0]))
    reach = std::isfinite(x) ? std::max(reach, std::abs(x)) : HUGE_VALF;
  return reach;
}

TEST_CASE("found: a cape on an enlarged joint that moves no skin is dressed only once") {
  Mesh mesh = *post_mesh();
  std::ranges::fill(mesh.joints, 0);
  ClothDef cloth = cape();
  cloth.joint = "chest";
  CHECK(reach_of_cape(mesh, cloth, {.times = {0}, .values = {2, 2, 2}}) < 3);
}

TEST_CASE("found: fades that follow each other do not build up on a flattened joint") {
  const Track flatten{.times = {0, 1e-6F}, .values = {1, 1, 1, 0, 0, 30}};
  CHECK(reach_of_cape(*post_mesh(), cape(), flatten) < 100);
}

TEST_CASE("found: scales that multiply past float32 leave a cloth behind, with a warning") {
  ColliderDef giant = post("");
  giant.scale = 1e6F;
  ClothDef distant = cape();
  distant.translate[1] = 1e6F;
  Matrix far = identity_matrix;
  far[12] = far[5] = -1e6F;
  for (const std::vector<BodyDef>& defs :
       {std::vector<BodyDef>{cape(), giant}, std::vector<BodyDef>{distant, post("")}}) {
    World world(defs, {Backend::cpu, 1});
    const Body cloth = world.bodies()[0];
    world.step(frame_time);
    world.pose(world.bodies()[1], std::array{far, far});
    world.step(frame_time, 3);
    CHECK(all_finite(state_of(world, cloth)));
    CHECK(has(world.report(cloth).warnings.at(0), "pins stay where they are"));
  }
}

TEST_CASE("found: a mesh that a scale and a pose would take past float32 keeps its bind pose") {
  World world(std::vector<BodyDef>{ClothDef{.sheet_vertices = {4, 4}}}, {Backend::cpu, 1});
  Mesh mesh = *post_mesh();
  const Body giant =
      world.add(ColliderDef{.shape = Shape::mesh, .mesh = post_mesh(), .scale = 1e6F});
  Matrix far = identity_matrix;
  far[0] = 1e9F;
  world.pose(giant, std::array{far, far});
  world.settle(0.02, 0.001);
  CHECK(all_finite(state_of(world, world.bodies()[0])));
  CHECK(world.matrices(giant)[0][0] == 1e6F);

  mesh.positions[0] = 1e4F;
  CHECK(rejected_key([&] { world.set(giant, "mesh", std::make_shared<const Mesh>(mesh)); }) ==
        "scale");
}

#ifdef BILLOW_WEBGPU
// Most trials compile shaders, so this runs only with --no-skip.
TEST_CASE("calls on the GPU" * doctest::skip()) {
  run_trials(30, [](Random& random) {
    Caller(random, {.backend = Backend::gpu, .device = shared_gpu()}).run();
  });
}
#endif

}  // namespace
}  // namespace billow::test
