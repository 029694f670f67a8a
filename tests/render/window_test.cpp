// The real window, under Xvfb.
#include <ranges>

#include "billow/io/scene.hpp"
#include "billow/view.hpp"
#include "render/desktop.hpp"

using namespace billow;
using namespace billow::test;
using doctest::Contains;

namespace {

// Nodes that stay wherever they are put.
constexpr const char* still_lattice =
    "[[lattice]]\ncols = 2\nrows = 2\nspacing = 2\nstart = 'nodes.npy'\npins = 'none'\n"
    "gravity = 0\nstiffness = 0\n";
constexpr std::array<Float3, 4> square{{{-1, 1, 0}, {1, 1, 0}, {-1, -1, 0}, {1, -1, 0}}};

bool node_near(const Image& image, Float2 pixel) {
  // Only a node is this green: springs are fainter, and the ring around a held node is white.
  for (const float dx : {-1, 0, 1}) {
    for (const float dy : {-1, 0, 1}) {
      const Float3 colour = image.at({pixel[0] + dx, pixel[1] + dy});
      if (colour[1] > 140 && colour[0] < 80) return true;
    }
  }
  return false;
}

auto colour_at(Float2 pixel, Float3 colour) {
  return [=](const Image& image) { return image.error_at(pixel, colour) <= 1; };
}

// The boxes on a row of the panel, to the right of its label: switches, sliders and buttons.
struct Row {
  float y = 0;
  std::vector<int> widths;
};

// Of a window that is 640 pixels wide. A box is bluer than the panel's margin.
std::vector<Row> panel_rows(const Image& image) {
  const auto in_box = [&](int x, int y) {
    return image.at({1.0F * x, 1.0F * y})[2] > image.at({619, 1.0F * y})[2] + 10;
  };
  std::vector<Row> rows;
  for (int y = 20; y + 20 < image.height; ++y) {
    // A box's top, which unlike text is unbroken, and unlike a rule is deep.
    const auto starts_box = [&](int x) {
      return std::ranges::all_of(std::views::iota(x, x + 10),
                                 [&](int at) { return in_box(at, y) && in_box(at, y + 2); });
    };
    if (!starts_box(462) && !starts_box(590)) continue;
    Row& row = rows.emplace_back(y + 10.0F);
    for (int x = 459; x < 616; ++x) {
      if (!in_box(x, y + 2)) continue;
      if (row.widths.empty() || !in_box(x - 1, y + 2)) row.widths.push_back(0);
      ++row.widths.back();
    }
    y += 24;
  }
  return rows;
}

void check_clean_exit(const Outcome& outcome) {
  CHECK(outcome.err == "");
  CHECK(outcome.status == 0);
}

}  // namespace

TEST_CASE("a drag moves that node, and the background orbits, pans and zooms") {
  const Scratch scratch;
  scratch.write("nodes.npy", npy_bytes({4, 3}, {-1, 1, 0, 1, 1, 0, -1, -1, 0, 1, -1, 0}));
  scratch.write("s.toml", still_lattice);
  constexpr Float2 size{480, 360};
  for (const std::string& backend : backend_names()) {
    CAPTURE(backend);
    Desktop desktop(480, 360);
    desktop.open({"view", "s.toml", "--size", "480x360", "--backend", backend});
    desktop.input("mousemove 5 355 key h");
    // The window first frames the lattice beside its panel.
    OrbitCamera camera{.shift = -0.25F};
    camera.frame(lattice_bounds(std::get<LatticeDef>(io::load_scene("s.toml").bodies[0].def)),
                 size);
    camera.shift = 0;
    std::array<Float3, 4> nodes = square;
    const auto pixel_of = [&](Float3 node) {
      return camera.project(node, size).value_or(Float2{});
    };
    const auto all_in_place = [&](const Image& image) {
      return std::ranges::all_of(nodes,
                                 [&](Float3 node) { return node_near(image, pixel_of(node)); });
    };
    REQUIRE(desktop.shows(all_in_place));

    desktop.move(pixel_of(nodes[1]));
    desktop.input("mousedown 1 mousemove 400 60 mouseup 1");
    nodes[1] = camera.drag(nodes[1], {400, 60}, size);
    REQUIRE(desktop.shows(all_in_place));
    CHECK_FALSE(node_near(desktop.screen(), pixel_of(square[1])));

    // From another side, the dragged node shows that it kept its depth.
    desktop.input("mousemove 20 300 mousedown 1 mousemove 70 310 mouseup 1");
    camera.orbit({50, 10}, size);
    REQUIRE(desktop.shows(all_in_place));

    desktop.input("mousemove 60 300 mousedown 3 mousemove 30 320 mouseup 3 click 5");
    camera.pan({-30, 20}, size);
    camera.zoom(-1);
    REQUIRE(desktop.shows(all_in_place));

    desktop.input("key r");
    nodes = square;
    REQUIRE(desktop.shows(all_in_place));
    check_clean_exit(desktop.quit());
  }
}

TEST_CASE("particles follow the pointer, the keys, the window's size and the scene's file") {
  const Scratch scratch;
  scratch.write("p.npy", npy_bytes({1, 4}, {100.5F, 100.5F, 0, 0}));
  const std::string scene = "[[particles]]\nstart = 'p.npy'\nrepulsion_radius = 30\ndamping = 0\n";
  scratch.write("s.toml", scene + "gravity = [0, 0]\n");
  Desktop desktop(400, 300);
  desktop.open({"view", "s.toml", "--size", "320x200"});
  desktop.input("mousemove 10 190 key h");
  REQUIRE(desktop.shows(colour_at({100, 100}, particle_colour(0))));

  // It is pushed away, and its trail fades to black.
  desktop.input("mousemove 95 100");
  REQUIRE(desktop.shows([](const Image& image) {
    return image.error_at({100, 100}, {}) == 0 && image.brighter_than(100) > 0;
  }));

  desktop.input("mousemove 10 190 key space key r");
  REQUIRE(desktop.shows([](const Image& image) {
    return colour_at({100, 100}, particle_colour(0))(image) && image.brighter_than(0) <= 16;
  }));

  // A broken edit shows its error, in red, over the last good scene.
  const auto shows_error = [](const Image& image) {
    for (int x = 20; x < 200; ++x) {
      for (int y = 130; y < 185; ++y) {
        const Float3 colour = image.at({1.0F * x, 1.0F * y});
        if (colour[0] > 180 && colour[2] < 140) return true;
      }
    }
    return false;
  };
  scratch.write("s.toml", scene + "gravty = [0, 0]\n");
  REQUIRE(desktop.shows(shows_error));
  CHECK(colour_at({100, 100}, particle_colour(0))(desktop.screen()));

  // A step reaches the speed limit, and goes ten pixels.
  scratch.write("s.toml", scene + "gravity = [1e6, 1e6]\nmax_speed = 848.5\n");
  REQUIRE(desktop.shows([&](const Image& image) { return !shows_error(image); }));
  desktop.input("key n");
  REQUIRE(desktop.shows([](const Image& image) {
    // It is drawn up to a step and a quarter behind.
    return image.at({100, 100})[0] > 100 || image.at({97, 97})[0] > 100 ||
           image.at({108, 108})[0] > 100;
  }));
  CHECK(desktop.screen().error_at({115, 115}, {}) == 0);

  // The box is the window, through a new size, hiding and full screen.
  const auto in_corner = [](Float2 pixel) {
    return [=](const Image& image) { return image.at(pixel)[2] > 100; };
  };
  desktop.input("key space");
  REQUIRE(desktop.shows(in_corner({319, 199})));
  desktop.input("windowsize WINDOW 361 241");
  REQUIRE(desktop.shows(in_corner({360, 240})));
  desktop.input("windowunmap --sync WINDOW");
  REQUIRE(desktop.shows([](const Image& image) { return image.brighter_than(0) == 0; }));
  desktop.input("windowmap --sync WINDOW");
  REQUIRE(desktop.shows(in_corner({360, 240})));
  desktop.input("key f");
  REQUIRE(desktop.shows(in_corner({399, 299})));

  const Outcome outcome = desktop.quit();
  CHECK(outcome.status == 0);
  CHECK(outcome.err.c_str() == Contains("s.toml:5"));
  CHECK(outcome.err.c_str() == Contains("\"gravity\""));
}

TEST_CASE("the panel changes a parameter and the back end, and saves the scene") {
  const Scratch scratch;
  scratch.write("scene.toml", "earlier");
  Desktop desktop(640, 680);
  desktop.open({"view", "lattice", "--size", "640x680", "--set", "lattice.cols=12", "--set",
                "lattice.rows=12", "--backend", "cpu"});
  const auto lit = [](Float2 pixel) {
    return [=](const Image& image) { return image.at(pixel)[1] > 70; };
  };
  constexpr Float2 cpu_button{525, 90};
  constexpr Float2 gpu_button{605, 90};
  constexpr Float2 floor_switch{468, 454};
  constexpr Float2 end_of_gravity{611, 286};
  constexpr Float2 save_button{605, 573};
  constexpr Float2 aside{20, 400};

  REQUIRE(desktop.shows(lit(cpu_button)));
  desktop.click(gpu_button);
  desktop.move(aside);
  REQUIRE(desktop.shows(lit(gpu_button)));
  desktop.click(end_of_gravity);
  desktop.click(floor_switch);
  // The first click only asks whether to replace the file.
  desktop.click(save_button);
  desktop.move(aside);
  REQUIRE(desktop.shows(lit(save_button)));
  CHECK(contents("scene.toml") == "earlier");
  desktop.click(save_button);
  REQUIRE(eventually([] { return contents("scene.toml") != "earlier"; }));
  check_clean_exit(desktop.quit());

  const auto saved = std::get<LatticeDef>(io::load_scene("scene.toml").bodies.at(0).def);
  CHECK(saved == LatticeDef{.cols = 12, .rows = 12, .gravity = 25, .wind = 6, .floor = -2.6F});
}

TEST_CASE("a drag carries the cloth under the pointer, which stays there through a reload") {
  const Scratch scratch;
  // A red square in front of a green one. The repeated face earns a warning.
  scratch.write("square.obj", "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3 4\nf 1 2 3\n");
  const auto scene_with = [](const std::string& fabric) {
    const std::string cloth = "[[cloth]]\nmesh = 'square.obj'\nself_collision = false\n";
    return "gravity = [0, 0, 0]\n" + cloth + "translate = [0, 0, -0.2]\nfabric = 'jersey'\n" +
           cloth + "fabric = { like = '" + fabric + "', damping = 1000, air = 0 }\n";
  };
  const auto strongest = [](Float2 pixel, int channel) {
    return [=](const Image& image) {
      const Float3 colour = image.at(pixel);
      return colour[channel] > 90 && colour[channel] == std::ranges::max(colour);
    };
  };
  constexpr Float2 size{480, 360};
  for (const std::string& backend : backend_names()) {
    CAPTURE(backend);
    scratch.write("s.toml", scene_with("flag-nylon"));
    Desktop desktop(480, 360);
    desktop.open({"view", "s.toml", "--size", "480x360", "--backend", backend});
    desktop.input("mousemove 5 355 key h");
    OrbitCamera camera{.shift = -0.25F};
    camera.frame(
        starting_bounds(io::make_world(io::load_scene("s.toml"), {.backend = Backend::cpu})), size);
    camera.shift = 0;
    const auto pixel_of = [&](Float3 point) {
      return camera.project(point, size).value_or(Float2{});
    };
    const Float2 from = pixel_of({0.75F, 0.5F, 0});
    const Float2 to = pixel_of({1.5F, 0.5F, 0});
    REQUIRE(desktop.shows(strongest(from, 0)));
    REQUIRE(desktop.shows([&](const Image& image) { return image.at({475, 180})[2] < 25; }));
    CHECK_FALSE(strongest(to, 0)(desktop.screen()));

    // In small moves, each of which the cloth catches up with.
    desktop.move(from);
    desktop.input("mousedown 1");
    for (const float share : {0.25F, 0.5F, 0.75F, 1.0F}) {
      const Float2 pixel{std::lerp(from[0], to[0], share), std::lerp(from[1], to[1], share)};
      desktop.move(pixel);
      REQUIRE(desktop.shows(strongest(pixel, 0)));
    }
    desktop.input("key space mouseup 1");
    CHECK(desktop.shows(strongest(pixel_of({0.1F, 0.5F, -0.2F}), 1)));

    scratch.write("s.toml", scene_with("denim"));
    REQUIRE(desktop.shows(strongest(to, 2)));
    // The slack green cloth is blue on the heat map.
    desktop.input("key s");
    REQUIRE(desktop.shows(strongest(pixel_of({0.1F, 0.5F, -0.2F}), 2)));
    const Outcome outcome = desktop.quit();
    CHECK(outcome.status == 0);
    CHECK(outcome.err.c_str() == Contains("dropped 1 duplicate face"));
  }
}

TEST_CASE("a fabric's number starts from its preset's, and a cloth scene is saved") {
  const Scratch scratch;
  scratch.write("s.toml",
                "[[cloth]]\nsheet.vertices = [4, 4]\npins = [0, 3]\nfabric = 'wool'\n"
                "[[collider]]\nsphere = { center = [0, -2, 0], radius = 0.5 }\n");
  Desktop desktop(640, 1200);
  desktop.open({"view", "s.toml", "--size", "640x1200", "--backend", "cpu"});
  // The first frame has no panel.
  constexpr Float2 cpu_button{525, 90};
  REQUIRE(desktop.shows([=](const Image& image) { return image.at(cpu_button)[1] > 70; }));
  // `stretch` is the first to have a switch and two sliders, and `density` comes before it.
  const auto is_stretch = [](const Row& row) {
    return row.widths.size() == 3 && row.widths[0] < 30;
  };
  const std::vector<Row> rows = panel_rows(desktop.screen());
  const auto stretch = std::ranges::find_if(rows, is_stretch);
  REQUIRE(stretch != rows.end());
  desktop.click({468, std::prev(stretch)->y});
  desktop.click({611, stretch->y});
  // The last is the file's name, with Save.
  desktop.click({605, rows.back().y});
  REQUIRE(eventually([] { return fs::exists("scene.toml"); }));
  check_clean_exit(desktop.quit());

  INFO(contents("scene.toml"));
  const io::Scene saved = io::load_scene("scene.toml");
  const io::Scene first = io::load_scene("s.toml");
  auto cloth = std::get<ClothDef>(first.bodies[0].def);
  const Fabric wool = fabric_of(cloth);
  cloth.density = wool.density;
  cloth.stretch = WarpWeft(wool.stretch.warp, 1e5);
  CHECK(saved.bodies.at(0).def == BodyDef(cloth));
  CHECK(saved.bodies.at(1).def == first.bodies[1].def);
}

TEST_CASE("a character plays its clip, and its scene is settled after a reset and a reload") {
  const Scratch scratch;
  // The sheet starts level, and so edge on. It has hung down by the time that it is shown.
  const std::string scene =
      "settle = 1\n[[collider]]\nmesh = 'figure'\nfineness = 0\nname = 'figure'\nclip = 'Run'\n"
      "solid = false\n[[cloth]]\nsheet = { size = [0.6, 0.6], vertices = [3, 3] }\n"
      "translate = [0, 1.5, 0.7]\npins = [0, 1, 2]\ndamping = 8\n";
  scratch.write("s.toml", scene + "fabric = 'flag-nylon'\n");
  Desktop desktop(480, 360);
  desktop.open({"view", "s.toml", "--size", "480x360", "--backend", "cpu"});
  desktop.input("mousemove 5 355 key h");
  const auto count = [](const Image& image, int channel) {
    int found = 0;
    for (std::size_t i = 0; i < image.rgba.size(); i += 4)
      found +=
          int{image.rgba[i + channel] > 60 && image.rgba[i + channel] > 1.6 * image.rgba[i + 1]};
    return found;
  };
  const auto hangs = [&](int channel) {
    return [=](const Image& image) { return count(image, channel) > 2000; };
  };
  REQUIRE(desktop.shows(hangs(0)));
  const Image first = desktop.screen();
  REQUIRE(desktop.shows([&](const Image& image) { return image.rgba != first.rgba; }));

  desktop.input("key space key r");
  scratch.write("s.toml", scene + "fabric = 'denim'\n");
  REQUIRE(desktop.shows(hangs(2)));
  check_clean_exit(desktop.quit());
}
