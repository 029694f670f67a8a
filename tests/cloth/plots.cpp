// billow-plots FOLDER runs the experiments on the CPU, writes the plots of docs/validation.md into
// FOLDER and prints that page's tables.
#include <algorithm>
#include <cmath>
#include <filesystem>
#include <format>
#include <fstream>
#include <iostream>

#include "cloth/experiments.hpp"

namespace billow::test {
namespace {

using Path = std::filesystem::path;

// Mid-tones on no background, which show on light and dark pages alike.
constexpr const char* ink = "#7d8590";
constexpr const char* blue = "#2f81f7";
constexpr const char* orange = "#db6d28";

constexpr std::array meshings{Meshing::regular, Meshing::irregular};

Rig rig_of(Meshing meshing) {
  return {{.backend = Backend::cpu, .threads = 1}, meshing};
}

struct Axis {
  const char* title;
  double low, high;
  std::vector<double> ticks;
  bool logarithmic = false;

  // 0 at `low` and 1 at `high`.
  [[nodiscard]] double share(double value) const {
    return logarithmic ? std::log(value / low) / std::log(high / low)
                       : (value - low) / (high - low);
  }
};

class Plot {
 public:
  Plot(Axis x, Axis y, double height, const char* reference = "exact")
      : x_(std::move(x)), y_(std::move(y)), height_(height) {
    for (const double tick : x_.ticks) {
      rule(across(tick), top, across(tick), top + height_, 1, 0.25);
      text(across(tick), top + height_ + 18, "middle", std::format("{}", tick));
    }
    for (const double tick : y_.ticks) {
      rule(left, down(tick), left + width, down(tick), 1, 0.25);
      text(left - 8, down(tick) + 4, "end", std::format("{}", tick));
    }
    text(left + width / 2, top + height_ + 38, "middle", x_.title);
    body_ += R"svg(<g transform="rotate(-90)">)svg";
    text(-top - height_ / 2, 16, "middle", y_.title);
    body_ += "</g>\n";

    rule(left, 14, left + 20, 14, 1.5, 1);
    text(left + 26, 18, "start", reference);
    for (const Meshing meshing : meshings) {
      const double at = left + (meshing == Meshing::regular ? 150 : 280);
      mark(at, 14, meshing);
      text(at + 10, 18, "start", std::format("{} mesh", name_of(meshing)));
    }
  }

  void curve(const Profile& points) {
    body_ += std::format(R"(<polyline fill="none" stroke="{}" stroke-width="1.5" points=")", ink);
    const std::size_t stride = std::max<std::size_t>(points.size() / 50, 1);
    for (std::size_t i = 0; i < points.size(); i += stride) {
      body_ += std::format("{:.1f},{:.1f} ", across(points[i][0]), down(points[i][1]));
    }
    body_ += "\"/>\n";
  }

  void marks(const Profile& points, Meshing meshing) {
    for (const auto& [x, y] : points) mark(across(x), down(y), meshing);
  }

  void band(double x, double low, double high) {
    rule(across(x), down(low), across(x), down(high), 24, 0.3);
  }

  void label(double x, double y, const char* anchor, const std::string& words) {
    text(across(x), down(y), anchor, words);
  }

  void save(const Path& path) const {
    std::ofstream file(path);
    file << std::format(R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" )"
                        R"(viewBox="0 0 {0} {1}" font-family="sans-serif" font-size="13" )"
                        R"(fill="{2}">)",
                        left + width + 24, top + height_ + 48, ink)
         << '\n'
         << body_ << "</svg>\n";
    if (!file.flush()) throw std::runtime_error("cannot write " + path.string());
  }

 private:
  // Of the area inside the axes, px.
  static constexpr double left = 64;
  static constexpr double top = 36;
  static constexpr double width = 440;

  [[nodiscard]] double across(double x) const { return left + width * x_.share(x); }
  [[nodiscard]] double down(double y) const { return top + height_ * (1 - y_.share(y)); }

  void rule(double x1, double y1, double x2, double y2, double thickness, double opacity) {
    body_ += std::format(
        R"(<path d="M{:.1f} {:.1f}L{:.1f} {:.1f}" stroke="{}" stroke-width="{}" opacity="{}"/>)"
        "\n",
        x1, y1, x2, y2, ink, thickness, opacity);
  }

  void text(double x, double y, const char* anchor, const std::string& words) {
    body_ += std::format("<text x=\"{:.1f}\" y=\"{:.1f}\" text-anchor=\"{}\">{}</text>\n", x, y,
                         anchor, words);
  }

  // A dot fits inside a ring, so both show where they agree.
  void mark(double x, double y, Meshing meshing) {
    body_ += std::format("<circle cx=\"{:.1f}\" cy=\"{:.1f}\" {}/>\n", x, y,
                         meshing == Meshing::regular
                             ? std::format(R"(r="4.5" fill="none" stroke="{}")", blue)
                             : std::format(R"(r="2.2" fill="{}")", orange));
  }

  Axis x_;
  Axis y_;
  double height_;  // px
  std::string body_;
};

void print_head(const char* title, const char* cause, const char* reference = "Exact") {
  std::cout << std::format("\n## {}\n\n| {} | {} | Regular | Irregular |\n|---|---|---|---|\n",
                           title, cause, reference);
}

// `measure` takes a meshing. Errors beyond 5% are bold.
template <class Measure>
void print_row(double cause, double exact, Measure measure) {
  std::cout << std::format("| {} | {:.4g} |", cause, exact);
  for (const Meshing meshing : meshings) {
    const double ours = measure(meshing);
    const double error = exact == 0 ? 0 : 100 * (ours / exact - 1);
    std::cout << (exact == 0 ? std::format(" {:.4f} |", ours)
                             : std::format(" {0:.4g} ({2}{1:+.1f}%{2}) |", ours, error,
                                           std::abs(error) > 5 ? "**" : ""));
  }
  std::cout << '\n';
}

void plot_cantilever(const Path& folder) {
  const auto slope = [](const Profile& strip) { return -strip.back()[1] / strip.back()[0]; };
  Plot plot({"reach / length", 0, 1.1, {0, 0.2, 0.4, 0.6, 0.8, 1}},
            {"height / length", -1, 0, {-1, -0.8, -0.6, -0.4, -0.2, 0}}, 400);
  print_head("Cantilever: tip drop / tip reach", "Γ");
  for (const double load : {1, 3, 8, 30, 100, 300}) {
    const Profile exact = elastica(load);
    plot.curve(exact);
    plot.label(exact.back()[0] + 0.02, exact.back()[1] - 0.02, "start", std::format("{}", load));
    print_row(load, slope(exact), [&](Meshing meshing) {
      const Profile ours = cantilever(rig_of(meshing), load);
      plot.marks(ours, meshing);
      return slope(ours);
    });
  }
  plot.save(folder / "cantilever.svg");
}

void plot_hanging_strip(const Path& folder) {
  const auto exact = [](double stretch) { return 1000 * 0.2 * standard_gravity / (2 * stretch); };
  Plot plot({"stretch stiffness, N/m", 7, 14'000, {10, 100, 1000, 10'000}, true},
            {"lengthening, mm", 0.05, 150, {0.1, 1, 10, 100}, true}, 260);
  plot.curve({{10, exact(10)}, {10'000, exact(10'000)}});
  print_head("Hanging strip: lengthening, mm", "K, N/m");
  for (const double stretch : {10, 30, 100, 300, 1000, 3000, 10'000}) {
    print_row(stretch, exact(stretch), [&](Meshing meshing) {
      const double ours = 1000 * hanging_strip(rig_of(meshing), static_cast<float>(stretch));
      plot.marks({{stretch, ours}}, meshing);
      return ours;
    });
  }
  plot.save(folder / "hanging-strip.svg");
}

void plot_catenary(const Path& folder) {
  const auto sag = [](const Profile& strip) {
    return -std::ranges::min(strip, {}, [](const auto& point) { return point[1]; })[1];
  };
  Plot plot({"along the span, m", 0, 1, {0, 0.25, 0.5, 0.75, 1}},
            {"height, m", -0.55, 0, {-0.5, -0.4, -0.3, -0.2, -0.1, 0}}, 242);
  print_head("Catenary: sag, m", "Length, m");
  for (const double length : {1.01, 1.05, 1.2, 1.5}) {
    const Profile exact = exact_catenary(length);
    plot.curve(exact);
    const double aside = length < 1.05 ? 0.02 : -0.045;  // m; the top two curves lie close
    plot.label(0.5, aside - sag(exact), "middle", std::format("{} m", length));
    print_row(length, sag(exact), [&](Meshing meshing) {
      const Profile ours = catenary(rig_of(meshing), length);
      plot.marks(ours, meshing);
      return sag(ours);
    });
  }
  plot.save(folder / "catenary.svg");
}

void plot_incline(const Path& folder) {
  Plot plot({"slope, °", 0, 80, {0, 20, 40, 60, 80}},
            {"acceleration, m/s²", -0.4, 9, {0, 2, 4, 6, 8}}, 220);
  Profile exact;
  for (int degrees = 0; degrees <= 80; ++degrees)
    exact.push_back({1.0 * degrees, exact_incline(degrees)});
  plot.curve(exact);
  print_head("Incline: acceleration, m/s²", "Slope, °");
  for (const double degrees : {10, 26, 28, 35, 45, 60, 75}) {
    print_row(degrees, exact_incline(degrees), [&](Meshing meshing) {
      const double ours = incline(rig_of(meshing), degrees);
      plot.marks({{degrees, ours}}, meshing);
      return ours;
    });
  }
  plot.save(folder / "incline.svg");
}

void plot_drape(const Path& folder) {
  struct Sample {
    const char* name;
    FabricPreset fabric;
    double low = 0, high = 0;  // %; both 0 where there is no band
  };
  const std::array<Sample, 7> samples{{{"silk", FabricPreset::silk, 20, 40},
                                       {"cotton", FabricPreset::cotton, 60, 76},
                                       {"jersey", FabricPreset::jersey},
                                       {"wool", FabricPreset::wool, 40, 70},
                                       {"denim", FabricPreset::denim, 70, 90},
                                       {"leather", FabricPreset::leather, 47, 70},
                                       {"flag-nylon", FabricPreset::flag_nylon, 20, 40}}};
  Plot plot({"preset", 0, samples.size(), {}},
            {"drape coefficient, %", 0, 100, {0, 20, 40, 60, 80, 100}}, 220, "band");
  print_head("Cusick drape: coefficient, %", "Preset", "Band");
  double x = 0.5;
  for (const auto& [name, fabric, low, high] : samples) {
    plot.label(x, -8, "middle", name);
    plot.band(x, low, high);
    std::cout << std::format("| `{}` | {} |", name,
                             high > 0 ? std::format("{} to {}", low, high) : "none");
    for (const Meshing meshing : meshings) {
      const double ours = 100 * drape_coefficient(rig_of(meshing), fabric);
      plot.marks({{x, ours}}, meshing);
      std::cout << std::format(" {:.1f} |", ours);
    }
    std::cout << '\n';
    ++x;
  }
  plot.save(folder / "drape.svg");
}

}  // namespace
}  // namespace billow::test

int main(int argc, char** argv) {
  using namespace billow::test;
  try {
    if (argc != 2 || !std::filesystem::is_directory(argv[1])) {
      std::cerr << "usage: billow-plots FOLDER, which must exist\n";
      return 2;
    }
    for (const auto plot :
         {plot_cantilever, plot_hanging_strip, plot_catenary, plot_incline, plot_drape}) {
      plot(argv[1]);
    }
  } catch (const std::exception& error) {
    std::cerr << "billow-plots: " << error.what() << '\n';
    return 1;
  }
}
