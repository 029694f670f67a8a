#include "billow/character.hpp"
#include "io/gltf.hpp"

namespace billow::test {
namespace {

using doctest::Contains;
using nlohmann::json;
using Bytes = std::vector<std::uint8_t>;

Floats tall_triangle() {
  return {0, 0, 0, 1, 0, 0, 0, 2, 0};
}

// The inverse bind matrices of joints that stand at these heights.
Floats standing_at(const Floats& heights) {
  Floats matrices;
  for (const float y : heights) {
    matrices.insert(matrices.end(), {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -y, 0, 1});
  }
  return matrices;
}

// The triangle's top follows the elbow, at a height of 1, as does a triangle in the hand.
Gltf arm() {
  Gltf gltf(tall_triangle());
  gltf.json["meshes"][1] = gltf.json["meshes"][0];
  json& attributes = gltf.primitive()["attributes"];
  attributes["JOINTS_0"] = gltf.add(Bytes{0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0}, "VEC4");
  attributes["WEIGHTS_0"] = gltf.add(Floats{1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0}, "VEC4");
  gltf.json["skins"][0] = {{"joints", {1, 2}},
                           {"inverseBindMatrices", gltf.add(standing_at({0, 1}), "MAT4")}};
  gltf.json["nodes"] = json::parse(R"([
    {"name": "Arm", "mesh": 0, "skin": 0},
    {"children": [2]},
    {"name": "Elbow", "translation": [0, 1, 0], "children": [3]},
    {"name": "Tool", "translation": [0, 1, 0], "mesh": 1}])");
  gltf.json["scenes"][0]["nodes"] = {0, 1};
  return gltf;
}

// Adds a clip with one curve.
void animate(Gltf& gltf, int node, const char* path, const char* interpolation, const Floats& times,
             std::size_t values) {
  const json sampler{
      {"input", gltf.add(times, "SCALAR")}, {"output", values}, {"interpolation", interpolation}};
  const json channel{{"sampler", 0}, {"target", {{"node", node}, {"path", path}}}};
  gltf.json["animations"].push_back({{"samplers", {sampler}}, {"channels", {channel}}});
}

Floats posed(const Mesh& mesh, int clip = -1, double time = 0) {
  validate(mesh);
  const Clip* const playing = clip < 0 ? nullptr : &mesh.rig->clips.at(clip);
  return skinned_positions(mesh, skin_matrices(*mesh.rig, playing, time));
}

TEST_CASE("rig: a file in which no mesh moves has none") {
  const Scratch scratch;
  Gltf gltf(tall_triangle());
  gltf.json["nodes"][1] = {{"name", "Camera"}};
  animate(gltf, 1, "translation", "LINEAR", {0}, gltf.add(Floats{1, 2, 3}, "VEC3"));
  animate(gltf, 0, "weights", "LINEAR", {0}, gltf.add(Floats{1}, "SCALAR"));
  const Mesh mesh = *load("a.glb", gltf.glb()).mesh();
  CHECK((!mesh.rig && mesh.joints.empty() && mesh.weights.empty()));
}

TEST_CASE("rig: clips move a skin and what its joints carry, with each interpolation") {
  const Scratch scratch;
  Gltf gltf = arm();
  const std::size_t turns = gltf.add(std::vector<std::int8_t>{0, 0, 0, 127, 0, 0, 127, 0}, "VEC4");
  gltf.json["accessors"][turns]["normalized"] = true;
  animate(gltf, 2, "rotation", "LINEAR", {0, 2}, turns);
  animate(gltf, 1, "scale", "STEP", {0, 1, 1}, gltf.add(Floats{2, 2, 2, 9, 9, 9, 3, 3, 3}, "VEC3"));
  // Over 2 s, from 0 with a slope of 4 to 1 with none: half-way it is at 1/2 + 2 * 4/8.
  const Floats spline{0, 0, 0, 0, 0, 0, 0, 0, 4, 0, 0, 0, 0, 0, 1, 0, 0, 0};
  animate(gltf, 1, "translation", "CUBICSPLINE", {0, 2}, gltf.add(spline, "VEC3"));
  gltf.json["animations"][1]["name"] = gltf.json["animations"][2]["name"] = "animation_0";

  const Mesh mesh = *load("a.glb", gltf.glb()).mesh();
  check_near(mesh.positions, {0, 0, 0, 1, 0, 0, 0, 2, 0, 0, 2, 0, 1, 2, 0, 0, 4, 0});
  check_near(posed(mesh), mesh.positions);
  check_near(posed(mesh, 0, 1), {0, 0, 0, 1, 0, 0, -1, 1, 0, -1, 1, 0, -1, 2, 0, -3, 1, 0});
  CHECK(posed(mesh, 1, 0.9)[3] == doctest::Approx(2));
  CHECK(posed(mesh, 1, 1.1)[3] == doctest::Approx(3));
  CHECK(posed(mesh, 2, 1)[2] == doctest::Approx(1.5));

  Names names;
  for (const Joint& joint : mesh.rig->joints) names.push_back(joint.name);
  for (const Clip& clip : mesh.rig->clips) names.push_back(clip.name);
  CHECK(names ==
        Names{"Arm", "node_1", "Elbow", "Tool", "animation_0_1", "animation_0", "animation_0_2"});
}

TEST_CASE("rig: KHR_animation_pointer moves a node as a plain channel does") {
  const Scratch scratch;
  Gltf gltf = arm();
  animate(gltf, 2, "scale", "STEP", {0}, gltf.add(Floats{2, 2, 2}, "VEC3"));
  const Floats plain = posed(*load("a.glb", gltf.glb()).mesh(), 0);
  json& target = gltf.json["animations"][0]["channels"][0]["target"] = {{"path", "pointer"}};
  json& pointer = target["extensions"]["KHR_animation_pointer"]["pointer"] = "/nodes/2/scale";
  CHECK(posed(*load("a.glb", gltf.glb()).mesh(), 0) == plain);
  pointer = "/materials/0/emissiveFactor";
  CHECK(posed(*load("a.glb", gltf.glb()).mesh(), 0) != plain);
  pointer = "/nodes/4/scale";
  CHECK(loading("a.glb", gltf.glb()) == Contains("pointer is out of range"));
}

TEST_CASE("rig: a file that is saved in another pose is dressed in its bind pose") {
  const Scratch scratch;
  Gltf gltf = arm();
  gltf.json["nodes"][1]["matrix"] = {0, 0, 2, 0, 0, 2, 0, 0, 2, 0, 0, 0, 5, 0, 0, 1};
  gltf.json["nodes"][2]["rotation"] = {0, 0, 1, 0};
  const Mesh mesh = *load("a.glb", gltf.glb()).mesh();
  check_near(mesh.positions, {5, 0, 0, 5, 0, 2, 5, 4, 0, 5, 4, 0, 5, 4, 2, 5, 8, 0});
  check_near(posed(mesh), {5, 0, 0, 5, 0, 2, 5, 0, 0, 5, 0, 0, 5, 0, -2, 5, -4, 0});
}

TEST_CASE("rig: two skins may bind one joint differently, and a hidden node keeps its shape") {
  const Scratch scratch;
  Gltf gltf = arm();
  gltf.json["skins"][1] = {{"joints", {1, 2}},
                           {"inverseBindMatrices", gltf.add(standing_at({0, 0.5}), "MAT4")}};
  gltf.json["nodes"][4] = {{"name", "Sleeve"}, {"mesh", 0}, {"skin", 1}};
  gltf.json["nodes"][3]["scale"] = {0, 0, 0};
  gltf.json["scenes"][0]["nodes"].push_back(4);
  animate(gltf, 3, "scale", "STEP", {0}, gltf.add(Floats{2, 2, 2}, "VEC3"));
  const io::MeshFile file = load("a.glb", gltf.glb());
  check_near(posed(*file.select("Arm").mesh()), tall_triangle());
  check_near(posed(*file.select("Sleeve").mesh()), {0, 0, 0, 1, 0, 0, 0, 2.5, 0});
  check_near(posed(*file.select("Tool").mesh()), {0, 2, 0, 0, 2, 0, 0, 2, 0});
  check_near(posed(*file.select("Tool").mesh(), 0), {0, 2, 0, 2, 2, 0, 0, 6, 0});
}

TEST_CASE("rig: a vertex keeps its four strongest joints") {
  const Scratch scratch;
  Gltf gltf(tall_triangle());
  json& attributes = gltf.primitive()["attributes"];
  attributes["JOINTS_0"] = gltf.add(Bytes{0, 1, 2, 3, 4, 0, 0, 0, 2, 99, 0, 0}, "VEC4");
  attributes["JOINTS_1"] = gltf.add(Bytes{4, 5, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0}, "VEC4");
  attributes["WEIGHTS_0"] = gltf.add(Floats{1, 4, 0.5, 2, 0, 0, 0, 0, 7, 0, 0, 0}, "VEC4");
  attributes["WEIGHTS_1"] = gltf.add(Floats{8, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0}, "VEC4");
  gltf.json["nodes"][0]["skin"] = 0;
  for (int i = 1; i <= 6; ++i) {
    gltf.json["nodes"][i] = json::object();
    gltf.json["skins"][0]["joints"].push_back(i);
  }
  const Mesh mesh = *load("a.glb", gltf.glb()).mesh();
  CHECK(mesh.joints == std::vector<std::uint16_t>{5, 2, 4, 6, 5, 0, 0, 0, 3, 0, 0, 0});
  CHECK(mesh.weights == Floats{0.5, 0.25, 0.125, 0.125, 1, 0, 0, 0, 1, 0, 0, 0});
}

TEST_CASE("rig: parts of a file share it, and the file is not read again") {
  const Scratch scratch;
  const io::MeshFile file = load("a.glb", arm().glb());
  const io::MeshFile read_alone("a.glb", "Tool");
  fs::remove("a.glb");
  const io::MeshFile tool = file.select("Tool");
  const io::MeshFile rest = file.select("", Names{"Elbow"});
  CHECK((tool.mesh()->rig == file.mesh()->rig && rest.mesh()->rig == file.mesh()->rig));
  CHECK(same(*tool.mesh(), *read_alone.mesh()));
  CHECK(tool.mesh()->joints == read_alone.mesh()->joints);
  CHECK(rest.mesh()->positions == tall_triangle());
  CHECK(rest.group("Arm") == Indices{0, 1, 2});
  CHECK(refusal([&] { static_cast<void>(file.select("", Names{"tool"})); }) ==
        R"(a.glb: it has no part "tool"; it has "Arm", "Elbow", "Tool")");
  CHECK(refusal([&] { static_cast<void>(file.select("Tool", Names{"Elbow"})); }) ==
        Contains("no triangles remain"));
}

TEST_CASE("rig: a bad or huge one is refused with the cause") {
  const Scratch scratch;
  Gltf good = arm();
  animate(good, 1, "scale", "LINEAR", {0, 1}, good.add(Floats{1, 1, 1, 2, 2, 2}, "VEC3"));
  const auto with = [&](const std::string& at, const json& value) {
    Gltf gltf = good;
    gltf.json[json::json_pointer(at)] = value;
    return loading("a.glb", gltf.glb());
  };
  const std::string sampler = "/animations/0/samplers/0/";
  CHECK(with(sampler + "input", good.add(Floats{1, 0}, "SCALAR")) == Contains("do not ascend"));
  CHECK(with(sampler + "input", good.add(Floats{0, NAN}, "SCALAR")) == Contains("NaN"));
  CHECK(with(sampler + "interpolation", "CUBICSPLINE") == Contains("must have 6 rows of 3"));
  CHECK(with(sampler + "interpolation", "BEZIER") == Contains("interpolation is unknown"));
  CHECK(with("/animations/0/channels/0/sampler", 1) == Contains("sampler is out of range"));
  CHECK(with("/accessors/5/count", 1e8) == Contains("too short for the 100000000 rows"));
  CHECK(with("/accessors/4", {{"componentType", 5126}, {"type", "VEC3"}, {"count", 1e12}}) ==
        Contains("animations hold more than"));
  CHECK(with("/accessors/3/count", 1e9) == Contains("more than 1000000 bind matrices"));
  CHECK(with("/skins/0/joints", {1}) == Contains("vertex 2 has a joint that is out of range"));
  CHECK(with("/skins/0/joints", {1, 2, 3}) == Contains("must have 3 rows of 16"));
  CHECK(with("/skins/0/inverseBindMatrices", good.add(Floats(32), "MAT4")) ==
        Contains("cannot be inverted"));
  CHECK(with("/meshes/0/primitives/0/attributes/WEIGHTS_0", good.add(Floats(12, NAN), "VEC4")) ==
        Contains("weight that is not finite"));
  check_damage("a.glb", good.glb());
  good.json["nodes"].insert(good.json["nodes"].end(), max_joints, json::object());
  CHECK(loading("a.glb", good.glb()) == Contains("more than 65536 nodes"));
}

}  // namespace
}  // namespace billow::test
