#include <random>

#include "billow/io/sink.hpp"
#include "io/scratch.hpp"
#include "support/backends.hpp"

namespace billow::test {
namespace {

using doctest::Contains;

// A file that NumPy saved, by way of numpy/make.py.
fs::path numpy(const std::string& name) {
  return fs::path(BILLOW_TESTS_FOLDER) / "io/numpy" / name;
}

std::vector<float> ramp(float first, float step, std::size_t count = 12) {
  std::vector<float> values(count);
  for (std::size_t i = 0; i < count; ++i) values[i] = first + step * static_cast<float>(i);
  return values;
}

std::string with_header(const std::string& dictionary, const std::string& data) {
  const std::size_t length = dictionary.size() + 1;
  return std::string("\x93NUMPY\x01\x00", 8) + static_cast<char>(length & 0xFF) +
         static_cast<char>(length >> 8) + dictionary + '\n' + data;
}

doctest::String reading(const fs::path& file, int columns = 4) {
  return refusal([&] { io::read_npy(file, columns); });
}

TEST_CASE("arrays are read as NumPy saves them") {
  const auto check = [](const Names& names, const std::vector<float>& values) {
    for (const std::string& name : names) {
      CAPTURE(name);
      const io::NpyArray array = io::read_npy(numpy(name + ".npy"), 4);
      CHECK(array.shape == Shape{3, 4});
      CHECK(array.values == values);
    }
  };
  check({"f2", "f4", "f8", "f2-big-endian", "f4-big-endian", "f8-big-endian", "fortran",
         "version-2", "version-3"},
        ramp(-1.75F, 0.75F));
  check({"i1", "i2", "i4", "i8"}, ramp(-7, 3));
  check({"u1", "u2", "u4", "u8"}, ramp(0, 20));
  CHECK(io::read_npy(numpy("fortran-3d.npy")).values == ramp(-1.75F, 0.75F));
  CHECK(io::read_npy(numpy("no-rows.npy"), 4).shape == Shape{0, 4});
}

TEST_CASE("what Billow writes is what NumPy writes, byte for byte") {
  CHECK(npy_bytes({3, 4}, ramp(-1.75F, 0.75F)) == contents(numpy("f4.npy")));
}

TEST_CASE("a long array in Fortran order, under a long header") {
  const Scratch scratch;
  constexpr std::size_t rows = 20'001;
  std::vector<float> by_column;
  for (const float column : {0.0F, 1.0F, 2.0F}) {
    for (const float value : ramp(column, 3, rows)) by_column.push_back(value);
  }
  const std::string data = npy_bytes({rows, 3}, by_column).substr(128);
  const std::string dictionary = "{'descr': '<f4', 'fortran_order': True, 'shape': (20001, 3), }";
  scratch.write("a.npy", with_header(dictionary + std::string(119, ' '), data));
  CHECK(io::read_npy("a.npy", 3).values == ramp(0, 1, 3 * rows));
}

TEST_CASE("files that hold no table of numbers are refused, with the cause") {
  const Scratch scratch;
  CHECK(reading(numpy("complex.npy")) == Contains("has dtype <c16"));
  CHECK(reading(numpy("records.npy")) == Contains("plain numbers"));
  CHECK(reading(numpy("text.npy")) == Contains("plain numbers"));
  CHECK(reading(numpy("archive.npz")) == Contains("is not a .npy file"));
  CHECK(reading(numpy("f4.npy"), 3) == Contains("has shape (3, 4), but must have shape (n, 3)"));
  CHECK(reading(numpy("fortran-3d.npy"), 3) == Contains("has shape (2, 3, 2)"));
  CHECK(reading("missing.npy") == "cannot read missing.npy: No such file or directory");
  CHECK(reading(".") == Contains("Is a directory"));
}

TEST_CASE("a file cut off at any byte is refused") {
  const Scratch scratch;
  const std::string whole = contents(numpy("f4.npy"));
  for (std::size_t size = 0; size < whole.size(); ++size) {
    scratch.write("cut.npy", whole.substr(0, size));
    CHECK(reading("cut.npy") == Contains(size < 8 ? "is not a .npy file" : "is cut off"));
  }
}

TEST_CASE("a header's claims are checked before anything is allocated") {
  const Scratch scratch;
  const auto claiming = [&](const std::string& shape) {
    scratch.write("a.npy",
                  with_header("{'descr': '<f4', 'fortran_order': False, 'shape': " + shape + ", }",
                              std::string(48, '\0')));
    return reading("a.npy");
  };
  CHECK(claiming("(1000000000000, 4)") == Contains("holds only 12 numbers"));
  // 2^62 x 4 is zero in 64 bits.
  CHECK(claiming("(4611686018427387904, 4)") == Contains("is cut off"));
  CHECK(claiming("(99999999999999999999999, 4)") == Contains("is cut off"));
  CHECK(claiming("(-3, 4)") == Contains("plain numbers"));
  CHECK(claiming("") == Contains("plain numbers"));
  CHECK(claiming("()") == Contains("has shape ()"));
  scratch.write("a.npy", std::string("\x93NUMPY\x02\x00\xFF\xFF\xFF\xFF{", 13));
  CHECK(reading("a.npy") == Contains("is cut off in its header"));
}

TEST_CASE("a damaged header gives an Error or an array of the shape it states") {
  const Scratch scratch;
  const std::string whole = contents(numpy("f4.npy"));
  const std::string letters = "{}(),:' \n0139Lf<";
  std::mt19937 random(1);
  int refused = 0;
  for (int trial = 0; trial < 400; ++trial) {
    std::string bytes = whole;
    for (int i = 0; i <= trial % 3; ++i)
      bytes[6 + random() % 66] = letters[random() % letters.size()];
    scratch.write("a.npy", bytes);
    try {
      const io::NpyArray array = io::read_npy("a.npy", 4);
      CHECK(array.values.size() == array.shape.at(0) * 4);
    } catch (const Error& error) {
      refused += error.kind() == ErrorKind::bad_input ? 1 : 0;
    }
  }
  CHECK(refused > 200);
}

TEST_CASE("samples are frame 0, every Nth and the last") {
  const auto frames_of = [](io::Samples samples) {
    std::vector<int> frames{0};
    while (frames.back() < samples.frames) frames.push_back(samples.after(frames.back()));
    CHECK(std::ssize(frames) == samples.count());
    return frames;
  };
  CHECK(frames_of({0, 1}) == std::vector{0});
  CHECK(frames_of({3, 1}) == std::vector{0, 1, 2, 3});
  CHECK(frames_of({6, 3}) == std::vector{0, 3, 6});
  CHECK(frames_of({7, 3}) == std::vector{0, 3, 6, 7});
  CHECK(frames_of({7, INT32_MAX}) == std::vector{0, 7});
}

TEST_CASE("the .npy sink writes the bodies in order, with z = 0 for 2D among 3D") {
  const Scratch scratch;
  // The particles are more than the sink reads at a time.
  const io::Scene scene{.bodies = {{LatticeDef{.cols = 3, .rows = 2}},
                                   {ParticlesDef{.count = 270'000}},
                                   {ParticlesDef{.count = 0}},
                                   {LatticeDef{.cols = 1, .rows = 1}}}};
  for (const TestBackend& backend : backends()) {
    CAPTURE(backend.name);
    World world = io::make_world(scene, backend.options);
    const auto sink = io::open_npy_sink("out.npy", scene, {1, 1});
    std::vector<float> expected;
    for (const int frame : {0, 1}) {
      CHECK(refusal([&] { sink->commit(); }, ErrorKind::io) == Contains("do not match"));
      world.step(1.0 / 60, frame);
      sink->add(world, frame);
      for (const Body body : world.bodies()) {
        const bool flat = dimensions(world.definition(body)) == 2;
        const std::vector<float> positions = world.positions(body);
        for (std::size_t i = 0; i < positions.size(); ++i) {
          expected.push_back(positions[i]);
          if (flat && i % 2 == 1) expected.push_back(0);
        }
      }
    }
    sink->commit();
    const io::NpyArray array = io::read_npy("out.npy");
    CHECK(array.shape == Shape{2, 270'007, 3});
    CHECK(array.values == expected);
  }
}

}  // namespace
}  // namespace billow::test
