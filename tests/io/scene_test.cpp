#include "billow/io/scene.hpp"

#include <random>

#include "io/scenes.hpp"

namespace billow::test {
namespace {

using doctest::Contains;

std::string repeated(const std::string& text, std::size_t times) {
  std::string result;
  for (std::size_t i = 0; i < times; ++i) result += text;
  return result;
}

TEST_CASE("a scene gives its keys, and its bodies in file order") {
  const io::Scene scene = parse(R"(
frames = 7
fps = 29.97
[[particles]]
count = "auto"
pointer = [1, 2.5]
[[lattice]]
pins = [3, 0]
floor = -2
[[particles]]
seed = 4294967295
[[lattice]]
pins = "none"
floor = "none"
)");
  CHECK(scene.frames == 7);
  CHECK(scene.fps == 29.97);
  CHECK(defs(scene) == Defs{ParticlesDef{.count = {10'000, true}, .pointer = Float2{1, 2.5F}},
                            LatticeDef{.pins = std::vector{3, 0}, .floor = -2},
                            ParticlesDef{.seed = 4'294'967'295},
                            LatticeDef{.pins = PinPattern::none}});
  CHECK(scene.bodies[1].places.at("floor") == "s.toml:9");
  CHECK(io::element_count(scene) == 2 * (10'000 + 56 * 56));
  CHECK(scene.warnings.empty());
}

TEST_CASE("a scene reads the same however it was saved") {
  for (const char* text : {
           "frames = 1000\n[[lattice]]\ncols = 56\nmass = 2.0\n",
           "frames = 1000\r\n\r\n[[lattice]]\r\ncols = 56\r\nmass = 2.0\r\n",
           "\uFEFFframes = 1000\n[[lattice]]\ncols = 56\nmass = 2.0",
           "frames = 1e3\n[[lattice]]\ncols = 56.0\nmass = 2\n",
           "frames = 1_000\n[lattice]\n\tcols=+56 # größer...\n\t\"mass\" = 2e0  \n\n",
           "frames = 1000\nlattice = { cols = 56, mass = 2 }\n",
           "lattice = [{ mass = 2 }]\nframes = 1000\n",
           "lattice.mass = 2\nframes = 1000\n",
       }) {
    CAPTURE(std::string(text));
    const io::Scene scene = parse(text);
    CHECK(scene.frames == 1000);
    CHECK(defs(scene) == Defs{LatticeDef{.mass = 2}});
  }
}

TEST_CASE("a mistake is reported with its line and key") {
  CHECK(parsing("[[lattice]]\n\nstifness = 1") ==
        R"(s.toml:3: unknown lattice key "stifness"; the nearest is "stiffness")");
  CHECK(parsing("frame = 1") == R"(s.toml:1: unknown scene key "frame"; the nearest is "frames")");
  CHECK(parsing("\n[[particle]]\ncount = 1") ==
        R"(s.toml:2: unknown scene key "particle"; the nearest is "particles")");
  CHECK(parsing("[[particles]]\ngravity = { x = 0, y = 1 }") ==
        R"(s.toml:2: unknown particles key "gravity.x"; the nearest is "gravity")");
  CHECK(parsing("[[lattice]]\n[lattice.extra]") == Contains(R"(2: unknown lattice key "extra")"));
  CHECK(parsing("[[lattice]]\nframes = 3") ==
        "s.toml:2: frames is a key of the whole scene; move it above the first table");
  CHECK(parsing("cols = 3\n[[lattice]]") == Contains("it belongs under [[lattice]]"));
  CHECK(parsing("fps = 0") == "s.toml:1: fps must be a number from 0.001 to 1000000, not 0");
  CHECK(parsing("frames = 1.5") == Contains("s.toml:1: frames must be a whole number"));
  CHECK(parsing("frames = true") == Contains("not true"));
  CHECK(parsing("frames = 2026-01-01") == "s.toml:1: frames cannot be a date or a time");
  CHECK(parsing("[[lattice]]\npins = [[0, 1]]") == Contains("s.toml:2: pins cannot be a list"));
  CHECK(parsing("[[lattice]]\nstart = 3") == Contains("s.toml:2: start must be the path"));
  CHECK(parsing("[[lattice]]\nmass = 1,5") == Contains("s.toml:2: not valid TOML at `mass = 1,5`"));
  CHECK(parsing("[[lattice]]\nmass = 1\nmass = 2") == Contains("s.toml:3: not valid TOML"));
  CHECK(parsing("[[lattice]]\nélan = 1") == Contains("s.toml:2: not valid TOML at `élan = 1`"));
  CHECK(parsing("[[lattice]]\npins = “none”") == Contains("s.toml:2: not valid TOML"));
  CHECK(parsing("lattice = 3") == Contains("s.toml:1: lattice must be a table"));
  CHECK(parsing("") == Contains("s.toml: the scene has no bodies"));
  // The first in the file, not in the alphabet.
  CHECK(parsing("[[lattice]]\nwind = nan\ncols = 0") == Contains("s.toml:2: wind"));
  // A rule between keys.
  CHECK(parsing("[[lattice]]\npins = [4]\ncols = 2\nrows = 2") == Contains("s.toml:2: pins"));
}

TEST_CASE("an error from the world is traced back to its line") {
  io::Scene scene = parse("[[particles]]\n[[lattice]]\ncols = 2\n");
  auto& lattice = std::get<LatticeDef>(scene.bodies[1].def);
  lattice.mass = -1;
  CHECK(refusal([&] { io::make_world(scene); }) == Contains("s.toml:2: mass"));
  lattice.cols = 0;
  CHECK(refusal([&] { io::make_world(scene); }) == Contains("s.toml:3: cols"));
}

TEST_CASE("overrides") {
  const std::string text = "[[lattice]]\n[[particles]]\npointer = [1, 1]\n[[lattice]]\ncols = 9\n";
  const io::Scene scene =
      parse(text, {"frames=10", "fps = 30", "lattice.rows=5", "lattice.1.rows=6",
                   "lattice[0].pins=top-row", "lattice[1].pins=[1,2]", "lattice.0.damping=.5",
                   "particles.pointer=none", "particles.count=1e3", "frames=11"});
  CHECK(scene.frames == 11);
  CHECK(scene.fps == 30);
  CHECK(defs(scene) == Defs{LatticeDef{.rows = 5, .pins = PinPattern::top_row, .damping = 0.5F},
                            ParticlesDef{.count = 1000},
                            LatticeDef{.cols = 9, .rows = 6, .pins = std::vector{1, 2}}});

  const auto setting = [&](const std::string& assignment) { return parsing(text, {assignment}); };
  CHECK(setting("lattice.cols=0") == Contains("lattice.cols=0: cols must be"));
  CHECK(setting("lattice.cols=") == Contains(R"(not "")"));
  CHECK(setting("lattice.cols=1\nrows=2") == Contains("cols must be"));
  CHECK(setting("lattice.col=1") == Contains(R"(the nearest is "cols")"));
  CHECK(setting("latice.cols=1") == Contains(R"(the nearest is "lattice")"));
  CHECK(setting("cols=1") == Contains(R"(the nearest is "lattice.cols")"));
  CHECK(setting("lattice.fps=1") == Contains("write fps=VALUE"));
  CHECK(setting("particles.box={x=1}") == Contains(R"(={x=1}: unknown particles key "box.x")"));
  CHECK(setting("lattice.2.cols=1") == Contains("last [[lattice]] has index 1"));
  CHECK(setting("lattice.cols") == Contains("must be KEY=VALUE"));
  CHECK(setting("lattice=1") == Contains("lattice.KEY=VALUE"));
  CHECK(parsing("[[lattice]]", {"particles.count=1"}) == Contains("has no [[particles]]"));
}

TEST_CASE("overrides are checked together, and what they replace is never read") {
  const std::string text = "[[lattice]]\npins = [3000]\nmass = nan\nstart = 'gone.npy'";
  const Names mended{"lattice.cols=1", "lattice.rows=4000", "lattice.mass=1", "lattice.start=none"};
  CHECK(defs(parse(text, mended)) ==
        Defs{LatticeDef{.cols = 1, .rows = 4000, .pins = std::vector{3000}}});
  CHECK(parsing(text, {mended[0], mended[2], mended[3]}) == Contains("s.toml:2: pins"));
}

TEST_CASE("paths are relative to the scene, or in an override to the current folder") {
  const Scratch scratch;
  scratch.write("my scènes/été 1.NPY", npy_bytes({1, 4}, {1, 2, 3, 4}));
  scratch.write("été 1.NPY", npy_bytes({2, 4}, std::vector<float>(8)));
  scratch.write("my scènes/A.TOML", repeated("[[particles]]\ncount = 1\nstart = 'été 1.NPY'\n", 2));
  const io::Scene scene = io::load_scene("my scènes/A.TOML");
  const SharedArray start = std::get<ParticlesDef>(scene.bodies[0].def).start;
  CHECK(std::ranges::equal(start.values(), std::vector<float>{1, 2, 3, 4}));
  CHECK(start == std::get<ParticlesDef>(scene.bodies[1].def).start);
  CHECK(scene.warnings.empty());
  CHECK(fs::equivalent(io::input_files(scene).at(0), "my scènes/A.TOML"));
  CHECK(fs::equivalent(io::input_files(scene).at(1), "my scènes/été 1.NPY"));

  const io::Scene other = io::load_scene("my scènes/A.TOML", Names{"particles.1.start=été 1.NPY"});
  CHECK(io::element_count(other) == 3);
  CHECK(other.warnings ==
        Names{"my scènes/A.TOML:5: count has no effect, because start gives 2 particles"});
}

TEST_CASE("every built-in scene loads, and has a summary") {
  for (const io::BuiltinScene& builtin : io::builtin_scenes()) {
    CHECK(builtin.text.starts_with("# " + std::string(builtin.summary) + '\n'));
    CHECK(io::element_count(io::load_scene(std::string(builtin.name))) > 0);
  }
  CHECK(kind_name(io::load_scene("particles").bodies.at(0).def) == "particles");
  CHECK(kind_name(io::load_scene("lattice").bodies.at(0).def) == "lattice");
  CHECK(refusal([] { io::load_scene("latice"); }) == Contains("nor a built-in scene ("));
}

TEST_CASE("scenes are accepted up to the limits and refused past them") {
  const Scratch scratch;
  CHECK(parse(repeated("[[lattice]]\n", io::max_bodies)).bodies.size() == io::max_bodies);
  CHECK(parsing(repeated("[[lattice]]\n", io::max_bodies + 1)) ==
        "s.toml:10001: a scene may have at most 10000 bodies");
  CHECK(parsing("frames = 100000001") == Contains("from 0 to 100000000"));
  scratch.write("huge.toml", "[[lattice]]\n");
  fs::resize_file("huge.toml", 10 * io::max_scene_bytes);
  CHECK(refusal([] { io::load_scene("huge.toml"); }) == Contains("at most 8 MB"));

  CHECK(parsing("a = " + repeated("[", 100'000)) == Contains("s.toml:1: not valid TOML"));
  for (const char* part : {"a.", "1.", "\"1.5,\"."}) {
    CHECK(parsing('[' + repeated(part, 100'000) + "b]") == Contains("nested too deeply"));
  }
  // Dots that nest nothing.
  CHECK(parse("[[lattice]]\npins = [" + repeated("1.0, ", 1000) + "]").bodies.size() == 1);
}

TEST_CASE("a damaged scene gives a valid scene or an Error that names the file") {
  const std::string whole =
      "frames = 3\n[[lattice]]\npins = [0, 1] # é\nfloor = -1.5e0\n[particles]\ncount = \"auto\"\n";
  const std::string letters = "[]{}=.,\"'#\\\n\r -_:+0e\xC3\xFF";
  std::mt19937 random(1);
  int refused = 0;
  for (int trial = 0; trial < 5000; ++trial) {
    std::string text = whole;
    for (int edit = 0; edit <= trial % 4; ++edit) {
      const std::size_t at = random() % text.size();
      const std::size_t removed = random() % 3;
      text.replace(at, removed, 1, letters[random() % letters.size()]);
    }
    CAPTURE(text);
    try {
      for (const BodyDef& def : defs(parse(text))) CHECK_NOTHROW(validate(def));
    } catch (const Error& error) {
      CHECK(std::string_view(error.what()).starts_with("s.toml:"));
      ++refused;
    }
  }
  CHECK(refused > 2500);
}

}  // namespace
}  // namespace billow::test
