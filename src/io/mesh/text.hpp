// The lines and words of OBJ and PLY files.
#pragma once

#include <charconv>
#include <string>
#include <string_view>

#include "draft.hpp"
#include "mesh/model.hpp"

namespace billow::io {

inline std::string_view without_byte_order_mark(std::string_view text) {
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
    malformed("it is UTF-16; save it as UTF-8");
  }
  return text.substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0);
}

// Lines end in LF, CRLF or CR. A backslash at the end of one joins it to the next.
class Text {
 public:
  explicit Text(std::string_view text)
      : at_(std::to_address(text.begin())), end_(std::to_address(text.end())) {}

  [[nodiscard]] bool done() const { return at_ == end_; }
  [[nodiscard]] std::size_t line() const { return line_; }
  [[nodiscard]] std::string_view rest() const { return {at_, end_}; }

  // Whether the line has another word before its end or a comment.
  bool more() {
    skip_blanks();
    return !line_ends(at_) && *at_ != '#';
  }

  // Empty at the end of the line.
  std::string_view word() {
    skip_blanks();
    const char* const first = at_;
    while (!word_ends()) ++at_;
    return {first, at_};
  }

  // The words that remain, with the blanks between them.
  std::string_view phrase() {
    skip_blanks();
    const char* const first = at_;
    const char* last = at_;
    while (!word().empty()) last = at_;
    return {first, last};
  }

  // Reads what the word starts with, and leaves the rest.
  template <class Number>
  bool take(Number& number) {
    take('+');
    const auto [end, error] = std::from_chars(at_, end_, number);
    at_ = end;
    return error == std::errc();
  }

  bool take(char letter) {
    const bool found = !done() && *at_ == letter;
    at_ += found ? 1 : 0;
    return found;
  }

  [[nodiscard]] bool word_ends() const {
    return done() || static_cast<unsigned char>(*at_) <= ' ' || joins();
  }

  // A comment may follow a number at once, but 1.#QNAN is how one library prints NaN.
  [[nodiscard]] bool number_ends() const { return word_ends() || (*at_ == '#' && at_[-1] != '.'); }

  double number() {
    if (!more()) fail(done() ? "the file is cut off" : "a number is missing");
    const char* const first = at_;
    double value = 0;
    if (take(value) && number_ends()) return value;
    at_ = first;
    const std::string_view text = word();
    const bool comma = text.find(',') != std::string_view::npos;
    fail(in_quotes(text) + " is not a number" + (comma ? "; decimals take a point" : ""));
  }

  void next_line() {
    while (!line_ends(at_)) ++at_;
    take('\r');
    take('\n');
    ++line_;
  }

  [[noreturn]] void fail(const std::string& problem) const {
    malformed("line " + std::to_string(line_) + ": " + problem);
  }

 private:
  [[nodiscard]] bool line_ends(const char* at) const {
    return at == end_ || *at == '\n' || *at == '\r';
  }
  [[nodiscard]] bool joins() const { return *at_ == '\\' && line_ends(at_ + 1); }

  void skip_blanks() {
    while (!line_ends(at_) && word_ends()) {
      if (*at_++ == '\\') next_line();
    }
  }

  const char* at_;
  const char* end_;
  std::size_t line_ = 1;
};

}  // namespace billow::io
