// Cloth at default settings against closed forms.
#include <doctest/doctest.h>

#include "cloth/experiments.hpp"
#include "support/backends.hpp"
#include "support/checks.hpp"

namespace billow::test {
namespace {

doctest::Approx within_5_percent(double exact) {
  return doctest::Approx(exact).epsilon(0.05).scale(0);
}

template <class Check>
void on_every_rig(Check check) {
  for (const TestBackend& backend : backends()) {
    for (const Meshing meshing : {Meshing::regular, Meshing::irregular}) {
      INFO(backend.name, ", ", std::string(name_of(meshing)));
      check(Rig{backend.options, meshing});
    }
  }
}

// Sweeps of many cases run on the CPU alone, as a software adapter is slow.
bool is_quick(const Rig& rig) {
  return rig.options.backend == Backend::cpu || !gpu_info(*rig.options.device).software;
}

double drop_over_reach(const Profile& profile) {
  return -profile.back()[1] / profile.back()[0];
}

double sag(const Profile& profile) {
  return -std::ranges::min(profile, {}, [](const auto& point) { return point[1]; })[1];
}

TEST_CASE("the exact curves give the published figures") {
  CHECK(drop_over_reach(elastica(1)) == doctest::Approx(0.1246).epsilon(1e-3));
  CHECK(drop_over_reach(elastica(8)) == doctest::Approx(0.8843).epsilon(1e-3));
  CHECK(sag(exact_catenary(1.05)) == doctest::Approx(0.13930).epsilon(1e-4));
  CHECK(sag(exact_catenary(1.5)) == doctest::Approx(0.50263).epsilon(1e-4));
}

TEST_CASE("a cantilever follows the elastica") {
  on_every_rig([](const Rig& rig) {
    for (const double load : is_quick(rig) ? std::vector{1.0, 8.0, 100.0} : std::vector{30.0}) {
      CHECK(drop_over_reach(cantilever(rig, load)) ==
            within_5_percent(drop_over_reach(elastica(load))));
    }
  });
}

TEST_CASE("a hanging strip lengthens by its weight, along the warp and along the weft") {
  on_every_rig([](const Rig& rig) {
    const auto exact = [](double stretch) { return 0.2 * standard_gravity / (2 * stretch); };
    CHECK(hanging_strip(rig, {30, 90}) == within_5_percent(exact(90)));
    CHECK(hanging_strip(rig, {30, 90}, true) == within_5_percent(exact(30)));
    if (!is_quick(rig)) return;
    for (const float stretch : {10.0F, 300.0F, 1000.0F}) {
      CHECK(hanging_strip(rig, stretch) == within_5_percent(exact(stretch)));
    }
  });
}

TEST_CASE("a limp strip hangs as a catenary") {
  on_every_rig([](const Rig& rig) {
    for (const double length : is_quick(rig) ? std::vector{1.05, 1.2, 1.5} : std::vector{1.05}) {
      CHECK(sag(catenary(rig, length)) == within_5_percent(sag(exact_catenary(length))));
    }
  });
}

TEST_CASE("a patch holds on a slope, and past the angle of friction slides") {
  on_every_rig([](const Rig& rig) {
    CHECK(incline(rig, 26) < 1e-3);
    CHECK(incline(rig, 28) == within_5_percent(exact_incline(28)));
    CHECK(incline(rig, 60) == within_5_percent(exact_incline(60)));
  });
}

TEST_CASE("the presets drape within their fabrics' bands") {
  struct Band {
    FabricPreset fabric;
    double low, high;
  };
  for (const Meshing meshing : {Meshing::regular, Meshing::irregular}) {
    for (const auto& [fabric, low, high] : {Band{FabricPreset::silk, 0.20, 0.40},
                                            {FabricPreset::cotton, 0.60, 0.76},
                                            {FabricPreset::wool, 0.40, 0.70},
                                            {FabricPreset::denim, 0.70, 0.90},
                                            {FabricPreset::leather, 0.47, 0.70}}) {
      const double coefficient = drape_coefficient({{.backend = Backend::cpu}, meshing}, fabric);
      INFO(static_cast<int>(fabric), ", ", std::string(name_of(meshing)));
      CHECK(coefficient > low);
      CHECK(coefficient < high);
    }
  }
}

TEST_CASE("one fabric sags alike at any resolution and frame rate, and comes to rest") {
  for (const Meshing meshing : {Meshing::regular, Meshing::irregular}) {
    std::vector<double> sags;
    for (const auto& [cells, rate] :
         {std::pair{16, 30}, {16, 60}, {16, 240}, {32, 30}, {32, 240}, {64, 60}}) {
      const Int2 vertices{cells + 1, cells + 1};
      ClothDef def = make_sheet(meshing, {1, 1}, vertices);
      def.pins = rows_of(vertices, 0, 1);
      for (const int pin : rows_of(vertices, cells, 1)) def.pins.push_back(pin);
      def.damping = 12;
      World world({.backend = Backend::cpu});
      const Body body = world.add(def);
      world.step(1.0 / rate, rate * 3 / 2);
      const std::vector<float> p = world.positions(body);
      // The middle of a free edge, which every meshing has a vertex at.
      sags.push_back(-p[3 * (cells / 2 * (cells + 1)) + 1]);
      INFO(cells, " cells at ", rate, " Hz");
      CHECK(largest_speed(world, body) < 5e-3);
    }
    CHECK(std::ranges::max(sags) == within_5_percent(std::ranges::min(sags)));
  }
}

}  // namespace
}  // namespace billow::test
