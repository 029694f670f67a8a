// Names and numbers for the formats that are text.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace billow::io {

// UTF-8 without control characters. Text that is not UTF-8 is taken to be Latin-1.
std::string printable(std::string_view text);

// A name as one word that means nothing to an OBJ, MTL or USD reader, or to a file system.
std::string plain_word(std::string_view text);

// The shortest digits that read back as the same floats.
void append_numbers(std::string& text, std::span<const float> numbers, std::string_view between);

}  // namespace billow::io
