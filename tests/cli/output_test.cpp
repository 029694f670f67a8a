// What --out writes, and that it appears whole or not at all.
#include <chrono>
#include <csignal>
#include <thread>

#include "billow/billow.hpp"
#include "cli/program.hpp"

namespace billow::test {
namespace {

TEST_CASE("the output holds frame 0, every Nth frame and the last") {
  const Scratch scratch;
  scratch.write("start.npy", npy_bytes({1, 4}, {100, 200, 30, 0}));
  scratch.write("s.toml", "frames = 7\nfps = 50\n[[particles]]\nstart = 'start.npy'\n");
  const auto check = [](const Names& options, const std::vector<int>& frames) {
    Names arguments{"run", "s.toml", "--out", "out.npy"};
    arguments.insert(arguments.end(), options.begin(), options.end());
    run_cleanly(arguments);
    const io::NpyArray out = io::read_npy("out.npy");
    REQUIRE(out.shape == Shape{frames.size(), 1, 2});
    // Semi-implicit Euler falls g dt² n (n + 1) / 2 in n steps.
    for (std::size_t i = 0; i < frames.size(); ++i) {
      const double n = frames[i];
      CHECK(out.values[2 * i] == doctest::Approx(100 + 30 * n / 50));
      CHECK(out.values[2 * i + 1] == doctest::Approx(200 + 600 * n * (n + 1) / 2 / (50 * 50)));
    }
  };
  check({}, {0, 1, 2, 3, 4, 5, 6, 7});
  check({"--every", "3"}, {0, 3, 6, 7});
  check({"--every", "3", "--frames", "6", "--set", "frames=1"}, {0, 3, 6});
  check({"--every", "100"}, {0, 7});
  check({"--frames", "0"}, {0});
  check({"--frames", "010", "--every", "1e1"}, {0, 10});
}

TEST_CASE("a long run gives the library's bits, at any thread count") {
  const Scratch scratch;
  const BodyDef def = LatticeDef{.cols = 5, .rows = 4, .wind = 9};
  World world({&def, 1}, {.backend = Backend::cpu});
  for (int frame = 0; frame < 1100; ++frame) world.step(1.0 / 60);
  const std::vector<float> expected = world.positions(world.bodies()[0]);

  scratch.write("s.toml", "frames = 1100\n[[lattice]]\ncols = 5\nrows = 4\nwind = 9\n");
  for (const char* threads : {"1", "3"}) {
    run_cleanly({"run", "s.toml", "--backend", "cpu", "--threads", threads, "--every", "5000",
                 "--out", "out.npy"});
    const std::vector<float> out = io::read_npy("out.npy").values;
    CHECK(std::vector(out.begin() + 60, out.end()) == expected);
  }
}

TEST_CASE("files as Windows saves them, with spaces and accents, give the same output") {
  const Scratch scratch;
  const std::string start = npy_bytes({2, 4}, {1, 2, 3, 4, 5, 6, 7, 8});
  scratch.write("start.npy", start);
  scratch.write("s.toml", "frames = 10\n[[particles]]\nmax_speed = 90.0\nstart = \"start.npy\"\n");
  scratch.write("Mes scènes/Départ 1.NPY", start);
  scratch.write(
      "Mes scènes/Été.TOML",
      "\uFEFFframes = 1e1\r\n\r\n[particles]\r\nmax_speed = 90\r\nstart = 'Départ 1.NPY'");
  run_cleanly({"run", "s.toml", "--out", "clean.npy"});
  run_cleanly({"run", "Mes scènes/Été.TOML", "--out", "Résultat final.NPY"});
  CHECK(io::read_npy("Résultat final.NPY").shape == Shape{11, 2, 2});
  CHECK(contents("Résultat final.NPY") == contents("clean.npy"));
}

TEST_CASE("a signal ends a run and leaves the earlier output") {
  const Scratch scratch;
  scratch.write("out.npy", "earlier output");
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    CAPTURE(signal);
    Running running({"run", "lattice", "--backend", "cpu", "--frames", "1e8", "--every", "1e7",
                     "--out", "out.npy"});
    for (int wait = 0; wait < 6000 && scratch.names().size() == 1; ++wait) {
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
    REQUIRE(scratch.names().size() == 2);
    running.send(signal);
    CHECK(running.wait().status == 128 + signal);
    CHECK(scratch.names() == Names{"out.npy"});
    CHECK(contents("out.npy") == "earlier output");
  }
}

TEST_CASE("a bake that is interrupted, or cannot be written, leaves the earlier one") {
  const Scratch scratch;
  scratch.write("in/a.obj",
                "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 0 1\nvt 0 0\nusemtl m\nf 1/1 2/1 3/1\n");
  scratch.write("in/a.mtl", "newmtl m\nmap_Kd p.png\n");
  scratch.write("in/p.png", "\x89PNG and enough to be an image");
  scratch.write("in/s.toml", "frames = 1\n[[cloth]]\nmesh = 'a.obj'\npins = [0]\n[[lattice]]\n");
  const auto all_files = [&] {
    std::map<std::string, std::size_t> hashes;
    for (const std::string& name : scratch.names())
      hashes[name] = std::hash<std::string>()(contents(name));
    return hashes;
  };
  for (const char* out : {"out.glb", "out.usda", "out.pc2", "out.obj"}) {
    CAPTURE(out);
    const Names run{"run", "in/s.toml", "--backend", "cpu", "--threads", "2", "--out", out};
    run_cleanly(run);
    const auto earlier = all_files();
    check_failure(run_billow(run, {.shell = "ulimit -f 8"}), 1, {"cannot write out"});

    Names endless = run;
    endless.insert(endless.end(), {"--frames", "1e8", "--every", "1e7"});
    Running running(endless);
    // Its own files, and the hidden folder of those that go with it.
    const std::size_t hidden = fs::path(out) == "out.usda" ? 3 : fs::path(out) == "out.obj" ? 2 : 1;
    for (int wait = 0; wait < 6000 && scratch.names().size() < earlier.size() + hidden; ++wait) {
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
    running.send(SIGINT);
    CHECK(running.wait().status == 128 + SIGINT);
    CHECK(all_files() == earlier);
  }
}

TEST_CASE("a failed write leaves the earlier output") {
  const Scratch scratch;
  scratch.write("out.npy", "earlier output");
  // A limit on file size stands in for a full disk: part of the way, and at the last flush.
  for (const char* count : {"particles.count=10000", "particles.count=100"}) {
    check_failure(run_billow({"run", "particles", "--backend", "cpu", "--set", count, "--frames",
                              "2", "--out", "out.npy"},
                             {.shell = "ulimit -f 1"}),
                  1, {"cannot write out.npy"});
  }
  // 800 TB, refused before the first step.
  check_failure(run_billow({"run", "particles", "--set", "particles.count=1e6", "--frames", "1e8",
                            "--out", "out.npy"}),
                1, {"cannot write out.npy", "the disk has"});
  CHECK(scratch.names() == Names{"out.npy"});
  CHECK(contents("out.npy") == "earlier output");
}

}  // namespace
}  // namespace billow::test
