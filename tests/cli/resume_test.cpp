// --resume after a real SIGKILL, --save-state and --load-state.
#include <csignal>
#include <nlohmann/json.hpp>
#include <thread>

#include "billow/io/checkpoint.hpp"
#include "cli/program.hpp"

namespace billow::test {
namespace {

Names joined(Names words, const Names& more) {
  words.insert(words.end(), more.begin(), more.end());
  return words;
}

// A digest of each file in the current folder and below it, with the hidden ones.
std::map<std::string, std::size_t> all_files() {
  std::map<std::string, std::size_t> digests;
  for (const auto& entry : fs::recursive_directory_iterator("."))
    digests[entry.path().string()] = std::hash<std::string>()(contents(entry.path()));
  return digests;
}

// Lets a run go on until it has been seen to save its progress that many times.
void await_saves(const std::string& out, int saves) {
  const fs::path state = out + ".resume/state";
  std::error_code missing;
  fs::file_time_type last = fs::last_write_time(state, missing);
  for (int wait = 0; wait < 300'000 && saves > 0; ++wait) {
    std::this_thread::sleep_for(std::chrono::microseconds(200));
    const fs::file_time_type now = fs::last_write_time(state, missing);
    saves -= !missing && std::exchange(last, now) != now ? 1 : 0;
  }
  REQUIRE(saves == 0);
}

// Saving after every batch makes it slow enough to be caught.
Names saving_always(const Names& run) {
  return joined(run, {"--checkpoint-seconds", "1e-9"});
}

void interrupt(const Names& run, const std::string& out, int signal = SIGKILL) {
  Running running(saving_always(run));
  await_saves(out, 2);
  running.send(signal);
  REQUIRE(running.wait().status == 128 + signal);
}

// Kills it twice. Nothing but the same bytes may be left.
void check_resumes(const Names& command, const std::string& out) {
  CAPTURE(out);
  const Names run = joined(command, {"--out", out, "--json"});
  const Names before = [] {
    Names names;
    for (const auto& entry : fs::directory_iterator(".")) names.push_back(entry.path().string());
    return names;
  }();
  REQUIRE(run_billow(run).status == 0);
  const auto unbroken = all_files();
  for (const auto& entry : fs::directory_iterator(".")) {
    if (std::ranges::count(before, entry.path().string()) == 0) fs::remove(entry.path());
  }
  interrupt(run, out);
  interrupt(joined(run, {"--resume"}), out, SIGTERM);
  const Outcome outcome = run_billow(joined(run, {"--resume", "--threads", "3"}));
  CAPTURE(outcome.err);
  REQUIRE(outcome.status == 0);
  CHECK(nlohmann::json::parse(outcome.out)["resumed_at"] >= 2);
  CHECK(all_files() == unbroken);
}

void write_textured_scene(const Scratch& scratch) {
  scratch.write("in/a.obj",
                "mtllib a.mtl\nv 0 2 0\nv 1 2 0\nv 0 2 1\nvt 0 0\nusemtl m\nf 1/1 2/1 3/1\n");
  scratch.write("in/a.mtl", "newmtl m\nmap_Kd p.png\n");
  scratch.write("in/p.png", "\x89PNG and enough to be an image");
  // Many frames to be interrupted in, which are short, and so cheap.
  scratch.write("in/s.toml", R"(frames = 400
fps = 600
[[cloth]]
mesh = 'a.obj'
pins = [0]
[[cloth]]
sheet = { size = [0.5, 0.5], vertices = [6, 6] }
translate = [0.5, 0.4, 0]
substeps = 2
[[collider]]
mesh = 'wringer'
fineness = 0
clip = 'Twist'
[[collider]]
plane = { point = [0, -0.3, 0], normal = [0, 1, 0] }
)");
}

Names textured(const Names& more) {
  return joined({"run", "in/s.toml", "--backend", "cpu"}, more);
}

TEST_CASE("a killed bake resumes to the same bytes, in every format") {
  for (const char* out : {"a.npy", "Été 1.glb", "a.usda", "a.pc2", "a%03d.obj"}) {
    const Scratch scratch;
    write_textured_scene(scratch);
    check_resumes(textured({"--every", "2", "--morph-targets", "3"}), out);
  }
  const Scratch scratch;
  for (const std::string& backend : backend_names()) {
    check_resumes({"run", "sparks", "--backend", backend, "--frames", "200", "--set",
                   "emitter.rate=300", "--every", "2"},
                  backend + ".ply");
  }
}

TEST_CASE("a killed drape resumes") {
  const Scratch scratch;
  write_textured_scene(scratch);
  check_resumes(
      {"drape", "in/a.obj", "--on", "figure", "--clip", "Walk", "--settle", "0.1", "--set",
       "collider.fineness=0", "--set", "fps=600", "--frames", "600", "--backend", "cpu"},
      "a.glb");
}

#ifdef BILLOW_WEBGPU
TEST_CASE("killed pictures resume with their camera and their trails, and a video starts again") {
  const Scratch scratch;
  scratch.write("s.toml", "frames = 150\n[[particles]]\ncount = 2000\n");
  check_resumes({"run", "s.toml", "--size", "64x36"}, "last.png");
  scratch.write("s.toml",
                "frames = 100\n[[particles]]\ncount = 20\n[[lattice]]\ncols = 6\nrows = 6\n");
  const Names run{"run", "s.toml", "--size", "64x36", "--every", "2", "--out", "a.png"};
  run_cleanly(run);
  const auto unbroken = all_files();
  interrupt(run, "a.png", SIGTERM);
  CHECK(run_billow(joined(run, {"--resume"})).err.starts_with("billow: resuming at frame"));
  CHECK(all_files() == unbroken);

  const Outcome video = run_billow(
      {"run", "s.toml", "--size", "64x36", "--frames", "2", "--out", "a.gif", "--resume"});
  CHECK(video.err.starts_with("billow: warning: a video cannot be resumed"));
}

TEST_CASE("a run resumes on another back end, with a warning") {
  const Scratch scratch;
  const Names run{"run",   "lattice",        "--set",    "lattice.cols=8",
                  "--set", "lattice.rows=8", "--frames", "200"};
  run_cleanly(joined(run, {"--out", "whole.npy"}));
  interrupt(joined(run, {"--out", "a.npy"}), "a.npy");
  const Outcome outcome =
      run_billow(joined(run, {"--out", "a.npy", "--resume", "--backend", "gpu"}));
  CHECK(outcome.err.find("not bit for bit") != std::string::npos);
  const std::vector<float> whole = io::read_npy("whole.npy").values;
  CHECK(std::ranges::equal(io::read_npy("a.npy").values, whole,
                           [](float a, float b) { return std::abs(a - b) < 0.05F; }));
}
#endif

TEST_CASE("a changed scene or option is refused, and the earlier file and the progress stay") {
  const Scratch scratch;
  write_textured_scene(scratch);
  scratch.write("a.glb", "earlier output");
  const Names run = textured({"--out", "a.glb"});
  const Names resume = joined(run, {"--resume"});
  interrupt(run, "a.glb");
  CHECK(contents("a.glb") == "earlier output");
  const auto stopped = all_files();
  const auto refused = [&](const Names& more, const std::string& reason) {
    check_failure(run_billow(joined(resume, more)), 2, {"cannot resume from a.glb.resume", reason});
  };
  refused({"--frames", "401"}, "frames was 400, and is now 401");
  refused({"--every", "2"}, "--every was not given, and is now 2");
  refused({"--set", "cloth.1.wind=[1,0,0]"}, "wind has changed in body 1, a [[cloth]]");
  const auto refused_with = [&](const char* file, const std::string& text, const char* reason) {
    const std::string original = contents(file);
    scratch.write(file, text);
    refused({}, reason);
    scratch.write(file, original);
  };
  refused_with("in/a.obj", contents("in/a.obj") + "v 1 2 1\nf 2/1 4/1 3/1\n", "mesh has changed");
  refused_with("in/p.png", "\x89PNG and another image than that", "a texture has changed");
  refused_with("a.glb.resume/part-0", "glTF", "cut short");
  const std::string state = contents("a.glb.resume/state");
  refused_with("a.glb.resume/state", state.substr(0, 100), "damaged");
  refused_with("a.glb.resume/state", state.substr(0, state.size() - 100), "cut short");
  CHECK(all_files() == stopped);

  scratch.write("in/s.toml", "# A comment changes nothing.\n" + contents("in/s.toml"));
  CHECK(run_billow(resume).status == 0);
  CHECK(scratch.names() == Names{"a.glb", "in"});
}

TEST_CASE("progress is one run's at a time, and is replaced only with a warning") {
  const Scratch scratch;
  const Names run{"run", "lattice", "--set", "lattice.rows=2", "--backend",
                  "cpu", "--out",   "a.npy", "--every",        "1e7"};
  {
    Running endless(joined(saving_always(run), {"--frames", "1e8"}));
    await_saves("a.npy", 1);
    check_failure(run_billow(joined(run, {"--frames", "1e8", "--resume"})), 2, {"still going"});
    const Outcome beside = run_billow(saving_always(run));
    CHECK(beside.status == 0);
    CHECK(beside.err.find("another run is using it") != std::string::npos);
  }
  CHECK(fs::exists("a.npy.resume/state"));
  CHECK(run_billow(run).err.starts_with("billow: warning: a.npy.resume holds an unfinished run"));
  CHECK(scratch.names() == Names{"a.npy"});

  const Outcome fresh = run_billow(joined(run, {"--resume"}));
  CHECK(fresh.status == 0);
  CHECK(fresh.err == "billow: there is no a.npy.resume, so the run starts at frame 0\n");
  check_failure(run_billow({"run", "lattice", "--resume"}), 2, {"--resume requires --out"});
}

TEST_CASE("a run starts from the state that another saved, with the scene's own keys") {
  const Scratch scratch;
  write_textured_scene(scratch);
  const auto last_frame = [&](const char* frames, const Names& more) {
    run_cleanly(joined(textured({"--frames", frames, "--out", "a.npy"}), more));
    const io::NpyArray array = io::read_npy("a.npy");
    return std::vector(array.values.end() - std::ssize(array.values) / array.shape[0],
                       array.values.end());
  };
  const std::vector<float> halfway = last_frame("30", {"--save-state", "état.billow"});
  const Names load{"--load-state", "état.billow"};
  CHECK(last_frame("0", load) == halfway);
  CHECK(last_frame("30", load) == last_frame("60", {}));
  const Names windy = joined(load, {"--set", "cloth.wind=[0,0,5]"});
  CHECK(last_frame("0", windy) == halfway);
  CHECK(last_frame("30", windy) != last_frame("60", {}));

  const auto refused = [&](const Names& arguments, const Names& words) {
    check_failure(run_billow(arguments), 2, words);
  };
  refused(joined(textured(load), {"--set", "cloth.1.scale=2"}),
          {"état.billow does not fit the scene", "scale differs in body 1"});
  refused(joined({"run", "lattice"}, load), {"it has 4 bodies, not 1"});
  refused({"run", "lattice", "--load-state", "a.npy"}, {"a.npy: this is not a Billow checkpoint"});
  refused({"run", "lattice", "--load-state", "in"}, {"cannot read in"});
  refused(textured({"--save-state", "in/a.obj"}), {"the scene reads this file"});
  refused(textured({"--save-state", "a.npy", "--out", "./a.npy"}), {"pick another"});
  refused({"run", "lattice", "--frames", "1e8", "--save-state", "no/a"}, {"folder does not exist"});
}

// Stepping them takes minutes under the sanitizers.
#ifndef __SANITIZE_ADDRESS__
TEST_CASE("every built-in scene goes on bit for bit from a file") {
  const Scratch scratch;
  for (const io::BuiltinScene& builtin : io::builtin_scenes()) {
    CAPTURE(builtin.name);
    io::Scene scene = io::load_scene(std::string(builtin.name));
    scene.settle = 0;
    World saved = io::make_world(scene, {.backend = Backend::cpu});
    saved.step(1 / scene.fps, 4);
    io::save_checkpoint(saved, "a.billow");
    World restored = io::make_world_from("a.billow", scene);
    for (World* world : {&saved, &restored}) world->step(1 / scene.fps, 2);
    for (std::size_t i = 0; i < scene.bodies.size(); ++i)
      CHECK((restored.positions(restored.bodies()[i]) == saved.positions(saved.bodies()[i])));
  }
}
#endif

}  // namespace
}  // namespace billow::test
