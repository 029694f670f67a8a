// Runs one of the programs in deps/test.yml.
#pragma once

#include <reproc++/run.hpp>

#include "cli/program.hpp"

namespace billow::test {

// Requires success, and gives standard output.
inline std::string run_tool(const Names& command) {
  std::string out;
  reproc::options options;
  options.deadline = reproc::milliseconds(60'000);
  options.stop.first = {reproc::stop::wait, reproc::deadline};
  options.stop.second = {reproc::stop::kill, reproc::infinite};
  const auto [status, error] =
      reproc::run(command, options, reproc::sink::string(out), reproc::sink::null);
  REQUIRE_MESSAGE(!error, command[0], ": ", error.message());
  REQUIRE_MESSAGE(status == 0, command[0]);
  return out;
}

}  // namespace billow::test
