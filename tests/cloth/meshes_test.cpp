// Repairs, normals and strains, and how cloths share patches, threads and groups.
#include <doctest/doctest.h>

#include <numbers>
#include <ranges>

#include "support/backends.hpp"
#include "support/checks.hpp"
#include "support/sheets.hpp"

namespace billow::test {
namespace {

constexpr std::size_t sheet_vertices = 49;

Mesh clean_sheet() {
  return *mesh_of(ClothDef{.sheet_vertices = {7, 7}});
}

// By its first edge, after a third of a second.
std::vector<float> hang(const WorldOptions& options, const Mesh& mesh, Repairs* repairs = nullptr) {
  World world(options);
  const Body body =
      world.add(ClothDef{.mesh = std::make_shared<Mesh>(mesh), .pins = rows_of({7, 7}, 0, 1)});
  world.step(frame_time, 20);
  if (repairs != nullptr) *repairs = world.report(body).repairs;
  std::vector<float> table(10 * mesh.positions.size() / 3);
  world.read(body, {0, table.size() / 10, 0, 10}, table);
  return table;
}

std::vector<float> columns_of(const std::vector<float>& table, std::size_t first_row, int first,
                              int count) {
  std::vector<float> result;
  for (std::size_t row = first_row; row < first_row + sheet_vertices; ++row) {
    result.insert(result.end(), &table[10 * row + first], &table[10 * row + first] + count);
  }
  return result;
}

TEST_CASE("a two-sided sheet hangs as the single one, and each side keeps its normals") {
  Mesh doubled = clean_sheet();
  const Mesh back = clean_sheet();
  doubled.positions.insert(doubled.positions.end(), back.positions.begin(), back.positions.end());
  doubled.uvs.insert(doubled.uvs.end(), back.uvs.begin(), back.uvs.end());
  for (const std::uint32_t index : std::views::reverse(back.triangles)) {
    doubled.triangles.push_back(index + sheet_vertices);
  }
  for (const TestBackend& backend : backends()) {
    Repairs repairs;
    const std::vector<float> both = hang(backend.options, doubled, &repairs);
    CHECK(columns_of(both, 0, 0, 10) == hang(backend.options, clean_sheet()));
    CHECK(columns_of(both, sheet_vertices, 0, 6) == columns_of(both, 0, 0, 6));
    std::vector<float> reversed = columns_of(both, sheet_vertices, 6, 3);
    for (float& number : reversed) number = -number;
    CHECK(reversed == columns_of(both, 0, 6, 3));
    CHECK(repairs.duplicate_faces == 72);
    CHECK(repairs.welded_vertices == sheet_vertices);
  }
}

TEST_CASE("split seams, reversed and empty faces and stray vertices change nothing else") {
  Mesh dirty = clean_sheet();
  const auto add_vertex = [&](Float3 p, Float2 uv) {
    dirty.positions.insert(dirty.positions.end(), p.begin(), p.end());
    dirty.uvs.insert(dirty.uvs.end(), uv.begin(), uv.end());
    return static_cast<std::uint32_t>(dirty.positions.size() / 3 - 1);
  };
  for (std::size_t corner = 60; corner < 90; ++corner) {
    const std::size_t v = dirty.triangles[corner];
    dirty.triangles[corner] =
        add_vertex({dirty.positions[3 * v] + 1e-6F, -1e-6F, dirty.positions[3 * v + 2]},
                   {dirty.uvs[2 * v], dirty.uvs[2 * v + 1]});
  }
  for (const int face : {0, 40, 41})
    std::swap(dirty.triangles[3 * face], dirty.triangles[3 * face + 1]);
  const std::uint32_t towed = add_vertex({0.45F, 0, 0.5F}, {});
  const std::uint32_t stray = add_vertex({9, 9, 9}, {});
  dirty.triangles.insert(dirty.triangles.end(), {5, 5, 6, 47, towed, 48});

  for (const TestBackend& backend : backends()) {
    Repairs repairs;
    const std::vector<float> table = hang(backend.options, dirty, &repairs);
    CHECK(largest_difference(columns_of(table, 0, 0, 3),
                             columns_of(hang(backend.options, clean_sheet()), 0, 0, 3)) < 1e-3);
    CHECK(std::abs(table[10 * towed + 1] - table[10 * 47 + 1]) < 0.13);
    CHECK(table[10 * stray + 1] == doctest::Approx(9));
    CHECK(repairs.welded_vertices == 30);
    CHECK(repairs.reversed_faces == 3);
    CHECK(repairs.empty_faces == 2);
    CHECK(repairs.unused_vertices == 1);
  }
}

TEST_CASE("without UVs the warp runs level, whichever axis was up in the file") {
  const auto hanging_length = [](Float3 modelled, Float3 rotate) {
    Mesh mesh = clean_sheet();
    mesh.positions = start_positions({.sheet_vertices = {7, 7}, .rotate = modelled});
    mesh.uvs.clear();
    World world({.backend = Backend::cpu});
    const Body body = world.add(ClothDef{.mesh = std::make_shared<Mesh>(mesh),
                                         .rotate = rotate,
                                         .pins = rows_of({7, 7}, 0, 1),
                                         .fabric = FabricPreset::jersey,
                                         .damping = 20.0F});
    world.step(frame_time, 60);
    return 0.5 - world.positions(body)[3 * 45 + 1];
  };
  // 1 m, and ρ g / 2 K with the weft's 17 N/m.
  CHECK(hanging_length({90, 0, 0}, {}) == doctest::Approx(1.054).epsilon(0.002));
  CHECK(hanging_length({180, 0, 0}, {-90, 0, 0}) == doctest::Approx(1.054).epsilon(0.002));
}

TEST_CASE("a fan, a book and a Möbius band stay finite") {
  Mesh fan{.positions = {0, 0, 0}};
  Mesh book{.positions = {0, 0, 0, 0, 1, 0}};
  Mesh band;
  constexpr std::uint32_t count = 80;
  for (std::uint32_t i = 0; i < count; ++i) {
    const float angle = 2 * std::numbers::pi_v<float> * static_cast<float>(i) / count;
    for (Mesh* mesh : {&fan, &book})
      mesh->positions.insert(mesh->positions.end(), {std::cos(angle), 0, std::sin(angle)});
    fan.triangles.insert(fan.triangles.end(), {0, 1 + i, 1 + (i + 1) % count});
    book.triangles.insert(book.triangles.end(), {0, 1, 2 + i});
    for (const float side : {-0.1F, 0.1F}) {
      const float radius = 1 + side * std::cos(angle / 2);
      band.positions.insert(
          band.positions.end(),
          {radius * std::cos(angle), side * std::sin(angle / 2), radius * std::sin(angle)});
    }
    const std::uint32_t a = i + 1 < count ? 2 * i + 2 : 1;
    band.triangles.insert(band.triangles.end(), {2 * i, 2 * i + 1, a, a, 2 * i + 1, a ^ 1});
  }
  for (const TestBackend& backend : backends()) {
    for (const Mesh& mesh : {fan, book, band}) {
      World world(backend.options);
      const Body body = world.add(ClothDef{.mesh = std::make_shared<Mesh>(mesh), .pins = {1}});
      world.step(frame_time, 10);
      CHECK(largest_difference(world.positions(body), mesh.positions) < 0.2);
      CHECK(world.report(body).repairs.branching_edges ==
            (mesh.triangles == book.triangles ? 1 : 0));
    }
  }
}

TEST_CASE("bad meshes are refused by name") {
  const float nan = std::numeric_limits<float>::quiet_NaN();
  World world({.backend = Backend::cpu});
  for (const Mesh& mesh : {Mesh{}, Mesh{{0, 0, 0, 1, 0, 0, 0, 1, 0}, {0, 1, 3}},
                           Mesh{{0, 0, 0, 1, 0, 0, 0, nan, 0}, {0, 1, 2}},
                           Mesh{{0, 0, 0, 1, 0, 0, 2, 0, 0}, {0, 1, 2}},
                           Mesh{{0, 0, 0, 1, 0, 0, 0, 1, 0}, {0, 1, 2}, {0, 0}}}) {
    CHECK(rejected_key([&] { world.add(ClothDef{.mesh = std::make_shared<Mesh>(mesh)}); }) ==
          "mesh");
  }
  CHECK(rejected_key([&] { world.add(ClothDef{.density = 0.0F}); }) == "density");
  CHECK(rejected_key([&] { world.add(ClothDef{.pins = {1024}}); }) == "pins");
  CHECK(world.bodies().empty());
}

TEST_CASE("normals and strains are those of the written shape") {
  for (const TestBackend& backend : backends()) {
    World world(backend.options);
    const Body body = world.add(ClothDef{.sheet_vertices = {7, 7}});
    std::vector<float> state = state_of(world, body);
    for (std::size_t i = 0; i < state.size(); i += 6) state[i + 1] = 0.75F * state[i];
    world.write(body, 0, state);
    std::vector<float> surface(4 * sheet_vertices);
    world.read(body, {0, sheet_vertices, 6, 4}, surface);
    std::vector<float> expected;
    for (std::size_t v = 0; v < sheet_vertices; ++v)
      expected.insert(expected.end(), {-0.6F, 0.8F, 0, 0.25F});
    CHECK(largest_difference(surface, expected) < 1e-5);
  }
}

std::vector<float> run_scene(std::vector<BodyDef> scene, const WorldOptions& options, int frames) {
  World world(scene, options);
  world.step(frame_time, frames);
  return world.positions(world.bodies()[0]);
}

TEST_CASE("patches of any size, on any number of threads, give the whole cloth's result") {
  for (const Meshing meshing : {Meshing::regular, Meshing::irregular}) {
    std::vector<BodyDef> scene = drape_scene(meshing, 71);
    auto& def = std::get<ClothDef>(scene[0]);
    def.translate = {0, 0.26F, 0};
    def.pins = {0, 70};
    def.air = 1;
    def.wind = {1, 0, 2};
    def.substeps = 13;
    const std::vector<float> alone = run_scene(scene, {.backend = Backend::cpu, .threads = 1}, 5);
    CHECK(run_scene(scene, {.backend = Backend::cpu, .threads = 3}, 5) == alone);
    for (const TestBackend& backend : backends()) {
      const std::vector<float> result = run_scene(scene, backend.options, 5);
      CHECK(largest_difference(result, alone) < 2e-4);
      CHECK(run_scene(scene, backend.options, 5) == result);
    }
  }
}

TEST_CASE("cloths that step together give the bits that each gives alone") {
  for (const TestBackend& backend : backends()) {
    // One patch on the GPU, and several.
    for (const int side : {9, 34}) {
      INFO(backend.name, ", ", side);
      std::vector<BodyDef> defs;
      for (const int substeps : {5, 11, 3, 8}) {
        defs.emplace_back(ClothDef{.sheet_vertices = {side, side},
                                   .pins = {0, side - 1},
                                   .self_collision = false,
                                   .fabric = static_cast<FabricPreset>(substeps % 7),
                                   .wind = {0, 0, 0.5F * substeps},
                                   .substeps = substeps});
      }
      World world({defs.data(), 3}, backend.options);
      world.step(frame_time);
      world.remove(world.bodies()[1]);
      world.add(defs[3]);
      world.add(defs[1]);
      world.reset();
      world.step(frame_time, 4);
      for (const Body body : world.bodies()) {
        CHECK(world.positions(body) == run_scene({world.definition(body)}, backend.options, 4));
      }
      const auto first = world.device_parts(world.bodies()[0]);
      if (!first.empty()) CHECK(first[0].head == world.device_parts(world.bodies()[2])[0].head);
    }
  }
}

TEST_CASE("the report says what is delivered, and names a likely scale") {
  World world({.backend = Backend::cpu});
  const ClothReport jersey = world.report(world.add(ClothDef{.fabric = FabricPreset::jersey}));
  CHECK(jersey.stretch == fabric_of({.fabric = FabricPreset::jersey}).stretch);
  CHECK(jersey.warnings.empty());
  const ClothReport hurried =
      world.report(world.add(ClothDef{.self_collision = false, .bend = 1.0F, .substeps = 2}));
  CHECK(hurried.substeps == 2);
  CHECK(hurried.stretch.warp < 5);
  CHECK(hurried.bend < 1e-4);
  const Body giant =
      world.add(ClothDef{.mesh = std::make_shared<Mesh>(clean_sheet()), .scale = 50});
  CHECK(world.report(giant).warnings.at(0).find("scale = 0.5") != std::string::npos);
}

}  // namespace
}  // namespace billow::test
