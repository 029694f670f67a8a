#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

namespace billow::io {

// Gives each name once. Those that ask for it later get "name_1", "name_2" and so on.
class UniqueNames {
 public:
  std::string take(const std::string& wanted) {
    std::string name = wanted;
    while (!taken_.insert(name).second) name = wanted + '_' + std::to_string(++repeats_[wanted]);
    return name;
  }

  // The first holder of a name keeps it. One without a name gets the prefix and its index.
  std::vector<std::string> take_all(std::vector<std::string> names, const std::string& prefix) {
    std::vector<std::size_t> waiting;
    for (std::size_t i = 0; i < names.size(); ++i) {
      if (names[i].empty() || !taken_.insert(names[i]).second) waiting.push_back(i);
    }
    for (const std::size_t i : waiting) {
      names[i] = take(names[i].empty() ? prefix + std::to_string(i) : names[i]);
    }
    return names;
  }

 private:
  std::set<std::string> taken_;
  std::map<std::string, std::size_t> repeats_;
};

}  // namespace billow::io
