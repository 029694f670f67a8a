// NumPy's .npy files.
#pragma once

#include <cstddef>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

namespace billow::io {

struct NpyArray {
  std::vector<std::size_t> shape;
  std::vector<float> values;  // with the last index changing fastest
};

// Reads floats of 16, 32 or 64 bits, integers or booleans, in either byte order and in C or Fortran
// order. With `columns`, the shape must be (n, columns), or (n,) for one. Throws
// ErrorKind::bad_input or out_of_memory before it allocates.
NpyArray read_npy(const std::filesystem::path& file, int columns = 0);

// What comes before the numbers in a file of float32 with this shape.
std::string npy_header(std::span<const std::size_t> shape);

}  // namespace billow::io
