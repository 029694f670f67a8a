#include "render/desktop.hpp"

#include <arpa/inet.h>

#include <array>
#include <chrono>
#include <cstring>
#include <thread>

#include "render/tool.hpp"

namespace billow::test {

bool eventually(const std::function<bool()>& condition) {
  using namespace std::chrono_literals;
  const auto deadline = std::chrono::steady_clock::now() + 30s;
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(40ms);
  }
  return true;
}

Desktop::Desktop(int width, int height) {
  reproc::options options;
  options.redirect.err.type = reproc::redirect::discard;
  options.stop.first = {reproc::stop::terminate, reproc::infinite};
  const std::string mode = std::to_string(width) + 'x' + std::to_string(height) + "x24";
  // It picks a free display, prints its number, and keeps the screen in a file.
  const std::error_code error =
      server_.start(Names{"Xvfb", "-displayfd", "1", "-screen", "0", mode, "-fbdir", ".",
                          "-nolisten", "tcp", "-nocursor", "-noreset"},
                    options);
  REQUIRE_MESSAGE(!error, "cannot start Xvfb: ", error.message());
  display_ = ":";
  for (std::uint8_t digit = 0;
       !server_.read(reproc::stream::out, &digit, 1).second && digit != '\n';) {
    display_ += static_cast<char>(digit);
  }
  REQUIRE(display_.size() > 1);
}

void Desktop::open(const Names& arguments) {
  program_.emplace(arguments, Setting{.environment = {{"DISPLAY", display_}}});
  // The title names the scene from the first frame on.
  window_ = run_tool(
      {"env", "DISPLAY=" + display_, "xdotool", "search", "--sync", "--name", ". - Billow"});
  window_.pop_back();
}

void Desktop::input(const std::string& commands) const {
  Names command{"env", "DISPLAY=" + display_, "xdotool"};
  std::istringstream words(commands);
  for (std::string word; words >> word;) command.push_back(word == "WINDOW" ? window_ : word);
  run_tool(command);
}

void Desktop::move(Float2 pixel) const {
  input("mousemove " + std::to_string(std::lround(pixel[0])) + ' ' +
        std::to_string(std::lround(pixel[1])));
}

void Desktop::click(Float2 pixel) const {
  move(pixel);
  input("click 1");
}

Image Desktop::screen() const {
  // An XWD file: a header of big-endian words, a colour map, then rows of B, G, R and a spare byte.
  const std::string bytes = contents("Xvfb_screen0");
  std::array<std::uint32_t, 25> header{};
  std::memcpy(header.data(), bytes.data(), sizeof(header));
  const auto first = bytes.begin() + ntohl(header[0]) + 12 * ntohl(header[19]);
  Image image{static_cast<int>(ntohl(header[4])), static_cast<int>(ntohl(header[5])),
              std::vector<std::uint8_t>(bytes.end() - first)};
  std::memcpy(image.rgba.data(), &*first, image.rgba.size());
  std::uint8_t* const end = image.rgba.data() + image.rgba.size();
  for (std::uint8_t* pixel = image.rgba.data(); pixel != end; pixel += 4)
    std::swap(pixel[0], pixel[2]);
  return image;
}

bool Desktop::shows(const std::function<bool(const Image&)>& condition) const {
  return eventually([&] { return condition(screen()); });
}

Outcome Desktop::quit() {
  input("keydown ctrl keydown q");
  return program_->wait();
}

}  // namespace billow::test
