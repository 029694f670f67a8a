#include "bake/text.hpp"

#include <simdutf.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>

#include "accents.hpp"

namespace billow::io {

std::string printable(std::string_view text) {
  std::string result(text);
  if (!simdutf::validate_utf8(text.data(), text.size())) {
    result.resize(2 * text.size());
    result.resize(simdutf::convert_latin1_to_utf8(text.data(), text.size(), result.data()));
  }
  std::ranges::replace_if(
      result, [](unsigned char byte) { return byte < ' ' || byte == 127; }, ' ');
  return composed(result);
}

std::string plain_word(std::string_view text) {
  std::string word = printable(text);
  const auto is_special = [](unsigned char byte) {
    return byte < 128 && std::isalnum(byte) == 0 && byte != '.' && byte != '-';
  };
  std::ranges::replace_if(word, is_special, '_');
  // It would be an option of a texture, or a hidden file.
  if (word.starts_with('-') || word.starts_with('.')) word[0] = '_';
  return word;
}

void append_numbers(std::string& text, std::span<const float> numbers, std::string_view between) {
  for (const float& number : numbers) {
    if (&number != numbers.data()) text += between;
    std::array<char, 24> digits{};
    text.append(digits.data(), std::to_chars(digits.data(), &digits.back(), number).ptr);
  }
}

}  // namespace billow::io
