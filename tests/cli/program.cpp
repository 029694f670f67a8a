#include "cli/program.hpp"

#include <csignal>
#include <cstdlib>
#include <reproc++/drain.hpp>

namespace billow::test {

Running::Running(const Names& arguments, const Setting& setting) {
  // No test may open a window on the desktop.
  unsetenv("DISPLAY");
  unsetenv("WAYLAND_DISPLAY");
  Names command{BILLOW_PROGRAM};
  if (!setting.shell.empty()) {
    command.insert(command.begin(), {"sh", "-c", setting.shell + R"(; exec "$0" "$@")"});
  }
  command.insert(command.end(), arguments.begin(), arguments.end());

  reproc::options options;
  options.env.extra = setting.environment;
  if (setting.terminal >= 0) {
    options.redirect.err.handle = setting.terminal;
  } else {
    options.redirect.err.type = reproc::redirect::pipe;
  }
  options.deadline = reproc::milliseconds(300'000);
  options.stop.first = {reproc::stop::kill, reproc::infinite};
  const std::error_code error = process_.start(command, options);
  REQUIRE_MESSAGE(!error, error.message());
}

void Running::send(int signal) {
  const auto [pid, error] = process_.pid();
  REQUIRE(!error);
  REQUIRE(kill(pid, signal) == 0);
}

Outcome Running::wait() {
  Outcome outcome;
  const std::error_code error =
      reproc::drain(process_, reproc::sink::string(outcome.out), reproc::sink::string(outcome.err));
  REQUIRE_MESSAGE(!error, error.message());
  outcome.status = process_.wait(reproc::deadline).first;
  return outcome;
}

Outcome run_billow(const Names& arguments, const Setting& setting) {
  return Running(arguments, setting).wait();
}

std::string run_cleanly(const Names& arguments, const Setting& setting) {
  const Outcome outcome = run_billow(arguments, setting);
  CHECK(outcome.err == "");
  REQUIRE(outcome.status == 0);
  return outcome.out;
}

void check_failure(const Outcome& outcome, int status, const Names& words) {
  CAPTURE(outcome.err);
  CHECK(outcome.status == status);
  CHECK(outcome.out == "");
  CHECK(outcome.err.starts_with("billow: "));
  CHECK(outcome.err.find('\n') == outcome.err.size() - 1);
  for (const std::string& word : words) {
    CHECK_MESSAGE(outcome.err.find(word) != std::string::npos, word);
  }
}

Names backend_names() {
#ifdef BILLOW_WEBGPU
  return {"cpu", "gpu"};
#else
  return {"cpu"};
#endif
}

}  // namespace billow::test
