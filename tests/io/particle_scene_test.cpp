// Scenes of 3D particles, emitters and forces, and the files that record them.
#include <cmath>
#include <cstring>

#include "billow/io/sink.hpp"
#include "io/scenes.hpp"

namespace billow::test {
namespace {

using doctest::Approx;
using doctest::Contains;

std::string spatial() {
  return "[[particles]]\ndimensions = 3\n";
}

doctest::String starting(const std::string& text, const Names& overrides = {}) {
  return refusal([&] { io::make_world(parse(text, overrides), {.backend = Backend::cpu}); });
}

template <class Def>
const Def& def_of(const io::Scene& scene, std::size_t body) {
  return std::get<Def>(scene.bodies.at(body).def);
}

void record(const io::Scene& scene, io::Sink& sink, bool commit = true) {
  World world = io::make_world(scene, {.backend = Backend::cpu});
  sink.add(world, 0);
  for (int frame = 0; frame < scene.frames; frame = sink.after(frame)) {
    world.step(1 / scene.fps, sink.after(frame) - frame);
    sink.add(world, sink.after(frame));
  }
  if (commit) sink.commit();
}

struct PlyPoint {
  Float3 position;
  Float3 velocity;
  std::array<std::uint8_t, 4> colour;
  float size;
  std::uint32_t id;
};

std::vector<PlyPoint> read_points(const fs::path& file) {
  const std::string bytes = contents(file);
  const std::size_t start = bytes.find("end_header\n") + 11;
  std::vector<PlyPoint> points(std::stoul(bytes.substr(bytes.find("element vertex ") + 15)));
  REQUIRE(bytes.size() - start == points.size() * sizeof(PlyPoint));
  if (!points.empty()) std::memcpy(points.data(), &bytes[start], bytes.size() - start);
  return points;
}

// Three that die at 0.25 s, and two that are half way through their life at the end.
std::string two_bursts() {
  return "frames = 30\n" + spatial() + R"(capacity = 8
color = [1, 0, 0]
end_color = [0, 0, 1]
end_opacity = 0.2
size = 0.1
end_size = 0.3
[[emitter]]
rate = 0
burst = 3
lifetime = 0.25
[[emitter]]
rate = 0
burst = 2
direction = [1, 0, 0]
speed = 4
lifetime = 1
)";
}

TEST_CASE("3D particles take the scene's gravity and wind, wherever dimensions stands") {
  const Scratch scratch;
  scratch.write("drops.npy", npy_bytes({2, 6}, std::vector<float>(12, 1)));
  const io::Scene scene = parse(
      "gravity = [0, -1, 0]\nwind = [2, 0, 0]\n"
      "[[particles]]\nstart = 'drops.npy'\ndrag = 1\nsize = 0.5\ndimensions = 3\n"
      "[[particles]]\n");
  const auto& drops = def_of<ParticlesDef>(scene, 0);
  CHECK(drops.gravity == Coordinates(0, -1, 0));
  CHECK(drops.wind == Float3{2, 0, 0});
  CHECK(drops.size == 0.5F);
  CHECK(element_count(drops) == 2);
  CHECK(def_of<ParticlesDef>(scene, 1) == ParticlesDef{});
  CHECK(scene.warnings.empty());
  CHECK(dimensions(parse("[[particles]]", {"particles.dimensions=3"}).bodies[0].def) == 3);
}

TEST_CASE("an emitter's keys name its shape, and a pool gets room for what it emits") {
  const Scratch scratch;
  scratch.write("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
  const io::Scene scene =
      parse(spatial() + "[[emitter]]\nradius = 1\n[[emitter]]\nsize = [1, 0, 1]\n" +
                "[[emitter]]\nmesh = 'a.obj'\n[[force]]\ntype = 'vortex'\n",
            {"emitter.rate=100", "emitter.1.lifetime=[1,3]", "force.pull=2"});
  CHECK(def_of<EmitterDef>(scene, 1).shape == EmitterShape::sphere);
  CHECK(def_of<EmitterDef>(scene, 2).shape == EmitterShape::box);
  CHECK(def_of<EmitterDef>(scene, 2).lifetime == Interval(1, 3));
  CHECK(def_of<EmitterDef>(scene, 3).shape == EmitterShape::mesh);
  CHECK(def_of<ForceDef>(scene, 4).pull == 2);
  CHECK(io::input_files(scene).size() == 1);
  CHECK(io::element_count(scene) >= 700);
  CHECK(io::element_count(scene) < 1000);

  io::save_scene(scene, "saved.toml");
  const io::Scene again = io::load_scene("saved.toml");
  CHECK(io::format_scene(again, ".") == contents("saved.toml"));
  for (const std::size_t body : {0, 1, 2, 4})
    CHECK(again.bodies[body].def == scene.bodies[body].def);
  CHECK(def_of<EmitterDef>(again, 3).mesh->triangles.size() == 3);
}

TEST_CASE("mistakes in particles, emitters and forces name the key and the line") {
  const std::string emitter = spatial() + "[[emitter]]\n";
  CHECK(starting(emitter + "rate = -1") == Contains("s.toml:4: rate must be"));
  CHECK(starting(emitter + "lifetime = [-1, 2]") == Contains("s.toml:4: lifetime must"));
  CHECK(starting(emitter + "speed = [3, 2]") == Contains("s.toml:4: speed must"));
  CHECK(starting(emitter + "particles = 'rain'") == Contains("s.toml:4: particles"));
  CHECK(starting("[[force]]") == Contains("s.toml:1: the force has no [[particles]]"));
  CHECK(starting(emitter + "mesh = 'no.obj'") == Contains("s.toml:4: mesh:"));
  CHECK(starting(emitter + "rate = 1e9\nlifetime = 9") == Contains("s.toml:1: capacity"));
  CHECK(starting(emitter, {"emitter.cone=200"}) == Contains("emitter.cone=200: cone must be"));
  CHECK(starting(spatial() + "gravity = [0, 1]") == Contains("s.toml:3: gravity must"));
  CHECK(starting(spatial() + "[[force]]\nstrenght = 1") == Contains("the nearest is \"strength\""));
}

TEST_CASE("keys that do nothing are warned of") {
  CHECK(parse("wind = [1, 0, 0]\n" + spatial() + "count = 5\n[[force]]\nlift = 1").warnings ==
        Names{"s.toml:4: count has no effect, because there is no box; capacity is the room for "
              "emitted particles",
              "s.toml:1: wind has no effect, because the particles' drag is 0",
              "s.toml:6: lift has no effect, because type is \"attractor\""});
  CHECK(parse("wind = [1, 0, 0]\n" + spatial() + "[[cloth]]").warnings.empty());
}

TEST_CASE("a .npy file has NaN in the rows of a pool that hold no live particle") {
  const Scratch scratch;
  const io::Scene scene = parse(two_bursts());
  record(scene, *io::open_npy_sink("out.npy", scene, {scene.frames, 10}));
  const std::string bytes = contents("out.npy");
  std::array<std::array<Float3, 8>, 4> samples{};
  REQUIRE(bytes.starts_with(io::npy_header(Shape{4, 8, 3})));
  std::memcpy(samples.data(), &bytes[bytes.size() - sizeof(samples)], sizeof(samples));
  const auto live = [&](int sample) {
    return std::ranges::count_if(samples[sample], [](Float3 p) { return !std::isnan(p[0]); });
  };
  CHECK(live(1) == 5);
  CHECK(live(3) == 2);
}

TEST_CASE("a .ply file has the live particles, with their colour and size") {
  const Scratch scratch;
  const io::Scene scene = parse(two_bursts());
  record(scene, *io::open_ply_sink("out.ply", scene));
  const std::vector<PlyPoint> points = read_points("out.ply");
  REQUIRE(points.size() == 2);
  CHECK(points[0].id != points[1].id);
  for (const PlyPoint& point : points) {
    CHECK(point.position[0] == Approx(2).epsilon(1e-3));
    CHECK(point.position[1] == Approx(-9.81 / 8).epsilon(0.03));
    CHECK(point.velocity[1] == Approx(-9.81 / 2).epsilon(1e-3));
    CHECK(point.size == Approx(0.2).epsilon(1e-3));
    CHECK(std::abs(point.colour[0] - 127.5) < 1);
    CHECK(point.colour[1] == 0);
    CHECK(std::abs(point.colour[2] - 127.5) < 1);
    CHECK(point.colour[3] == 153);
  }
  CHECK(refusal([] { io::open_ply_sink("a.ply", parse("[[cloth]]")); }) ==
        Contains("no [[particles]]"));
}

TEST_CASE("a .ply sequence appears whole or not at all, and replaces a longer one") {
  const Scratch scratch;
  const io::Scene scene = parse(two_bursts());
  record(scene, *io::open_ply_sink("f%02d.ply", scene, 10), false);
  CHECK(scratch.names().empty());
  record(scene, *io::open_ply_sink("f%02d.ply", scene, 10));
  CHECK(scratch.names() == Names{"f00.ply", "f10.ply", "f20.ply", "f30.ply"});
  CHECK(read_points("f10.ply").size() == 5);
  record(scene, *io::open_ply_sink("f%02d.ply", scene, 20));
  CHECK(scratch.names() == Names{"f00.ply", "f20.ply", "f30.ply"});
}

}  // namespace
}  // namespace billow::test
