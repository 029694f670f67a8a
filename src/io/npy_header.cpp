// The header of a .npy file, through xtensor. No other file includes it: it is slow to compile.
#include "npy_header.hpp"

#include <xtensor/io/xnpy.hpp>

#include "billow/error.hpp"
#include "billow/io/npy.hpp"

namespace billow::io {
namespace {

// An array of plain numbers needs about 120 bytes.
constexpr std::size_t longest_header = 1024;

}  // namespace

NpyHeader read_npy_header(std::istream& stream, const std::string& name) {
  const auto error = [&](const char* problem) {
    return Error(ErrorKind::bad_input, name + " " + problem);
  };
  unsigned char major = 0;
  unsigned char minor = 0;
  try {
    xt::detail::read_magic(stream, &major, &minor);
  } catch (const std::runtime_error&) {
    throw error("is not a .npy file; save one array with numpy.save");
  }
  if (major < 1 || major > 3) throw error("has a .npy version other than 1, 2 or 3");

  // xtensor's own functions for this misread bytes above 127, and allocate whatever is claimed.
  std::size_t length = 0;
  for (int byte = 0; byte < (major == 1 ? 2 : 4); ++byte) {
    length |= static_cast<std::size_t>(stream.get() & 0xFF) << (8 * byte);
  }
  std::string text(std::min(length, longest_header), ' ');
  if (!stream.read(text.data(), std::ssize(text))) throw error("is cut off in its header");

  const char* const not_numbers = "does not have the header of an array of plain numbers";
  // The parser takes it for granted that there is a shape, and that it is made of digits.
  std::erase(text, ' ');
  if (length > longest_header || !std::regex_search(text, std::regex(R"('shape':\([\d,L]*\))"))) {
    throw error(not_numbers);
  }
  NpyHeader header;
  try {
    xt::detail::parse_header(text, header.type, &header.fortran_order, header.shape);
  } catch (const std::runtime_error&) {
    throw error(not_numbers);
  }
  return header;
}

std::string npy_header(std::span<const std::size_t> shape) {
  std::ostringstream out;
  xt::detail::write_header(out, xt::detail::build_typestring<float>(), false, shape);
  return out.str();
}

}  // namespace billow::io
