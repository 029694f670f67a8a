#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <utility>

namespace billow {

enum class ErrorKind : std::uint8_t {
  bad_input,      // a value out of range, an unknown key, an array of the wrong size
  out_of_memory,  // the body does not fit in the back end's memory
  stale_handle,   // the body was removed, or belongs to another world
  no_device,      // a GPU was required and there is none
  device,         // the GPU was lost or refused a command; that world cannot go on
  io,             // a file could not be written
};

// The one exception that Billow throws. Except after `device`, the call has changed nothing.
class Error : public std::runtime_error {
 public:
  Error(ErrorKind kind, const std::string& message, std::string key = {}, int body = -1)
      : std::runtime_error(message), kind_(kind), key_(std::move(key)), body_(body) {}

  [[nodiscard]] ErrorKind kind() const noexcept { return kind_; }
  // The parameter at fault, or empty.
  [[nodiscard]] const std::string& key() const noexcept { return key_; }
  // Which of the definitions given to World's constructor is at fault, or -1.
  [[nodiscard]] int body() const noexcept { return body_; }

 private:
  ErrorKind kind_;
  std::string key_;
  int body_;
};

}  // namespace billow
