// A private X server with `billow view` on it, driven by real input events.
#pragma once

#include <functional>
#include <optional>

#include "cli/program.hpp"
#include "render/image.hpp"

namespace billow::test {

class Desktop {
 public:
  // Starts the server, in the current folder. The window opens at its top left.
  Desktop(int width, int height);

  // Starts billow, and waits for its window.
  void open(const Names& arguments);
  // Runs xdotool, with the commands split at spaces. WINDOW stands for the window.
  void input(const std::string& commands) const;
  void click(Float2 pixel) const;
  void move(Float2 pixel) const;
  [[nodiscard]] Image screen() const;
  // True once the screen meets the condition; false after half a minute.
  [[nodiscard]] bool shows(const std::function<bool(const Image&)>& condition) const;
  // Presses Ctrl-Q.
  Outcome quit();

 private:
  reproc::process server_;
  std::string display_;
  std::optional<Running> program_;
  std::string window_;
};

// Polls for half a minute.
bool eventually(const std::function<bool()>& condition);

}  // namespace billow::test
