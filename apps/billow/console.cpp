#include "console.hpp"

#include <algorithm>
#include <cctype>
#include <iostream>
#include <nlohmann/json.hpp>

#include "billow/error.hpp"

namespace billow::app {
namespace {

// A path or a quoted line need not be UTF-8, but programs that read our output expect it.
std::string dump(const Json& value) {
  return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace

void print_result(std::string_view text) {
  if (!(std::cout << text << std::flush)) {
    throw Error(ErrorKind::io, "cannot write to standard output");
  }
}

void print_json(const Json& object) {
  print_result(dump(object) + '\n');
}

void print_message(std::string_view text) {
  std::string line = "billow: " + Json::parse(dump(text)).get<std::string>();
  std::ranges::replace_if(line, [](unsigned char byte) { return std::iscntrl(byte) != 0; }, '?');
  std::cerr << line + '\n';
}

}  // namespace billow::app
