#pragma once

#include <cstddef>
#include <istream>
#include <string>
#include <vector>

namespace billow::io {

struct NpyHeader {
  std::string type;  // byte order, kind and size, such as "<f4"
  bool fortran_order = false;
  std::vector<std::size_t> shape;
};

// Leaves the stream at the first number. Throws ErrorKind::bad_input, calling the file `name`.
NpyHeader read_npy_header(std::istream& stream, const std::string& name);

}  // namespace billow::io
