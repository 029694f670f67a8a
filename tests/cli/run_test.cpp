// What the program prints.
#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <csignal>
#include <nlohmann/json.hpp>

#include "billow/billow.hpp"
#include "cli/program.hpp"

namespace billow::test {
namespace {

using doctest::Contains;
using nlohmann::json;

Setting without_drivers() {
  return {.environment = {{"VK_DRIVER_FILES", "/none"}, {"VK_ICD_FILENAMES", "/none"}}};
}

TEST_CASE("--json prints one object and nothing else") {
  const Scratch scratch;
  scratch.write("s.toml", "frames = 4\n[[lattice]]\ncols = 3\nrows = 2\n[[particles]]\n");
  for (const std::string& backend : backend_names()) {
    const json figures = json::parse(
        run_cleanly({"run", "--set", "particles.count=10", "--set", "particles.box=[30,40]",
                     "s.toml", "--backend", backend, "--json", "--out", "a \"\xFF\".npy"}));
    CHECK(figures.at("backend") == backend);
    CHECK(!figures.at("device").get<std::string>().empty());
    CHECK(figures.at("frames") == 4);
    CHECK(figures.at("bodies") == 2);
    CHECK(figures.at("elements") == 16);
    CHECK(figures.at("ms_per_frame").get<double>() > 0);
    CHECK(figures.at("out") == "a \"\uFFFD\".npy");
    CHECK(figures.at("samples") == 5);
    CHECK(figures.at("warnings") == json::array());
    CHECK(io::read_npy("a \"\xFF\".npy").shape == Shape{5, 16, 3});
  }
}

TEST_CASE("a run of nothing has figures too") {
  const json figures = json::parse(
      run_cleanly({"run", "particles", "--set", "particles.count=0", "--frames", "0", "--json"}));
  CHECK(figures.at("elements") == 0);
  CHECK(figures.at("ms_per_frame") == 0);
}

TEST_CASE("warnings go to standard error and into the JSON") {
  const Outcome outcome = run_billow({"run", "particles", "--set", "particles.count=auto",
                                      "--frames", "1", "--every", "2", "--json"});
  CHECK(outcome.status == 0);
  const Names warnings = json::parse(outcome.out).at("warnings");
  REQUIRE(warnings.size() == 2);
  CHECK(warnings[0].c_str() == Contains("keeps 10000 particles"));
  CHECK(outcome.err ==
        "billow: warning: " + warnings[0] + "\nbillow: warning: " + warnings[1] + '\n');
}

TEST_CASE("--threads sets the size of the pool") {
  const std::string out =
      run_cleanly({"run", "lattice", "--frames", "1", "--backend", "cpu", "--threads", "1"});
  CHECK(out.c_str() == Contains("1 thread"));
}

// Large enough that auto looks for a GPU.
Names large_run() {
  return {"run", "particles", "--set", "particles.count=3e6", "--frames", "1", "--json"};
}

TEST_CASE("auto never takes a software GPU") {
  CHECK(json::parse(run_cleanly(large_run())).at("software_gpu") == false);
}

TEST_CASE("with no Vulkan driver, auto runs on the CPU and gpu fails") {
  CHECK(json::parse(run_cleanly(large_run(), without_drivers())).at("backend") == "cpu");
  CHECK(json::parse(run_cleanly({"info", "--json"}, without_drivers())).at("gpu").is_null());
  check_failure(run_billow({"run", "lattice", "--backend", "gpu"}, without_drivers()), 1,
                {"no WebGPU adapter"});
}

TEST_CASE("info lists the devices and the built-in scenes") {
  const json facts = json::parse(run_cleanly({"info", "--json"}));
  CHECK(facts.at("version") == version());
  CHECK(facts.at("cpu").at("vector_target") == cpu_info().vector_target);
  CHECK(facts.at("gpu").is_object() == (backend_names().size() == 2));
  const doctest::String text = run_cleanly({"info"}).c_str();
  CHECK(text == Contains(cpu_info().vector_target.c_str()));
  CHECK(facts.at("scenes").size() >= 2);
  for (const json& scene : facts.at("scenes")) {
    CHECK(text == Contains(scene.at("summary").get<std::string>().c_str()));
  }
}

TEST_CASE("with no arguments, the demo runs and prints its figures") {
  const Scratch scratch;
  CHECK(run_billow({}).out.c_str() == Contains("ms a frame"));
}

TEST_CASE("help and version") {
  CHECK(run_cleanly({"--version"}) == "billow " + std::string(version()) + '\n');
  CHECK(run_cleanly({"--help"}).c_str() == Contains("Examples:\n  billow "));
  const doctest::String help = run_cleanly({"run", "--help"}).c_str();
  for (const char* word :
       {"--backend", "--threads", "--frames", "--set", "--every", "--out", "--json", "Examples:"}) {
    CHECK(help == Contains(word));
  }
}

TEST_CASE("figures that cannot be printed are a failure") {
  check_failure(run_billow({"run", "lattice", "--frames", "1"}, {.shell = "exec >/dev/full"}), 1,
                {"standard output"});
}

TEST_CASE("a terminal gets a progress bar") {
  const int screen = posix_openpt(O_RDWR | O_NOCTTY);
  REQUIRE((screen >= 0 && grantpt(screen) == 0 && unlockpt(screen) == 0));
  const int terminal = open(ptsname(screen), O_RDWR | O_NOCTTY);
  Running running({"run", "lattice", "--backend", "cpu", "--frames", "1e8"},
                  {.terminal = terminal});
  std::string shown;
  pollfd readable{screen, POLLIN, 0};
  while (shown.find("s left") == std::string::npos && shown.size() < 1000 &&
         poll(&readable, 1, 60'000) == 1) {
    char letter = 0;
    REQUIRE(read(screen, &letter, 1) == 1);
    shown += letter;
  }
  running.send(SIGTERM);
  CHECK(running.wait().out == "");
  CHECK(shown.c_str() == Contains("% frame "));
  CHECK(shown.c_str() == Contains(" of 100000000, "));
  close(terminal);
  close(screen);
}

}  // namespace
}  // namespace billow::test
