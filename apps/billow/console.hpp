// Results go to standard output, and everything else to standard error.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string_view>

namespace billow::app {

using Json = nlohmann::ordered_json;

// Both throw if the text cannot be written.
void print_result(std::string_view text);
void print_json(const Json& object);

// Prints one line. The text may quote a file, so control characters in it are made harmless.
void print_message(std::string_view text);

}  // namespace billow::app
