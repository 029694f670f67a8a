// billow run --out with .png, .mp4 and .gif, and the demo with no display.
#include <png.h>

#include <csignal>
#include <thread>

#include "render/image.hpp"
#include "render/tool.hpp"

using namespace billow;
using namespace billow::test;
using doctest::Contains;

namespace {

// One particle that crosses the box at half its top speed, a pixel a frame.
void write_scene(const Scratch& scratch) {
  scratch.write("p.npy", npy_bytes({1, 4}, {10.5F, 20.5F, 60, 0}));
  scratch.write("s.toml",
                "frames = 30\n[[particles]]\nstart = 'p.npy'\nbox = [64, 48]\ngravity = [0, 0]\n"
                "max_speed = 120\n");
}

Names writing(const std::string& file, const Names& more = {}) {
  Names arguments{"run", "s.toml", "--size", "64x48", "--out=" + file};
  arguments.insert(arguments.end(), more.begin(), more.end());
  return arguments;
}

Image read_png(const std::string& file) {
  png_image png{.version = PNG_IMAGE_VERSION};
  REQUIRE(png_image_begin_read_from_file(&png, file.c_str()) != 0);
  png.format = PNG_FORMAT_RGBA;
  Image image{static_cast<int>(png.width), static_cast<int>(png.height),
              std::vector<std::uint8_t>(4 * png.width * png.height)};
  REQUIRE(png_image_finish_read(&png, nullptr, image.rgba.data(), 0, nullptr) != 0);
  return image;
}

std::vector<Image> read_video(const std::string& file) {
  const std::string bytes = run_tool({"ffmpeg", "-v", "error", "-i", "file:" + file, "-fps_mode",
                                      "passthrough", "-f", "rawvideo", "-pix_fmt", "rgba", "-"});
  std::vector<Image> frames;
  constexpr int frame_bytes = 4 * 64 * 48;
  REQUIRE(bytes.size() % frame_bytes == 0);
  for (auto at = bytes.begin(); at != bytes.end(); at += frame_bytes) {
    frames.push_back({64, 48, {at, at + frame_bytes}});
  }
  return frames;
}

double seconds_of(const std::string& file) {
  return std::stod(run_tool({"ffprobe", "-v", "error", "-show_entries", "format=duration", "-of",
                             "csv=p=0", "file:" + file}));
}

}  // namespace

TEST_CASE("a .png is the last frame with its trails, on either back end") {
  const Scratch scratch;
  write_scene(scratch);
  for (const std::string& backend : backend_names()) {
    run_cleanly(writing("last.PNG", {"--backend", backend}));
    const Image image = read_png("last.PNG");
    CHECK(image.error_at({40, 20}, particle_colour(0.5F)) <= 1);
    CHECK(image.at({20, 20})[2] == doctest::Approx(191 * std::pow(0.95, 19)).epsilon(0.08));
    CHECK(image.error_at({44, 20}, {}) == 0);
  }
  CHECK(scratch.names() == Names{"last.PNG", "p.npy", "s.toml"});
}

TEST_CASE("a sequence is numbered by frame, and skipped frames still leave trails") {
  const Scratch scratch;
  write_scene(scratch);
  CHECK(run_cleanly(writing("a.png", {"--every", "20", "--json"})).c_str() ==
        Contains("\"samples\":3"));
  run_cleanly(writing("b%02d.png", {"--frames", "1"}));
  CHECK(scratch.names() ==
        Names{"a-0000.png", "a-0020.png", "a-0030.png", "b00.png", "b01.png", "p.npy", "s.toml"});
  run_cleanly(writing("last.png"));
  CHECK(read_png("a-0030.png").rgba == read_png("last.png").rgba);
}

TEST_CASE("the camera frames a lattice wherever it has gone") {
  const Scratch scratch;
  scratch.write("s.toml", "frames = 900\n[[lattice]]\ncols = 9\nrows = 9\npins = 'none'\n");
  run_cleanly(writing("fallen.png", {"--style", "surface"}));
  const Image image = read_png("fallen.png");
  CHECK(image.at({32, 24})[2] > 100);
  CHECK(image.brighter_than(100) > 300);
  for (int x = 0; x < 64; ++x)
    CHECK(image.at({1.0F * x, 0})[2] + image.at({1.0F * x, 47})[2] < 130);
}

TEST_CASE("the camera frames a cloth wherever it has gone, as fabric or as a heat map") {
  const Scratch scratch;
  scratch.write("s.toml",
                "[[cloth]]\nsheet.vertices = [4, 4]\nrotate = [90, 0, 0]\n"
                "fabric = { like = 'flag-nylon', air = 0 }\n");
  run_cleanly(writing("fabric.png"));
  run_cleanly(writing("strain.png", {"--style", "strain"}));
  const Float3 red = read_png("fabric.png").at({32, 22});
  const Float3 blue = read_png("strain.png").at({32, 22});
  CHECK(red[0] > 2 * red[2] + 20);
  CHECK(blue[2] > 2 * blue[0] + 20);
}

TEST_CASE("options turn the camera, bring it nearer and hold it still") {
  const Scratch scratch;
  // A red square metre about the origin, facing +z.
  scratch.write("s.toml",
                "frames = 0\n[[cloth]]\nsheet.vertices = [2, 2]\nrotate = [90, 0, 0]\n"
                "fabric = 'flag-nylon'\n");
  const auto red_pixels = [](const Names& options) {
    run_cleanly(writing("a.png", options));
    const Image image = read_png("a.png");
    std::array<int, 2> halves{};
    for (int pixel = 0; pixel < 64 * 48; ++pixel)
      halves[pixel % 64 / 32] += int{image.rgba[4 * pixel] > 2 * image.rgba[4 * pixel + 2] + 10};
    return halves;
  };
  const Names beside{"--pitch", "0", "--bounds", "-0.5,-0.5,0,1.5,0.5,0"};
  const auto with = [&](Names more) {
    more.insert(more.end(), beside.begin(), beside.end());
    return more;
  };
  const auto [left, right] = red_pixels(with({"--yaw", "0"}));
  CHECK(left > 400);
  CHECK(right == 0);
  // From behind and twice as far, it is on the other side, with a quarter of the pixels.
  const auto [far_left, far_right] = red_pixels(with({"--yaw", "-180", "--zoom", "0.5"}));
  CHECK(far_left == 0);
  CHECK(far_right == doctest::Approx(left / 4.0).epsilon(0.2));
  check_failure(run_billow(writing("a.png", {"--pitch", "91"})), 2, {"pitch", "-90 to 90"});
  check_failure(run_billow(writing("a.png", {"--bounds", "0,0,0,1,-1,1"})), 2, {"lowest"});
}

TEST_CASE("video has the frames, and plays at the simulation's speed") {
  const Scratch scratch;
  write_scene(scratch);
  // A name that a shell, or ffmpeg, would read as something else.
  const std::string name = "-y a:b;$(c) %d";
  for (const auto& [ending, frames] : {std::pair{".mp4", 31U}, {".gif", 16U}}) {
    run_cleanly(writing(name + ending));
    const std::vector<Image> video = read_video(name + ending);
    REQUIRE(video.size() == frames);
    CHECK(video.front().error_at({39, 20}, {}) < 10);
    CHECK(video.back().error_at({39, 20}, particle_colour(0.5F)) < 50);
    CHECK(seconds_of(name + ending) == doctest::Approx(0.52).epsilon(0.02));
  }
  CHECK(scratch.names().size() == 4);
}

TEST_CASE("a failure gives one line, and leaves an earlier file as it was") {
  const Scratch scratch;
  write_scene(scratch);
  scratch.write("out.mp4", "earlier");
  scratch.write("out.png", "earlier");
  scratch.write("bin/ffmpeg", "#!/bin/sh\necho 'No space left on device' >&2\nexit 1\n");
  fs::permissions("bin/ffmpeg", fs::perms::owner_all);

  check_failure(run_billow(writing("out.mp4"), {.shell = "PATH=/none"}), 1, {"ffmpeg", "install"});
  check_failure(run_billow(writing("out.mp4"), {.shell = "PATH=$PWD/bin"}), 1,
                {"cannot write out.mp4", "No space left"});
  for (const char* file : {"out.png", "out.mp4"}) {
    check_failure(run_billow(writing(file), {.shell = "export VK_DRIVER_FILES=/none"}), 1,
                  {"adapter", "install"});
  }
  // The real one, which finds that it cannot write.
  scratch.write("bin/ffmpeg", "#!/bin/sh\nulimit -f 1\nPATH=${PATH#*:} exec ffmpeg \"$@\"\n");
  check_failure(run_billow(writing("out.mp4"), {.shell = "PATH=$PWD/bin:$PATH"}), 1,
                {"cannot write out.mp4"});
  check_failure(run_billow(writing("out.mp4", {"--size", "65x48"})), 2, {"even", "65x48"});
  check_failure(run_billow(writing("out.png", {"--size", "64"})), 2, {"WIDTHxHEIGHT"});
  check_failure(run_billow(writing("out.png", {"--size", "9000x9"})), 2, {"--size", "8192"});
  check_failure(run_billow(writing("out.png", {"--style", "wire"})), 2, {"surface or strain"});
  check_failure(run_billow(writing("none/%d.png")), 2, {"folder"});
  check_failure(run_billow({"view", "s.toml"}), 1, {"cannot open a window", "--out"});

  Running endless(writing("out.mp4", {"--frames", "1e8"}));
  for (int i = 0; i < 3000 && scratch.names().size() == 5; ++i) {
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  endless.send(SIGTERM);
  CHECK(endless.wait().status == 128 + SIGTERM);

  CHECK(scratch.names() == Names{"bin", "out.mp4", "out.png", "p.npy", "s.toml"});
  CHECK(contents("out.mp4") == "earlier");
  CHECK(contents("out.png") == "earlier");
}

TEST_CASE("with no display, the demo writes a picture, says where, and replaces nothing") {
  const Scratch scratch;
  scratch.write("billow-demo.png", "earlier");
  CHECK(run_cleanly({}).c_str() == Contains(fs::absolute("billow-demo-2.png").c_str()));
  CHECK(contents("billow-demo.png") == "earlier");
  CHECK(read_png("billow-demo-2.png").brighter_than(120) > 100'000);
}
