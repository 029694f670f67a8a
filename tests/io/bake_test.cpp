// The .glb is tested against other people's readers, in web/tests/bake.test.js.
#include "billow/io/bake.hpp"

#include <cstring>
#include <set>

#include "io/gltf.hpp"

namespace billow::test {
namespace {

using doctest::Contains;
using nlohmann::json;
using Open = decltype(&io::open_glb_sink);

constexpr const char* textured_obj = R"(mtllib a.mtl
v 0 0 0
v 9 9 9
v 1 0 0
v 1 0 1
v 0 0 1
vt 0 0
vt 1 0
vt 1 0.75
vt 0.5 0.25
usemtl front
f 1/1 4/3 3/2
usemtl back
f 1/4 5/1 4/3
)";
constexpr const char* hanging = "frames = 4\n[[cloth]]\nmesh = 'in/a.obj'\npins = [0]\n";

std::string image(const std::string& mark = "") {
  return "\x89PNG and enough to be an image" + mark;
}

struct Baked {
  std::vector<Floats> samples;  // the positions of all cloths
  std::string warnings;
};

// `last` runs just before the commit.
Baked bake(
    Open open, const fs::path& file, const std::string& text, io::BakeOptions options = {},
    const std::function<void()>& last = [] {}) {
  const io::Scene scene = io::parse_scene(text, "s.toml", fs::current_path());
  const std::unique_ptr<io::Sink> sink = open(file, scene, options);
  World world = io::make_world(scene, {.backend = Backend::cpu, .threads = 1});
  Baked baked;
  for (int frame = 0;; frame = sink->after(frame)) {
    sink->add(world, frame);
    Floats& sample = baked.samples.emplace_back();
    for (const Body body : world.bodies()) {
      if (std::holds_alternative<ColliderDef>(world.definition(body))) continue;
      std::ranges::copy(world.positions(body), std::back_inserter(sample));
    }
    if (frame == scene.frames) break;
    world.step(1 / scene.fps, sink->after(frame) - frame);
  }
  last();
  sink->commit();
  for (const std::string& warning : sink->warnings()) baked.warnings += warning + '\n';
  return baked;
}

doctest::String text_of(const fs::path& file) {
  return contents(file).c_str();
}

json json_of(const fs::path& glb) {
  const std::string bytes = contents(glb);
  std::uint32_t length = 0;
  std::memcpy(&length, &bytes[12], 4);
  return json::parse(bytes.substr(20, length));
}

// The numbers of a sample of the nth attribute with this declaration.
Floats usda_sample(const std::string& text, const std::string& attribute, int nth, int frame) {
  std::size_t at = 0;
  for (int i = 0; i <= nth; ++i) at = text.find(attribute + ".timeSamples", at + 1);
  at = text.find(':', text.find("\n      " + std::to_string(frame) + ':', at));
  std::string line = text.substr(at, text.find('\n', at) - at);
  std::ranges::replace_if(line, [](char c) { return std::strchr(":[](),", c) != nullptr; }, ' ');
  std::istringstream numbers(line);
  return {std::istream_iterator<float>(numbers), {}};
}

TEST_CASE("bake: a .pc2 holds every cloth and lattice, in order") {
  const Scratch scratch;
  scratch.write("in/a.obj", textured_obj);
  const std::string scene = std::string(hanging) + "[[lattice]]\ncols = 2\nrows = 3\n";
  const Baked baked = bake(io::open_pc2_sink, "out.pc2", scene, {.every = 2});
  std::string expected = std::string("POINTCACHE2\0", 12) + bytes_of(Corners{1, 11}) +
                         bytes_of(Floats{0, 2}) + bytes_of(Corners{3});
  for (const Floats& sample : baked.samples) expected += bytes_of(sample);
  CHECK(contents("out.pc2") == expected);
  CHECK(baked.warnings.empty());
  CHECK(bake(io::open_pc2_sink, "out.pc2", scene, {.every = 3}).warnings ==
        "a .pc2 spaces its samples evenly, so frame 4 will play as frame 6\n");
}

TEST_CASE("bake: an OBJ sequence keeps the vertices, faces, UVs and materials") {
  const Scratch scratch;
  scratch.write("in/a.obj", textured_obj);
  scratch.write("in/a.mtl",
                "newmtl back\r\nKd 0.5\r\nTr 0.25\r\nnewmtl front\r\nmap_Kd -o 0.5 0.25 t\\p.png");
  scratch.write("in/t/p.png", image());
  const Baked baked = bake(io::open_obj_sink, "my bake.obj", hanging, {.every = 3});
  CHECK(scratch.names() == Names{"in", "my bake-0000.obj", "my bake-0003.obj", "my bake-0004.obj",
                                 "my_bake_obj.mtl", "my_bake_obj_0.png"});
  Mesh expected = *io::MeshFile("in/a.obj").mesh();
  expected.positions = baked.samples[1];
  CHECK(same(*io::MeshFile("my bake-0003.obj").mesh(), expected));
  CHECK(text_of("my bake-0003.obj") == Contains("mtllib my_bake_obj.mtl\n"));
  CHECK(text_of("my_bake_obj.mtl") ==
        Contains("map_Kd -s 1 1 1 -o 0.5 0.25 0 my_bake_obj_0.png\n"));
  CHECK(text_of("my_bake_obj.mtl") == Contains("newmtl back\nKd 0.5 0.5 0.5\n"));
  CHECK(text_of("my_bake_obj.mtl") == Contains("d 0.75\n"));
  CHECK(contents("my_bake_obj_0.png") == image());
}

TEST_CASE("bake: a glTF's UVs are turned over for OBJ and USD, and its texture comes along") {
  const Scratch scratch;
  Gltf gltf({0, 0, 0, 1, 0, 0, 0, 0, 1});
  gltf.primitive()["attributes"]["TEXCOORD_0"] = gltf.add(Floats{0, 0, 1, 0, 0, 0.25}, "VEC2");
  gltf.primitive()["material"] = 0;
  gltf.json.update(json::parse(R"({"images": [{"uri": "p%201.png"}], "textures": [{"source": 0}],
    "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}]})"));
  scratch.write("a.glb", gltf.glb());
  scratch.write("p 1.png", image());
  const std::string scene = "frames = 0\n[[cloth]]\nmesh = 'a.glb'\n";
  bake(io::open_obj_sink, "f%d.obj", scene);
  CHECK(io::MeshFile("f0.obj").mesh()->uvs == Floats{0, 1, 1, 1, 0, 0.75});
  bake(io::open_usda_sink, "out.usda", scene);
  CHECK(text_of("out.usda") == Contains("primvars:st = [(0, 1), (1, 1), (0, 0.75)]"));
  CHECK(text_of("out.usda") == Contains("@./out_usda_0.png@"));
  CHECK((contents("out_usda_0.png") == image() && contents("f_obj_0.png") == image()));
}

TEST_CASE("bake: a .usda holds each sample of cloth and characters, to the last bit") {
  const Scratch scratch;
  scratch.write("in/a.obj", textured_obj);
  const std::string scene = std::string(hanging) + R"(translate = [5, 0, 0]
[[collider]]
mesh = 'figure'
clip = 'Run'
solid = false
[[collider]]
mesh = 'in/a.obj'
velocity = [0, -15, 0]
)";
  const Baked baked = bake(io::open_usda_sink, "out.usda", scene, {.every = 2});
  const std::string text = contents("out.usda");
  for (int i = 0; i < 3; ++i) CHECK(usda_sample(text, "points", 0, 2 * i) == baked.samples[i]);
  World world = io::make_world(io::parse_scene(scene, "s.toml", "."), {.backend = Backend::cpu});
  world.step(1.0 / 60, 4);
  const Body figure = world.bodies()[1];
  const Mesh& mesh = *std::get<ColliderDef>(world.definition(figure)).mesh;
  CHECK(usda_sample(text, "points", 1, 4) == skinned_positions(mesh, world.matrices(figure)));
  CHECK(usda_sample(text, "xformOp:transform", 0, 4).at(13) == doctest::Approx(-1));
  CHECK(text_of("out.usda") ==
        Contains("int[] indices = [1]\n      rel material:binding = </Bake/Materials/back>"));
  bake(io::open_usda_sink, "out.usda", scene, {.colliders = false});
  CHECK(contents("out.usda").find("def Mesh") == contents("out.usda").rfind("def Mesh"));
}

TEST_CASE("bake: a fine mesh is written in its cloth's place, and bodies share a material") {
  const Scratch scratch;
  scratch.write("in/a.obj", replaced(textured_obj, "9 9 9", "0.5 0 0.5"));
  scratch.write("in/a.mtl", "newmtl front\nKd 1 0 0\nnewmtl back\nKd 0 0 1\n");
  scratch.write("coarse.obj", "v 0 0 0\nv 0 0 1\nv 1 0 1\nv 1 0 0\nf 1 2 3 4\n");
  bake(io::open_glb_sink, "out.glb",
       "frames = 1\n[[collider]]\nmesh = 'in/a.obj'\ntranslate = [0, -5, 0]\n"
       "[[cloth]]\nmesh = 'coarse.obj'\ndetail = 'in/a.obj'\n");
  const json glb = json_of("out.glb");
  const int positions = glb["meshes"][0]["primitives"][0]["targets"][0]["POSITION"];
  // The file's five vertices, and a copy of the one with two UVs.
  CHECK(glb["accessors"][positions]["count"] == 6);
  CHECK(glb["materials"].size() == 2);
  CHECK(glb["meshes"][1]["primitives"][1]["material"] == 1);
}

TEST_CASE("bake: a glTF's vertex colours are kept unless they are weights") {
  const Scratch scratch;
  Gltf gltf({0, 0, 0, 1, 0, 0, 0, 0, 1});
  const Floats colours{1, 0.25, 0, 1, 0, 0.5, 0, 0.5, 0, 0.75, 0, 0};
  gltf.primitive()["attributes"]["COLOR_0"] = gltf.add(colours, "VEC4");
  scratch.write("a.glb", gltf.glb());
  const std::string scene = "frames = 0\n[[cloth]]\nmesh = 'a.glb'\n";
  bake(io::open_glb_sink, "out.glb", scene);
  CHECK(channel(io::MeshFile("out.glb"), "green") == Floats{0.25, 0.5, 0.75});
  CHECK(channel(io::MeshFile("out.glb"), "alpha") == Floats{1, 0.5, 0});
  bake(io::open_glb_sink, "out.glb", scene + "pins = { weights = 'red' }");
  CHECK(!json_of("out.glb")["meshes"][0]["primitives"][0]["attributes"].contains("COLOR_0"));
}

TEST_CASE("bake: a character's normals follow its morph targets' default weights") {
  const Scratch scratch;
  Gltf gltf({0, 0, 0, 1, 0, 0, 0, 0, 1});
  gltf.primitive()["attributes"]["NORMAL"] = gltf.add(Floats{0, 1, 0, 0, 1, 0, 0, 1, 0}, "VEC3");
  gltf.primitive()["targets"][0]["NORMAL"] = gltf.add(Floats{2, -2, 0, 0, 0, 0, 0, 0, 0}, "VEC3");
  gltf.json["meshes"][0]["weights"] = {0.5};
  scratch.write("a.glb", gltf.glb());
  bake(io::open_glb_sink, "out.glb",
       "frames = 0\n[[lattice]]\ncols = 2\nrows = 2\n[[collider]]\nmesh = 'a.glb'");
  CHECK(contents("out.glb").find(bytes_of(Floats{1, 0, 0, 0, 1, 0, 0, 1, 0})) != std::string::npos);
}

TEST_CASE("bake: the back of a two-sided sheet has its own normals") {
  const Scratch scratch;
  scratch.write("in/a.obj", "v 0 0 0\nv 0 0 1\nv 1 0 0\nf 1 2 3\nf 1 3 2\n");
  bake(io::open_glb_sink, "out.glb", hanging);
  const json glb = json_of("out.glb");
  const int normals = glb["meshes"][0]["primitives"][0]["attributes"]["NORMAL"];
  CHECK(glb["accessors"][normals]["count"] == 6);
  CHECK(glb["materials"][0]["doubleSided"] == false);
}

TEST_CASE("bake: accents as one character or as two give the same file") {
  const Scratch scratch;
  const Names forms{"\u00E9", "e\u0301"};
  std::set<std::string> bakes;
  // The model's text, its buffer's name and the scene each take either form.
  for (int choice = 0; choice < 8; ++choice) {
    const std::string& model = forms[choice & 1];
    const std::string& typed = forms[choice >> 1 & 1];
    Gltf gltf({0, 0, 0, 1, 0, 0, 0, 0, 1});
    gltf.json["nodes"][0]["name"] = gltf.json["materials"][0]["name"] = model;
    gltf.primitive()["material"] = 0;
    gltf.add(Floats{0, 0.5, 1}, "SCALAR");
    gltf.json["animations"][0] = json::parse(R"({"samplers": [{"input": 1, "output": 0}],
        "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]})");
    gltf.json["animations"][0]["name"] = model;
    fs::remove_all("in");
    scratch.write("in/a.gltf", gltf.text(model + ".bin"));
    scratch.write("in/" + forms[choice >> 2] + ".bin", gltf.data);
    bake(io::open_glb_sink, "out.glb",
         "frames = 0\n[[lattice]]\ncols = 2\nrows = 2\n[[collider]]\nmesh = 'in/a.gltf'\npart = '" +
             typed + "'\nclip = '" + typed + "'");
    bakes.insert(contents("out.glb"));
  }
  CHECK(bakes.size() == 1);
}

TEST_CASE("bake: names stay text") {
  const Scratch scratch;
  scratch.write("in/a.obj", "o 1\"\\) @x@ #\xE9\nusemtl \"}\\u@<\xE9\n" +
                                replaced(textured_obj, "usemtl front\n", ""));
  const std::string scene = std::string(hanging) + R"([[collider]]
mesh = 'in/a.obj'
name = "1\"\\\n) def \u00e9"
translate = [5, 0, 0]
[[collider]]
mesh = 'in/a.obj'
name = "Materials"
translate = [9, 0, 0]
)";
  bake(io::open_glb_sink, "out.glb", scene);
  CHECK(json_of("out.glb")["meshes"][1]["name"] == "1\"\\ ) def é");
  CHECK(json_of("out.glb")["materials"][0]["name"] == "\"}\\u@<é");
  bake(io::open_usda_sink, "out.usda", scene);
  CHECK(text_of("out.usda") == Contains(R"(def Mesh "_1_____def___" ()"
                                        "\n    "
                                        R"(displayName = "1\"\\ ) def é")"));
  CHECK(text_of("out.usda") == Contains(R"(def Mesh "Materials_1")"));
  bake(io::open_obj_sink, "-x\n#.obj", scene);
  CHECK(text_of("-x\n#-0000.obj") == Contains("\nmtllib _x_obj.mtl\n"));
  CHECK(text_of("_x_obj.mtl") == Contains("\nnewmtl ___u__é\n"));
}

TEST_CASE("bake: only images in the model's folder are copied, and a missing one is no error") {
  const Scratch scratch;
  scratch.write("in/a.obj", textured_obj);
  CHECK(bake(io::open_glb_sink, "out.glb", hanging).warnings ==
        "a.obj: its materials, \"a.mtl\", are not in the model's folder\n");
  CHECK(json_of("out.glb")["materials"][1]["name"] == "back");

  scratch.write("private.png", image("private"));
  scratch.write("in/notes.png", "private, and not an image at all");
  fs::create_symlink("../private.png", "in/link.png");
  fs::create_directory_symlink("..", "in/up");
  for (const std::string& name : Names{"../private.png", fs::absolute("private.png"), "link.png",
                                       "up/private.png", "notes.png", "gone.png"}) {
    CAPTURE(name);
    scratch.write("in/a.mtl", "newmtl front\nKd 1 0 0\nmap_Kd " + name);
    Gltf gltf({0, 0, 0, 1, 0, 0, 0, 0, 1});
    gltf.primitive()["attributes"]["TEXCOORD_0"] = gltf.add(Floats(6), "VEC2");
    gltf.primitive()["material"] = 0;
    gltf.json["materials"][0]["normalTexture"]["index"] = gltf.json["textures"][0]["source"] = 0;
    gltf.json["images"][0]["uri"] = name;
    scratch.write("in/a.glb", gltf.glb());
    for (const std::string& scene : Names{hanging, replaced(hanging, ".obj", ".glb")}) {
      CHECK(doctest::String(bake(io::open_glb_sink, "out.glb", scene).warnings.c_str()) ==
            Contains("is left out"));
      CHECK(contents("out.glb").find("private") == std::string::npos);
      CHECK(!json_of("out.glb").contains("textures"));
    }
  }
}

TEST_CASE("bake: an OBJ's materials come only from its own folder") {
  const Scratch scratch;
  scratch.write("private.mtl", "newmtl front\nKd 1 0 0");
  fs::create_directory("in");
  fs::create_symlink("../private.mtl", "in/link.mtl");
  const std::string outside = fs::absolute("private.mtl");
  for (const std::string& name :
       Names{"../private.mtl", "..\\private.mtl", "link.mtl", outside, "file://" + outside}) {
    CAPTURE(name);
    scratch.write("in/a.obj", replaced(textured_obj, "a.mtl", name));
    CHECK(doctest::String(bake(io::open_glb_sink, "out.glb", hanging).warnings.c_str()) ==
          Contains("are not in the model's folder"));
  }
}

TEST_CASE("bake: a material that is not valid glTF is replaced") {
  const Scratch scratch;
  for (const char* materials : {"[]", "7", "[3]", R"([{"alphaMode": 1}])", R"([{"extensions": 1}])",
                                R"([{"pbrMetallicRoughness": {"baseColorFactor": [1]}}])"}) {
    CAPTURE(materials);
    Gltf gltf({0, 0, 0, 1, 0, 0, 0, 0, 1});
    gltf.primitive()["material"] = 0;
    gltf.json["materials"] = json::parse(materials);
    scratch.write("a.glb", gltf.glb());
    CHECK(bake(io::open_glb_sink, "out.glb", "frames = 0\n[[cloth]]\nmesh = 'a.glb'\n").warnings ==
          "a.glb: material 0 is left out: it is not valid glTF\n");
    CHECK(json_of("out.glb")["materials"][0]["name"] == "cotton");
  }
}

TEST_CASE("bake: a sequence replaces an earlier one whole, or not at all") {
  const Scratch scratch;
  scratch.write("in/a.obj", textured_obj);
  scratch.write("f9.obj", "not a bake");
  bake(io::open_obj_sink, "f%d.obj", hanging);
  const std::string earlier = contents("f0.obj");
  const std::string shorter = replaced(hanging, "4", "2") + "scale = 2\n";

  // A folder takes the last file's place while the bake runs.
  const auto obstruct = [] { fs::remove("f2.obj") && fs::create_directory("f2.obj"); };
  CHECK(refusal([&] { bake(io::open_obj_sink, "f%d.obj", shorter, {}, obstruct); }) ==
        "cannot write f2.obj: it is not a regular file");
  CHECK(scratch.names() ==
        Names{"f0.obj", "f1.obj", "f2.obj", "f3.obj", "f4.obj", "f9.obj", "f_obj.mtl", "in"});
  CHECK(contents("f0.obj") == earlier);

  fs::remove("f2.obj");
  bake(io::open_obj_sink, "f%d.obj", shorter);
  CHECK(scratch.names() == Names{"f0.obj", "f1.obj", "f2.obj", "f9.obj", "f_obj.mtl", "in"});
  CHECK(contents("f0.obj") != earlier);
  CHECK(refusal([&] { bake(io::open_obj_sink, "f%d.obj", replaced(hanging, "in/a", "f1")); }) ==
        Contains("f1.obj: the scene reads this file"));
}

TEST_CASE("bake: what a format cannot hold is refused before anything is simulated") {
  const Scratch scratch;
  const auto opening = [](Open open, const std::string& text) {
    return refusal([&] { open("out", io::parse_scene(text, "s.toml", "."), {}); });
  };
  for (const Open open :
       {io::open_glb_sink, io::open_usda_sink, io::open_pc2_sink, io::open_obj_sink}) {
    CHECK(opening(open, "[[cloth]]\n[[particles]]") ==
          Contains("s.toml:2: [[particles]] have no faces"));
    CHECK(opening(open, "[[lattice]]\nrows = 1") == Contains("one row or column"));
    CHECK(opening(open, "[[lattice]]\nrows = 60000\ncols = 9000") == Contains("at most 20000000"));
  }
  CHECK(opening(io::open_glb_sink, "frames = 200\n[[lattice]]\nrows = 1000\ncols = 1000") ==
        Contains("it needs at least 4.8 GB, and a .glb holds 4 GB"));
  CHECK(opening(io::open_glb_sink, "frames = 1e7\n[[lattice]]\nrows = 2\ncols = 2") ==
        Contains("JSON"));
  CHECK(opening(io::open_obj_sink, "frames = 1e6\n[[cloth]]") == Contains("at most 100000 files"));
  CHECK(scratch.names().empty());
}

}  // namespace
}  // namespace billow::test
