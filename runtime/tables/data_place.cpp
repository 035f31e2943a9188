// A file's own name may hold `:` or `,`, so the disk says where the name ends.
#include "runtime/tables/data_place.h"

#include <charconv>
#include <filesystem>

namespace tare::io {

std::optional<FileLine> file_line_of(std::string_view place) {
  for (size_t end = place.size(); end != 0 && end != std::string_view::npos;
       end = place.find_last_of(":,", end - 1)) {
    FileLine found{std::string(place.substr(0, end))};
    std::error_code ignored;
    if (!std::filesystem::is_regular_file(found.file, ignored)) continue;
    if (place.substr(end).starts_with(':'))
      std::from_chars(place.data() + end + 1, place.data() + place.size(), found.line);
    return found;
  }
  return std::nullopt;
}

}  // namespace tare::io
