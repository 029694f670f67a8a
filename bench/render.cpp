// A whole frame at 1920x1080: the step, and a picture of it.
#include <array>
#include <format>
#include <random>

#include "billow/render/renderer.hpp"
#include "harness.hpp"
#include "render/shaders.hpp"
#include "render/webgpu.hpp"

namespace billow::bench {
namespace {

using render::NativeDevice;

constexpr render::Size size{1920, 1080};

constexpr std::string_view point_list = R"(
struct Point {
  @builtin(position) clip: vec4f,
  @location(0) @interpolate(flat) colour: vec3f,
}

@vertex
fn vertex(@location(0) particle: vec4f) -> Point {
  let t = min(length(particle.zw) / 800, 1.0);
  let pixel = min(particle.xy, vec2f(1919.5, 1079.5));
  return Point(vec4f(pixel / vec2f(960, -540) + vec2f(-1, 1), 0, 1),
               mix(PARTICLE_SLOW, PARTICLE_FAST, t) * mix(PARTICLE_DIMMEST, 1.0, t));
}

@fragment
fn fragment(point: Point) -> @location(0) vec4f {
  return vec4f(point.colour, 1);
}
)";

// The same step, then one opaque point for each particle, with no trails.
class PointList {
 public:
  explicit PointList(NativeDevice& device)
      : recorder_(device),
        pipeline_(render::make_render(
            device, {.wgsl = render::with_look(point_list),
                     .vertex = "vertex",
                     .fragment = "fragment",
                     .buffers = render::vec4_buffers(1, WGPUVertexStepMode_Vertex),
                     .topology = WGPUPrimitiveTopology_PointList})),
        picture_(render::make_texture(device, size, render::picture_format,
                                      WGPUTextureUsage_RenderAttachment)) {}

  void draw(const World& world) {
    const render::RenderPass pass = recorder_.begin_pass(picture_.view.get());
    wgpuRenderPassEncoderSetPipeline(pass.get(), pipeline_.get());
    for (const DevicePart& part : world.device_parts(world.bodies()[0])) {
      wgpuRenderPassEncoderSetVertexBuffer(pass.get(), 0, recorder_.device().buffer(part.head), 0,
                                           WGPU_WHOLE_SIZE);
      wgpuRenderPassEncoderDraw(pass.get(), static_cast<std::uint32_t>(part.count), 1, 0, 0);
    }
    wgpuRenderPassEncoderEnd(pass.get());
    recorder_.submit();
  }

 private:
  render::Recorder recorder_;
  render::RenderPipeline pipeline_;
  render::Texture picture_;
};

template <class Draw>
Work frames(World& world, Draw draw) {
  return [&world, draw](int repeats) {
    for (int i = 0; i < repeats; ++i) {
      world.step(frame_time);
      draw();
    }
    world.finish();
  };
}

// A way for particles to lie that lasts however long they are stepped.
struct Arrangement {
  const char* name;
  Float2 gravity;
  float damping;
  Float2 region;  // px, out of the box's bottom right corner
  float speed;    // px/s, the most along each axis
};

constexpr std::array arrangements{
    Arrangement{"spread out", {0, 0}, 1, {1920, 1080}, 560},
    Arrangement{"bouncing on the floor", {0, 600}, 1, {1920, 20}, 30},
    Arrangement{"at rest on the floor", {0, 600}, 0.9F, {1920, 0}, 2},
    Arrangement{"in one corner", {600, 600}, 0.9F, {0, 0}, 2},
};

void arrange(World& world, ParticlesDef def, const Arrangement& arrangement) {
  def.gravity = arrangement.gravity;
  def.damping = arrangement.damping;
  const Body body = world.bodies()[0];
  world.update(body, def);
  std::mt19937_64 random(1);
  std::vector<float> rows;
  const auto count = static_cast<std::size_t>(def.count.value);
  for (std::size_t first = 0; first < count; first += rows.size() / 4) {
    rows.resize(4 * std::min<std::size_t>(count - first, 1 << 20));
    for (std::size_t at = 0; at < rows.size(); at += 4) {
      const std::uint64_t bits = random();
      const auto share = [&](int i) { return static_cast<float>(bits >> 16 * i & 0xffff) / 65536; };
      for (int axis = 0; axis < 2; ++axis) {
        rows[at + axis] = def.box[axis] - share(axis) * arrangement.region[axis];
        rows[at + 2 + axis] = (2 * share(2 + axis) - 1) * arrangement.speed;
      }
    }
    world.write(body, first, rows);
  }
}

std::string format_budget(const Timing& timing, double most_ms) {
  return std::format("{} (target {:.3g}){}", format_timing(timing), most_ms,
                     timing.ms > most_ms ? " MISSED" : "");
}

void draw_particles() {
  const std::shared_ptr<gpu::Device> device = timed_gpu();
  if (!device) return;
  render::Renderer renderer(device, size);
  PointList plain(dynamic_cast<NativeDevice&>(*device));
  print_heading("Particles, stepped and drawn at 1920x1080 on " + device->info().name,
                {"Particles", "Lying", "Step alone", "With trails", "With a point list", "Ratio"});
  for (const int count : {10'000, 100'000, 1'000'000, 10'000'000, 100'000'000}) {
    if (device->info().software && count > 1'000'000) break;
    const ParticlesDef def{.count = count};
    World world({.backend = Backend::gpu, .device = device});
    world.add(def);
    for (const Arrangement& arrangement : arrangements) {
      arrange(world, def, arrangement);
      const std::vector<Timing> times = race(
          {stepping(world), frames(world, [&] { renderer.draw(world, {.elapsed = frame_time}); }),
           frames(world, [&] { plain.draw(world); })},
          15);
      const double ratio = times[2].ms / times[1].ms;
      print_row({std::to_string(count), arrangement.name, format_timing(times[0]),
                 count == 100'000'000 ? format_budget(times[1], 4) : format_timing(times[1]),
                 format_timing(times[2]),
                 count >= 1'000'000 ? format_ratio(ratio, 3) : std::format("{:.2f}x", ratio)});
    }
  }
}

void draw_lattices() {
  const std::shared_ptr<gpu::Device> device = timed_gpu();
  if (!device) return;
  render::Renderer renderer(device, size);
  print_heading("A lattice, stepped and drawn at 1920x1080 on " + device->info().name,
                {"Nodes", "Step alone", "With springs", "With a surface"});
  for (const int side : {56, 256, 1024, 4096}) {
    if (device->info().software && side > 56) break;
    World world({.backend = Backend::gpu, .device = device});
    world.add(LatticeDef{.cols = side, .rows = side, .pins = PinPattern::top_row, .wind = 6});
    world.step(frame_time, 60);
    std::vector<std::string> row{std::format("{}²", side),
                                 format_timing(race({stepping(world)}, 15)[0])};
    for (const auto style : {render::Style::springs, render::Style::surface}) {
      // Stepping goes on while it is timed, so the lattice is framed afresh.
      render::View view{.stage = render::current_bounds(world), .style = style};
      view.camera.frame(view.stage, size.floats());
      const Timing timing = race({frames(world, [&] { renderer.draw(world, view); })}, 15)[0];
      row.push_back(side == 1024 ? format_budget(timing, 1000.0 / 60) : format_timing(timing));
    }
    print_row(row);
  }
}

// Equal sheets that hang from two corners, in a square.
std::vector<BodyDef> hanging_sheets(int across, int side) {
  std::vector<BodyDef> sheets;
  for (int row = 0; row < across; ++row) {
    for (int column = 0; column < across; ++column) {
      const Float3 place{1.2F * static_cast<float>(column), 1.2F * static_cast<float>(row), 0};
      sheets.emplace_back(
          ClothDef{.sheet_vertices = {side, side}, .translate = place, .pins = {0, side - 1}});
    }
  }
  return sheets;
}

void draw_cloths() {
  const std::shared_ptr<gpu::Device> device = timed_gpu();
  if (!device) return;
  render::Renderer renderer(device, size);
  print_heading("Cloths, stepped and drawn at 1920x1080 on " + device->info().name,
                {"Cloths", "Vertices each", "Step alone", "With a picture"});
  for (const auto& [across, side] : {std::pair{1, 64}, {16, 8}, {1, 512}, {16, 32}, {64, 32}}) {
    if (device->info().software && across * side > 128) break;
    World world(hanging_sheets(across, side), {.backend = Backend::gpu, .device = device});
    render::View view{.stage = starting_bounds(world)};
    view.camera.frame(view.stage, size.floats());
    world.step(frame_time, 30);
    const std::vector<Timing> times =
        race({stepping(world), frames(world, [&] { renderer.draw(world, view); })}, 15);
    print_row({std::to_string(across * across), std::format("{}²", side), format_timing(times[0]),
               format_timing(times[1])});
  }
}

const Suite cloths("draw-cloth", "Cloths stepped and drawn", draw_cloths);
const Suite particles("draw-particles", "Particles stepped and drawn, beside a point list",
                      draw_particles);
const Suite lattices("draw-lattice", "Lattices stepped and drawn", draw_lattices);

}  // namespace
}  // namespace billow::bench
