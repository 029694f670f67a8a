// The numbers of a .npy file, converted piece by piece, so that only the result is ever whole.
#include "billow/io/npy.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <new>
#include <xtl/xhalf_float.hpp>

#include "billow/billow.hpp"
#include "input_file.hpp"
#include "npy_header.hpp"

namespace billow::io {
namespace {

struct NumberType {
  std::string_view code;
  std::size_t bytes;
  void (*convert)(const char* from, std::span<float> to);
};

template <class Number>
constexpr NumberType number_type(std::string_view code) {
  return {code, sizeof(Number), [](const char* from, std::span<float> to) {
            for (float& value : to) {
              std::array<char, sizeof(Number)> bytes{};
              std::memcpy(bytes.data(), from, sizeof(Number));
              value = static_cast<float>(std::bit_cast<Number>(bytes));
              from += sizeof(Number);
            }
          }};
}

constexpr std::array number_types{
    number_type<xtl::half_float>("f2"), number_type<float>("f4"),
    number_type<double>("f8"),          number_type<std::int8_t>("i1"),
    number_type<std::int16_t>("i2"),    number_type<std::int32_t>("i4"),
    number_type<std::int64_t>("i8"),    number_type<std::uint8_t>("u1"),
    number_type<std::uint16_t>("u2"),   number_type<std::uint32_t>("u4"),
    number_type<std::uint64_t>("u8"),   number_type<std::uint8_t>("b1")};

// As Python prints it.
std::string format_shape(std::span<const std::size_t> shape) {
  std::string text;
  for (const std::size_t length : shape) {
    text += (text.empty() ? "" : ", ") + std::to_string(length);
  }
  return '(' + text + (shape.size() == 1 ? ",)" : ")");
}

// Where the number that comes `index`th in Fortran order belongs in C order.
std::size_t c_index(std::size_t index, std::span<const std::size_t> shape) {
  std::size_t result = 0;
  for (const std::size_t length : shape) {
    result = result * length + index % length;
    index /= length;
  }
  return result;
}

bool read_numbers(std::istream& stream, const NpyHeader& header, const NumberType& type,
                  std::span<float> out) {
  constexpr std::size_t piece = 16'384;
  const bool swapped = header.type[0] == (std::endian::native == std::endian::little ? '>' : '<');
  std::vector<char> bytes;
  std::vector<float> unordered;
  for (std::size_t first = 0; first < out.size(); first += piece) {
    const std::size_t count = std::min(piece, out.size() - first);
    bytes.resize(count * type.bytes);
    if (!stream.read(bytes.data(), std::ssize(bytes))) return false;
    for (std::size_t at = 0; swapped && at < bytes.size(); at += type.bytes) {
      std::ranges::reverse(std::span(bytes).subspan(at, type.bytes));
    }
    if (header.fortran_order) {
      unordered.resize(count);
      type.convert(bytes.data(), unordered);
      for (std::size_t i = 0; i < count; ++i) out[c_index(first + i, header.shape)] = unordered[i];
    } else {
      type.convert(bytes.data(), out.subspan(first, count));
    }
  }
  return true;
}

}  // namespace

NpyArray read_npy(const std::filesystem::path& file, int columns) {
  const auto error = [&](const std::string& problem, ErrorKind kind = ErrorKind::bad_input) {
    return Error(kind, file.string() + " " + problem);
  };
  std::ifstream stream = open_input(file);
  const NpyHeader header = read_npy_header(stream, file.string());
  const std::string shape = "shape " + format_shape(header.shape);

  const auto type = std::ranges::find(number_types, header.type.substr(1), &NumberType::code);
  if (type == number_types.end()) {
    throw error("has dtype " + header.type + "; save it as float32 or float64");
  }
  const bool column = columns == 1 && header.shape.size() == 1;
  if (columns > 0 && !column &&
      (header.shape.size() != 2 || std::cmp_not_equal(header.shape[1], columns))) {
    throw error("has " + shape + ", but must have shape (n, " + std::to_string(columns) + ')');
  }

  std::error_code no_size;
  const std::uintmax_t size = std::filesystem::file_size(file, no_size);
  if (no_size) throw error("is not a regular file");
  const std::uintmax_t held = (size - static_cast<std::uintmax_t>(stream.tellg())) / type->bytes;
  // In floating point, because a damaged shape overflows any integer.
  double claimed = 1;
  for (const std::size_t length : header.shape) claimed *= static_cast<double>(length);
  if (!(claimed <= static_cast<double>(held))) {
    throw error("is cut off: it claims " + shape + ", but holds only " + std::to_string(held) +
                " numbers");
  }

  NpyArray array{header.shape, {}};
  const auto count = static_cast<std::size_t>(claimed);
  try {
    require_host_memory(count * sizeof(float));
    array.values.resize(count);
  } catch (const Error& refusal) {
    throw error(std::string("is too large: ") + refusal.what(), ErrorKind::out_of_memory);
  } catch (const std::bad_alloc&) {
    throw error("does not fit in memory", ErrorKind::out_of_memory);
  }
  if (!read_numbers(stream, header, *type, array.values))
    throw error("could not be read to its end");
  return array;
}

}  // namespace billow::io
