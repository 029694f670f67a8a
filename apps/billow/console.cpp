#include "console.hpp"

#include <algorithm>
#include <cctype>
#include <iostream>
#include <nlohmann/json.hpp>

#include "billow/error.hpp"

namespace billow::app {

void print_result(std::string_view text) {
  if (!(std::cout << text << std::flush)) {
    throw Error(ErrorKind::io, "cannot write to standard output");
  }
}

void print_json(const Json& object) {
  // A path need not be UTF-8.
  print_result(object.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n');
}

void print_message(std::string_view text) {
  std::string line = "billow: " + std::string(text);
  std::ranges::replace_if(line, [](unsigned char byte) { return std::iscntrl(byte) != 0; }, '?');
  std::cerr << line + '\n';
}

}  // namespace billow::app
