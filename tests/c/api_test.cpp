// The C API against the C++ one, and against closed forms.
#include <algorithm>
#include <cstring>
#include <thread>

#include "billow/billow.hpp"
#include "calls.hpp"

namespace billow::test {
namespace {

// As CWorld::add_sheet() makes it.
ClothDef sheet() {
  return {.sheet_vertices = {4, 4}, .pins = {0, 3}, .self_collision = false};
}

TEST_CASE("C gives the bits of C++, through edits, grabs and resets") {
  World world({.backend = Backend::cpu, .threads = 1});
  const Body cloth = world.add(sheet());
  const CWorld c_world;
  const billow_body c_cloth = c_world.add_sheet();

  world.set(cloth, "fabric", "denim");
  OK(billow_set(c_world, c_cloth, "fabric", billow_text("denim")));
  world.grab(cloth, 15, {0.5F, 0.1F, 0.4F});
  OK(billow_grab(c_world, c_cloth, 15, 0.5F, 0.1F, 0.4F));
  world.step(frame, 5);
  OK(billow_step(c_world, frame, 5));
  world.release(cloth, 15);
  OK(billow_release(c_world, c_cloth, 15));
  world.settle(0.1);
  OK(billow_settle(c_world, 0.1, frame));
  CHECK(c_world.positions(c_cloth) == world.positions(cloth));
  std::vector<float> velocities(48);
  OK(billow_velocities(c_world, c_cloth, {velocities.data(), 16, 3}));
  CHECK(velocities == world.velocities(cloth));

  billow_cloth_report report{};
  OK(billow_report_cloth(c_world, c_cloth, frame, &report));
  CHECK(report.substeps == world.report(cloth).substeps);
  CHECK(report.bend == world.report(cloth).bend);
  billow_contact_report contacts{.crossings = 1};
  OK(billow_report_contacts(c_world, &contacts));
  CHECK(contacts.crossings == 0);

  OK(billow_reset_all(c_world));
  CHECK(c_world.positions(c_cloth) == start_positions(sheet()));
}

TEST_CASE("every parameter is listed, and takes back the value that it gives") {
  const CWorld world;
  for (const BodyDef& def : default_definitions()) {
    const std::string kind(kind_name(def));
    const billow_parameter* table = nullptr;
    std::size_t count = 0;
    OK(billow_parameters({kind.c_str()}, &table, &count));
    REQUIRE(count == parameters(def).size());
    const billow_body body = world.add(kind.c_str());
    for (std::size_t i = 0; i < count; ++i) {
      INFO(kind, ".", std::string(table[i].name));
      CHECK(parameters(def)[i].help == table[i].help);
      billow_value value{};
      OK(billow_get(world, body, table[i].name, &value));
      CHECK((value.type == table[i].type || (value.type == BILLOW_NONE && table[i].optional) ||
             (value.type == BILLOW_TEXT && std::strstr(table[i].choices, value.text)) ||
             parameters(def)[i].type == ParameterType::warp_weft));
      OK(billow_set(world, body, table[i].name, value));
    }
  }
}

TEST_CASE("dimensions apply first, wherever they are among the settings") {
  constexpr std::array gravity{0.0, -2.0, 0.0};
  constexpr std::array start{1.0, 2.0, 3.0, 0.0, 0.0, 0.0};
  const CWorld world;
  const billow_body dust =
      world.add("particles", {{"gravity", billow_list(gravity.data(), 3)},
                              {"start", billow_array({start.data(), 1, 6, BILLOW_FLOAT64})},
                              {"dimensions", billow_number(3)}});
  OK(billow_step(world, 0.01, 100));
  CHECK(world.positions(dust)[1] == doctest::Approx(1).epsilon(1e-4));
}

TEST_CASE("arrays of any stride, alignment and type hold the same numbers") {
  const CWorld world;
  const billow_body cloth = world.add_sheet();
  OK(billow_step(world, frame, 3));
  const std::vector<float> xyz = world.positions(cloth);

  constexpr std::size_t stride = 29;
  std::vector<char> bytes(1 + 16 * stride, 'x');
  OK(billow_positions(world, cloth, {&bytes[1], 16, 3, BILLOW_FLOAT64, stride}));
  for (std::size_t row = 0; row < 16; ++row) {
    std::array<double, 3> found{};
    std::memcpy(found.data(), &bytes[1 + row * stride], sizeof found);
    CHECK(std::ranges::equal(found, std::span(xyz).subspan(3 * row, 3)));
    CHECK(std::string(&bytes[1 + row * stride + sizeof found], 5) == "xxxxx");
  }

  const std::array<std::int32_t, 14> rows{1, 2, 3, 4, 5, 6, -1, 7, 8, 9, 10, 11, 12, -1};
  OK(billow_write(world, cloth, 5, {rows.data(), 2, 6, BILLOW_INT32, 28}));
  std::array<float, 4> middle{};
  OK(billow_request(world, cloth, 5, 2, {middle.data(), 2, 2}));
  OK(billow_finish(world));
  CHECK(middle == std::array<float, 4>{3, 4, 9, 10});
  OK(billow_read(world, cloth, 6, 4, {middle.data(), 1, 2}));
  CHECK(middle == std::array<float, 4>{11, 12, 9, 10});
}

TEST_CASE("a batch is grabbed, read and reset at once") {
  constexpr std::array vertices{4.0, 4.0};
  const std::array<billow_setting, 2> settings{{{"sheet_vertices", billow_list(vertices.data(), 2)},
                                                {"self_collision", billow_flag(false)}}};
  const std::vector<billow_definition> bodies(3, {"cloth", settings.data(), 2});
  billow_world made{};
  const billow_options options{.backend = BILLOW_CPU};
  OK(billow_world_create_with(&options, bodies.data(), 3, &made));
  const CWorld world(made);
  std::array<billow_body, 3> cloths{};
  for (std::size_t i = 0; i < 3; ++i) OK(billow_body_at(world, i, &cloths[i]));

  const std::int64_t corner = 0;
  const billow_input elements{&corner, 1, 1, BILLOW_INT64};
  const std::array targets{-0.5, 0.01, -0.5, -0.5, 0.02, -0.5, -0.5, 0.03, -0.5};
  OK(billow_grab_many(world, cloths.data(), 3, elements, {targets.data(), 3, 3, BILLOW_FLOAT64}));
  OK(billow_step(world, frame, 1));
  OK(billow_reset(world, &cloths[1], 1));
  std::array<double, 3> heights{};
  OK(billow_read_many(world, cloths.data(), 3, elements, 1,
                      {heights.data(), 3, 1, BILLOW_FLOAT64}));
  CHECK(heights[0] == doctest::Approx(0.01));
  CHECK(heights[1] == 0);
  CHECK(heights[2] == doctest::Approx(0.03));

  std::vector<float> all(std::size_t{3} * 48);
  OK(billow_read_many(world, cloths.data(), 3, {}, 0, {all.data(), 48, 3}));
  CHECK(std::vector(all.begin() + 96, all.end()) == world.positions(cloths[2]));
}

TEST_CASE("a rigged mesh plays its clip, takes a pose and carries cloth") {
  const std::array<float, 9> positions{0, -1, 0, 1, -1, 0, 0, -1, 1};
  const std::array<std::uint8_t, 3> triangle{0, 2, 1};
  const std::array<std::uint8_t, 12> joints{};
  const std::array<float, 12> weights{1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0};
  const billow_mesh_arrays arrays{.positions = {positions.data(), 3, 3},
                                  .triangles = {triangle.data(), 1, 3, BILLOW_UINT8},
                                  .joints = {joints.data(), 3, 4, BILLOW_UINT8},
                                  .weights = {weights.data(), 3, 4}};
  billow_joint root = billow_identity_joint();
  root.name = "root";
  const std::array<float, 2> times{0, 1};
  const std::array<float, 6> places{0, 0, 0, 0.6F, 0, 0};
  const billow_track slide{.times = {times.data(), 2, 1}, .values = {places.data(), 2, 3}};
  const billow_clip clip{"Slide", &slide, 1};
  const billow_rig rig{&root, 1, &clip, 1};
  billow_mesh mesh{};
  OK(billow_mesh_create(&arrays, &rig, &mesh));
  int joint = -1;
  OK(billow_mesh_joint(mesh, "root", &joint));
  CHECK(joint == 0);

  const CWorld world;
  const billow_body hero = world.add("collider", {{"shape", billow_text("mesh")},
                                                  {"mesh", billow_mesh_value(mesh)},
                                                  {"name", billow_text("hero")},
                                                  {"clip", billow_text("Slide")}});
  OK(billow_mesh_destroy(mesh));
  const billow_body cloth = world.add_sheet();
  OK(billow_set(world, cloth, "worn_by", billow_text("hero")));
  OK(billow_step(world, frame, 5));
  CHECK(world.positions(cloth)[0] == doctest::Approx(-0.5 + 0.05));

  Matrix raised = identity_matrix;
  raised[13] = 7;
  OK(billow_pose(world, hero, {raised.data(), 1, 16}));
  OK(billow_teleport(world, hero));
  OK(billow_step(world, frame, 1));
  CHECK(world.positions(cloth)[1] == doctest::Approx(7));
  billow_input matrices{};
  OK(billow_matrices(world, hero, &matrices));
  REQUIRE(matrices.rows == 1);
  CHECK(static_cast<const float*>(matrices.data)[13] == doctest::Approx(7));
}

TEST_CASE("a sheet and a built-in mesh lend their arrays") {
  const CWorld world;
  billow_mesh mesh{};
  billow_mesh_arrays arrays{};
  OK(billow_cloth_mesh(world, world.add_sheet(), &mesh));
  OK(billow_mesh_view(mesh, &arrays));
  CHECK(arrays.triangles.rows == 18);
  billow_mesh copy{};
  OK(billow_mesh_create(&arrays, nullptr, &copy));
  CHECK(world.positions(world.add("cloth", {{"mesh", billow_mesh_value(copy)}})) ==
        start_positions(sheet()));
  OK(billow_mesh_destroy(copy));
  OK(billow_mesh_destroy(mesh));

  OK(billow_mesh_builtin("figure", 0, &mesh));
  OK(billow_mesh_view(mesh, &arrays));
  CHECK(arrays.weights.rows == arrays.positions.rows);
  OK(billow_mesh_destroy(mesh));
}

TEST_CASE("a sheet that stands up is pinned by its top edge") {
  const CWorld world;
  const billow_body cloth = world.add_sheet();
  billow_input edge{};
  OK(billow_top_edge(world, cloth, &edge));
  CHECK(edge.rows == 0);
  constexpr std::array upright{90.0, 0.0, 0.0};
  OK(billow_set(world, cloth, "rotate", billow_list(upright.data(), 3)));
  OK(billow_top_edge(world, cloth, &edge));
  OK(billow_set(world, cloth, "pins", billow_array(edge)));
  billow_value pins{};
  OK(billow_get(world, cloth, "pins", &pins));
  const auto* first = static_cast<const double*>(pins.array.data);
  CHECK(std::vector(first, first + pins.array.rows) == std::vector{0.0, 1.0, 2.0, 3.0});
}

TEST_CASE("a burst falls on a floor, and each hit is reported") {
  const CWorld world;
  const billow_body drops = world.add("particles", {{"dimensions", billow_number(3)},
                                                    {"capacity", billow_number(16)},
                                                    {"on_hit", billow_text("die")},
                                                    {"max_hits", billow_number(16)}});
  const billow_body tap =
      world.add("emitter", {{"rate", billow_number(0)}, {"speed", billow_number(0)}});
  const billow_body floor = world.add("collider");
  const std::array<float, 3> place{2, 9.81F / 8, 0};
  OK(billow_burst(world, tap, 5, place.data()));
  OK(billow_step(world, frame, 40));

  const billow_hit* hits = nullptr;
  std::size_t count = 0;
  OK(billow_hits(world, drops, &hits, &count));
  REQUIRE(count == 5);
  CHECK(hits[4].position[0] == doctest::Approx(2));
  CHECK(hits[4].time == doctest::Approx(0.5).epsilon(0.01));
  CHECK(hits[4].body.id == floor.id);
  billow_census census{};
  OK(billow_count_particles(world, drops, &census));
  CHECK(census.born == 5);
  CHECK(census.alive == 0);
  billow_solid solid{};
  OK(billow_collider_solid(world, floor, &solid));
  CHECK(solid.axes[1][1] == 1);
}

TEST_CASE("a checkpoint goes on bit for bit, and a damaged one is refused") {
  const CWorld world;
  const billow_body cloth = world.add_sheet();
  OK(billow_step(world, frame, 3));
  void* bytes = nullptr;
  std::size_t size = 0;
  OK(billow_save(world, &bytes, &size));
  OK(billow_step(world, frame, 3));

  const CWorld other;
  OK(billow_restore(other, bytes, size));
  static_cast<char*>(bytes)[size / 2] ^= 1;
  check_bad(billow_restore(other, bytes, size), "damaged");
  check_bad(billow_restore(other, nullptr, size), "bytes must not be null");
  billow_free(bytes);
  billow_body twin{};
  OK(billow_body_at(other, 0, &twin));
  OK(billow_step(other, frame, 3));
  CHECK(other.positions(twin) == world.positions(cloth));
}

TEST_CASE("the host's tasks run the world, and cannot call back into it") {
  struct Host {
    billow_world world{};
    billow_status inner = BILLOW_OK;
  } host;
  const auto backwards = [](void* self, int count, billow_task task, void* context) {
    static_cast<Host*>(self)->inner = billow_finish(static_cast<Host*>(self)->world);
    while (count > 0) task(context, --count);
  };
  const CWorld own({.backend = BILLOW_CPU, .tasks = {backwards, &host, 3}});
  const CWorld plain;
  host.world = own;
  const std::vector<billow_setting> many{{"count", billow_number(200'000)}};
  const billow_body first = own.add("particles", many);
  const billow_body second = plain.add("particles", many);
  OK(billow_step(own, frame, 1));
  check_bad(host.inner, "middle of another call");
  OK(billow_step(plain, frame, 1));
  CHECK((own.positions(first) == plain.positions(second)));
}

TEST_CASE("threads have their own worlds and their own messages") {
  std::array<std::string, 2> keys{"left", "right"};
  std::array<std::string, 2> found;
  {
    std::vector<std::jthread> threads;
    for (const std::size_t i : {0, 1}) {
      threads.emplace_back([&, i] {
        for (int round = 0; round < 20; ++round) {
          const CWorld world;
          billow_set(world, world.add_sheet(), keys[i].c_str(), billow_none());
          OK(billow_step(world, frame, 1));
        }
        found[i] = billow_error_key();
      });
    }
  }
  CHECK(found == keys);
}

TEST_CASE("a device is shared, and lends its buffers") {
  billow_device device{};
#ifdef BILLOW_WEBGPU
  OK(billow_device_open(&device));
  const CWorld world({.backend = BILLOW_GPU, .device = device});
  OK(billow_device_destroy(device));
  const billow_body dust = world.add("particles", {{"count", billow_number(100)}});
  const std::vector<float> start = world.positions(dust);
  OK(billow_step(world, frame, 1));
  CHECK(world.positions(dust) != start);
  billow_world_info info{};
  OK(billow_describe_world(world, &info));
  CHECK(info.backend == BILLOW_GPU);
  CHECK(info.device != nullptr);
  const billow_part* parts = nullptr;
  std::size_t count = 0;
  OK(billow_device_parts(world, dust, &parts, &count));
  REQUIRE(count == 1);
  CHECK(parts[0].count == 100);
  CHECK(parts[0].head != nullptr);
  CHECK(parts[0].surface == nullptr);
  check_bad(billow_device_adopt(nullptr, info.device, &device), "adapter must not be null");
#else
  check_refusal(billow_device_open(&device), BILLOW_NO_DEVICE, "adapter");
#endif
}

}  // namespace
}  // namespace billow::test
