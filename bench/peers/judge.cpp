// billow-judge MOTION SIDE: judges an engine that is not in C++. Standard input is the positions at
// the start and after each frame, as float32.
#include <cstdio>
#include <iostream>
#include <stdexcept>

#include "peers/protocol.hpp"

int main(int argc, char** argv) try {
  using namespace billow::bench;
  if (argc != 3) throw std::runtime_error("the arguments are MOTION SIDE");
  const Scene scene = scene_from(argv[1], argv[2]);
  std::vector<float> positions(3 * billow::element_count(scene.sheet()));
  const auto read = [&]() -> const std::vector<float>& {
    if (std::fread(positions.data(), sizeof(float), positions.size(), stdin) != positions.size()) {
      throw std::runtime_error("too few positions for " + scene.name());
    }
    return positions;
  };
  Judge judge(scene, read());
  for (int frame = 1; frame <= scene.frames(); ++frame) judge.see(frame, read());
  print_trial({judge.quality(), {}});
  return 0;
} catch (const std::exception& error) {
  std::cerr << "billow-judge: " << error.what() << '\n';
  return 1;
}
