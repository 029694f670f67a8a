// plain COLS ROWS MS: the native baseline. Steps the specification's lattice in scalar C++ for
// about MS milliseconds, from the float32 positions on standard input, and prints milliseconds a
// frame.
#include <chrono>
#include <iostream>
#include <string>
#include <vector>

#include "support/reference.hpp"

int main(int argc, char** argv) {
  if (argc != 4) return 2;
  const billow::LatticeDef def{.cols = std::stoi(argv[1]), .rows = std::stoi(argv[2])};
  std::vector<float> start(std::size_t{3} * def.cols * def.rows);
  if (!std::cin.read(reinterpret_cast<char*>(start.data()),
                     static_cast<std::streamsize>(start.size() * sizeof(float)))) {
    return 2;
  }
  billow::reference::Lattice<float> lattice(def, start);
  lattice.step(1.0 / 60);

  const std::chrono::duration<double, std::milli> wanted(std::stod(argv[3]));
  const auto begin = std::chrono::steady_clock::now();
  std::chrono::duration<double, std::milli> spent{};
  int frames = 0;
  for (; spent < wanted; ++frames) {
    lattice.step(1.0 / 60);
    spent = std::chrono::steady_clock::now() - begin;
  }
  std::cout << spent.count() / frames << '\n';
}
