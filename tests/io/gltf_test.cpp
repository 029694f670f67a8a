#include "io/gltf.hpp"

namespace billow::test {
namespace {

using doctest::Contains;
using nlohmann::json;
using Bytes = std::vector<std::uint8_t>;
using Shorts = std::vector<std::uint16_t>;

Floats triangle() {
  return {0, 0, 0, 1, 0, 0, 0, 1, 0};
}

Floats square() {
  return {0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0};
}

Mesh mesh_in(const Gltf& gltf, const std::string& part = {}) {
  return *load("a.glb", gltf.glb(), part).mesh();
}

TEST_CASE("a glTF reads the same as GLB, embedded, or with a file beside it") {
  const Scratch scratch;
  Gltf gltf(triangle());
  gltf.json["images"] = json::parse(R"([{"uri": "gone.png"}])");
  gltf.json["buffers"][1] = {{"uri", "gone.bin"}, {"byteLength", 9}};
  scratch.write("my data/é 100%.bin", gltf.data);
  const std::string embedded = "AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA";
  for (const std::string& bytes :
       {gltf.glb(), gltf.text("data:application/gltf-buffer;base64," + embedded),
        gltf.text("my%20data/%C3%A9 100%25.bin"), gltf.text(".\\my data\\é 100%.bin"),
        "\uFEFF" + replaced(gltf.text("my data/é 100%.bin"), ",", ",\r\n\t")}) {
    CHECK(same(*load("É 1.GLTF", bytes).mesh(), {triangle(), {0, 1, 2}}));
  }
  const io::MeshFile linked("É 1.GLTF");
  REQUIRE(linked.files().size() == 2);
  CHECK(fs::equivalent(linked.files()[1], "my data/é 100%.bin"));
}

TEST_CASE("a glTF names only files in its own folder") {
  const Scratch scratch;
  const Gltf gltf(triangle());
  scratch.write("a.bin", gltf.data);
  fs::create_directories("in/folder");
  const std::string outside = fs::absolute("a.bin").string();
  fs::create_symlink(outside, "in/link.bin");
  for (const std::string& uri :
       Names{"../a.bin", "link.bin", "folder/../../a.bin", "%2E%2E%2Fa.bin", "..\\a.bin",
             "..%5Ca.bin/../../a.bin", "x%00", "other:a.bin", outside, "file://" + outside}) {
    CHECK(loading("in/a.gltf", gltf.text(uri)) == Contains("not a file in the model's folder"));
  }
  CHECK(loading("in/a.gltf", gltf.text("folder")) == Contains("in/folder"));
  CHECK(loading("in/a.gltf", gltf.text("gone.bin")) == Contains("cannot read in/gone.bin"));
}

TEST_CASE("a glTF keeps its accessors' vertices in order, whatever its indices and mode") {
  const Scratch scratch;
  Gltf gltf(square());
  gltf.primitive()["mode"] = 5;
  CHECK(mesh_in(gltf).triangles == Corners{0, 1, 2, 1, 3, 2});
  gltf.primitive()["mode"] = 6;
  gltf.primitive()["indices"] = gltf.add(Shorts{0, 1, 3, 2}, "SCALAR");
  CHECK(mesh_in(gltf).triangles == Corners{1, 3, 0, 3, 2, 0});
  gltf.primitive()["mode"] = 4;
  gltf.primitive()["indices"] = gltf.add(Bytes{3, 1, 0}, "SCALAR");
  CHECK(same(mesh_in(gltf), {square(), {3, 1, 0}}));

  // Primitives that share their vertices list them once; lines have none.
  json& primitives = gltf.json["meshes"][0]["primitives"];
  primitives[1] = primitives[0];
  primitives[1]["indices"] = gltf.add(Corners{0, 2, 3}, "SCALAR");
  primitives[2] = {{"attributes", {{"POSITION", gltf.add(triangle(), "VEC3")}}}, {"mode", 3}};
  CHECK(same(mesh_in(gltf), {square(), {3, 1, 0, 0, 2, 3}}));
  primitives[2]["mode"] = 4;
  CHECK(mesh_in(gltf).triangles == Corners{3, 1, 0, 0, 2, 3, 4, 5, 6});
}

TEST_CASE("sparse, quantized, interleaved and morphed positions") {
  const Scratch scratch;
  Gltf gltf(triangle());
  const std::size_t packed =
      gltf.add(std::vector<std::int16_t>{0, 0, 0, 7, 32767, 0, 0, 7, 0, -32768, 0, 7}, "VEC4");
  gltf.json["accessors"][packed]["type"] = "VEC3";
  gltf.json["bufferViews"][packed]["byteStride"] = 8;
  gltf.json["extensionsRequired"] = {"KHR_mesh_quantization", "KHR_texture_basisu"};
  gltf.primitive()["attributes"]["POSITION"] = packed;
  CHECK(mesh_in(gltf).positions == Floats{0, 0, 0, 32767, 0, 0, 0, -32768, 0});
  gltf.json["accessors"][packed]["normalized"] = true;
  CHECK(mesh_in(gltf).positions == Floats{0, 0, 0, 1, 0, 0, 0, -1, 0});

  const json sparse = {
      {"count", 1},
      {"indices", {{"bufferView", gltf.add(Bytes{2}, "SCALAR")}, {"componentType", 5121}}},
      {"values", {{"bufferView", gltf.add(Floats{4, 6, 8}, "VEC3")}}}};
  gltf.json["accessors"][0]["sparse"] = sparse;
  gltf.primitive()["attributes"]["POSITION"] = 0;
  CHECK(mesh_in(gltf).positions == Floats{0, 0, 0, 1, 0, 0, 4, 6, 8});

  gltf.json["accessors"][0].erase("bufferView");
  gltf.primitive() = {{"attributes", {{"POSITION", packed}}}, {"targets", {{{"POSITION", 0}}}}};
  gltf.json["meshes"][0]["weights"] = {0.5};
  CHECK(mesh_in(gltf).positions == Floats{0, 0, 0, 1, 0, 0, 2, 2, 4});
}

TEST_CASE("nodes place their meshes, name parts and groups, and may mirror") {
  const Scratch scratch;
  Gltf gltf(triangle());
  gltf.primitive()["attributes"]["TEXCOORD_0"] = gltf.add(Floats{1, 2, 3, 4, 5, 6}, "VEC2");
  gltf.json["nodes"] = json::parse(R"([
    {"name": "Rig", "children": [2], "translation": [0, 0, 5], "rotation": [0, 0, 0.707, 0.707]},
    {"name": "Plain", "mesh": 0, "matrix": [2,0,0,0, 0,2,0,0, 0,0,2,0, 1,0,0,1]},
    {"name": "Cape", "mesh": 0, "scale": [-3, 1, 1]},
    {"name": "Elsewhere", "mesh": 0}])");
  gltf.json["scenes"] = json::parse(R"([{"nodes": [3]}, {"nodes": [0, 1]}])");
  gltf.json["scene"] = 1;
  const io::MeshFile file = load("a.glb", gltf.glb());
  check_near(file.mesh()->positions, {1, 0, 0, 3, 0, 0, 1, 2, 0, 0, 0, 5, 0, -3, 5, -1, 0, 5});
  CHECK(file.mesh()->triangles == Corners{0, 1, 2, 3, 5, 4});
  // With as many corners as vertices, these are the corners'.
  CHECK(file.mesh()->uvs == Floats{1, 2, 3, 4, 5, 6, 1, 2, 5, 6, 3, 4});
  CHECK(file.group("Rig") == Indices{3, 4, 5});
  for (const char* part : {"Rig", "Cape"}) {
    check_near(mesh_in(gltf, part).positions, {0, 0, 5, 0, -3, 5, -1, 0, 5});
  }
  CHECK(loading("a.glb", gltf.glb(), "cape") ==
        R"(a.glb: it has no part "cape"; it has "Cape", "Plain", "Rig")");
}

TEST_CASE("a skinned mesh is in its bind pose, where its skeleton stands") {
  const Scratch scratch;
  Gltf gltf(triangle());
  gltf.primitive()["attributes"]["JOINTS_0"] = gltf.add(Bytes(12), "VEC4");
  gltf.primitive()["attributes"]["WEIGHTS_0"] = gltf.add(Floats(12, 0.25), "VEC4");
  const Floats inverse_binds{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -2, 0, 1,
                             1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -1, 0, 1};
  gltf.json["skins"][0] = {{"joints", {3, 2}},
                           {"inverseBindMatrices", gltf.add(inverse_binds, "MAT4")}};
  gltf.json["nodes"] = json::parse(R"([
    {"children": [1, 2], "translation": [10, 0, 0], "scale": [2, 2, 2]},
    {"mesh": 0, "skin": 0, "translation": [99, 0, 0]},
    {"children": [3], "translation": [0, 1, 0]},
    {"translation": [0, 1, 0], "rotation": [1, 0, 0, 0]}])");
  check_near(mesh_in(gltf).positions, {10, 0, 0, 12, 0, 0, 10, 2, 0});
}

TEST_CASE("colours and custom attributes are channels") {
  const Scratch scratch;
  Gltf gltf(triangle());
  json& attributes = gltf.primitive()["attributes"];
  attributes["COLOR_0"] = gltf.add(Bytes{255, 0, 0, 0, 51, 0, 0, 255, 0, 0, 0, 0}, "VEC4");
  gltf.json["accessors"][1]["normalized"] = true;
  attributes["COLOR_1"] = gltf.add(triangle(), "VEC3");
  attributes["_PIN"] = gltf.add(Floats{0.5, 0, 2}, "SCALAR");
  const io::MeshFile file = load("a.glb", gltf.glb());
  CHECK(channel(file, "red") == Floats{1, 0.2F, 0});
  CHECK(channel(file, "alpha") == Floats{0, 1, 0});
  CHECK(channel(file, "COLOR_1.green") == Floats{0, 0, 1});
  CHECK(channel(file, "_PIN") == Floats{0.5, 0, 2});

  gltf.json["meshes"][0]["primitives"][1] = {{"attributes", {{"POSITION", 0}, {"COLOR_0", 0}}}};
  CHECK(channel(load("a.glb", gltf.glb()), "alpha") == Floats{0, 1, 0, 1, 1, 1});
}

TEST_CASE("a glTF's split seams earn no warning, but other repairs and an OBJ's seams do") {
  const Scratch scratch;
  const auto warnings = [](const io::MeshFile& file) {
    World world({.backend = Backend::cpu, .threads = 1});
    const ClothReport report = io::report_cloth(world, world.add(ClothDef{.mesh = file.mesh()}));
    CHECK(report.repairs.welded_vertices >= 2);
    return report.warnings.size();
  };
  Floats split{0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0};
  CHECK(warnings(load("a.glb", Gltf(split).glb())) == 0);
  split.insert(split.end(), {0, 0, 0, 1, 0, 0, 0, 1, 0});
  CHECK(warnings(load("a.glb", Gltf(split).glb())) == 1);
  CHECK(warnings(load(
            "a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3\nf 4 5 6\n")) ==
        1);
}

TEST_CASE("a bad glTF is refused with the cause") {
  const Scratch scratch;
  Gltf good(square());
  good.primitive()["indices"] = good.add(Bytes{3, 1, 0}, "SCALAR");
  const auto with = [&](const std::map<std::string, std::string>& changes) {
    Gltf gltf = good;
    for (const auto& [at, value] : changes) gltf.json[json::json_pointer(at)] = json::parse(value);
    return loading("a.glb", gltf.glb());
  };
  CHECK(with({{"/accessors/0/count", "3"}}) ==
        "a.glb: index 3 in accessors[1] is out of range: its primitive has 3 vertices");
  CHECK(with({{"/accessors/0/count", "19000000"}}) == Contains("too short for the 19000000 rows"));
  CHECK(with({{"/accessors/0/count", "19000000"}, {"/accessors/0/bufferView", "null"}}) ==
        Contains("claims 19000000 rows, but holds 0"));
  CHECK(with({{"/accessors/0/count", "1e19"}}) == Contains("accessors[0].count is out of range"));
  CHECK(with({{"/bufferViews/0/byteLength", "1e12"}}) == Contains("runs past its buffer's end"));
  CHECK(with({{"/buffers/0/byteLength", "1e12"}}) == Contains("buffers[0] is cut off"));
  CHECK(with({{"/accessors/1/count", "2"}}) == Contains("has 2 corners"));
  CHECK(with({{"/accessors/0/type", R"("VEC2")"}}) == Contains("4 rows of 3 numbers"));
  CHECK(with({{"/nodes/0/mesh", "1"}}) == "a.glb: nodes[0].mesh is out of range: 1");
  CHECK(with({{"/nodes/0/children", "[0]"}}) == Contains("form a loop"));
  CHECK(with({{"/nodes/0/scale", "[1e300, 1, 1]"}}) == Contains("infinite or beyond"));
  CHECK(with({{"/nodes", "7"}}) == Contains("nodes must be a list"));
  CHECK(with({{"/meshes/0/primitives/0/mode", "1"}}) == "a.glb: it has no triangles");
  CHECK(with({{"/asset/version", R"("1.0")"}}) == Contains("not 2.0"));
  CHECK(with({{"/extensionsRequired", R"(["X_new"])"}}) == Contains(R"(extension "X_new")"));
  CHECK(with({{"/meshes/0/primitives/0/extensions/KHR_draco_mesh_compression", "{}"},
              {"/accessors/0/bufferView", "null"}}) == Contains("compressed with Draco"));
  CHECK(with({{"/bufferViews/0/extensions/EXT_meshopt_compression", "{}"},
              {"/bufferViews/0/buffer", "1"},
              {"/buffers/1/byteLength", "48"}}) == Contains("compressed with meshopt"));
  CHECK(loading("a.glb", Gltf({0, 0, 0, 1, NAN, 0, 0, 1, 0}).glb()) ==
        "a.glb: vertex 1 has a coordinate that is NaN");

  const std::string whole = good.glb();
  for (std::size_t size = 0; size < whole.size(); size += 7) {
    CHECK(loading("a.glb", whole.substr(0, size)) == Contains("cut off"));
  }
  CHECK(loading("a.gltf", good.text("a.bin").substr(0, 99)) == Contains("cut off"));
  scratch.write("a.bin", good.data.substr(0, 20));
  CHECK(loading("a.gltf", good.text("a.bin")) == Contains("a.bin is cut off: it has 20 of 52"));
  check_damage("a.glb", whole);
}

TEST_CASE("a mesh that many nodes place is counted before it is read") {
  const Scratch scratch;
  Gltf gltf(Floats(3 * 30'000));
  gltf.json.erase("scenes");
  for (int i = 0; i < 1000; ++i) gltf.json["nodes"].push_back({{"mesh", 0}});
  CHECK(loading("a.glb", gltf.glb()) == Contains("repeats its data too often"));
  gltf.data.resize(4'000'000);
  CHECK(loading("a.glb", gltf.glb()) == Contains("at most 20000000 vertices"));
}

TEST_CASE("primitives with the same attributes may be morphed differently") {
  const Scratch scratch;
  Gltf gltf(triangle());
  json& mesh = gltf.json["meshes"][0];
  mesh["weights"] = {1};
  mesh["primitives"][1] = mesh["primitives"][0];
  mesh["primitives"][0]["targets"][0]["POSITION"] = gltf.add(Floats(9, 0), "VEC3");
  mesh["primitives"][1]["targets"][0]["POSITION"] = gltf.add(Floats(9, 2), "VEC3");
  CHECK(same(mesh_in(gltf),
             {{0, 0, 0, 1, 0, 0, 0, 1, 0, 2, 2, 2, 3, 2, 2, 2, 3, 2}, {0, 1, 2, 3, 4, 5}}));
}

TEST_CASE("a glTF's versions and repeated keys count as its specification says") {
  const Scratch scratch;
  Gltf gltf(triangle());
  scratch.write("a.bin", gltf.data);
  const std::string twice = replaced(gltf.text("a.bin"), R"("mesh":0)", R"("mesh":7,"mesh":0)");
  CHECK(load("a.gltf", "\xEF\xBB\xBF" + twice).mesh()->positions == triangle());
  CHECK(loading("a.gltf", std::string("\xFF\xFE{\0}\0", 6)) == Contains("it is UTF-16"));
  gltf.json["asset"] = {{"version", "2.1"}, {"minVersion", "2.0"}};
  CHECK(mesh_in(gltf).positions == triangle());
  gltf.json["asset"]["minVersion"] = "2.1";
  CHECK(loading("a.glb", gltf.glb()) == Contains("a reader of glTF \"2.1\""));
  gltf.json["asset"] = {{"version", "20.0"}};
  CHECK(loading("a.glb", gltf.glb()) == Contains("not 2.0"));
}

}  // namespace
}  // namespace billow::test
