// Runs the real billow program, in the current folder.
#pragma once

#include <map>
#include <reproc++/reproc.hpp>
#include <string>

#include "io/scratch.hpp"

namespace billow::test {

struct Outcome {
  int status = 0;  // 128 and more for a signal
  std::string out;
  std::string err;
};

struct Setting {
  std::map<std::string, std::string> environment{};
  std::string shell{};  // a command that sh runs before it becomes the program, such as a ulimit
  int terminal = -1;    // a descriptor for standard error, in place of a pipe
};

// Kills the program if it outlives this, or runs for minutes.
class Running {
 public:
  explicit Running(const Names& arguments, const Setting& setting = {});
  void send(int signal);
  Outcome wait();

 private:
  reproc::process process_;
};

Outcome run_billow(const Names& arguments, const Setting& setting = {});

// Requires success, with nothing on standard error, and gives standard output.
std::string run_cleanly(const Names& arguments, const Setting& setting = {});

// Checks for the status, nothing on standard output, and one line that has each of the words.
void check_failure(const Outcome& outcome, int status, const Names& words);

// "cpu", and "gpu" in builds with WebGPU.
Names backend_names();

}  // namespace billow::test
