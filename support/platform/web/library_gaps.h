// Makes Emscripten's libc++ like libstdc++ where Tare relies on that. The build puts it before
// every file.
#pragma once

#include <version>

// An iterator of an array or of a view of text is then a pointer.
#undef _LIBCPP_ABI_USE_WRAP_ITER_IN_STD_ARRAY
#undef _LIBCPP_ABI_USE_WRAP_ITER_IN_STD_STRING_VIEW

#include <fast_float/fast_float.h>

#include <charconv>
#include <cmath>
#include <string_view>

namespace std {  // NOLINT(cert-dcl58-cpp)

// It has this only for whole numbers.
inline from_chars_result from_chars(const char* first, const char* last, double& number) {
  double read = 0;
  const auto [stop, problem] = fast_float::from_chars(first, last, read);
  if (problem != errc()) return {stop, problem};
  const string_view text(first, stop);
  const bool has_size = text.find_first_of("123456789") < text.find_first_of("eE");
  if (has_size && (read == 0 || isinf(read))) return {stop, errc::result_out_of_range};
  number = read;
  return {stop, problem};
}

}  // namespace std
