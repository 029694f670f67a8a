// The binary numbers of PLY and glTF files.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <limits>

namespace billow::io {

struct NumberFormat {
  std::size_t bytes;
  double full;  // what stands for 1 when the number is normalized
  double (*read)(const char* from, std::endian order);
};

template <class Number>
inline constexpr NumberFormat number_format{
    sizeof(Number), std::is_integral_v<Number> ? std::numeric_limits<Number>::max() : 1.0,
    [](const char* from, std::endian order) -> double {
      std::array<char, sizeof(Number)> bytes{};
      std::memcpy(bytes.data(), from, sizeof(Number));
      if (order != std::endian::native) std::ranges::reverse(bytes);
      return std::bit_cast<Number>(bytes);
    }};

}  // namespace billow::io
