// Reads the values of options as numbers, assignments and lists.
#include "tools/command/options/arguments.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "runtime/session/knobs.h"
#include "support/diagnostics/diagnostic.h"
#include "support/text/strings.h"

namespace tare::cli {

std::span<const std::string> Arguments::all(std::string_view option) const {
  const auto found = options.find(option);
  if (found == options.end()) return {};
  return found->second;
}

std::optional<std::string> Arguments::value(std::string_view option) const {
  const auto values = all(option);
  if (values.empty()) return std::nullopt;
  return values.back();
}

std::optional<uint64_t> Arguments::number(std::string_view option, uint64_t least,
                                          uint64_t most) const {
  const auto text = value(option);
  if (!text) return std::nullopt;
  const auto parsed = whole_number(*text);
  if (parsed && *parsed >= least && *parsed <= most) return parsed;
  throw Error(error(fmt::format("`{}` cannot be `{}`", option, *text))
                  .suggest(fmt::format("give a whole number from {} to {}", least, most)));
}

std::vector<Assignment> assignments(const Arguments& arguments, std::string_view option,
                                    std::string_view example) {
  std::vector<Assignment> result;
  for (const std::string& text : arguments.all(option)) {
    const size_t equals = end_of_knob_name(text);
    if (equals == std::string::npos || equals == 0) {
      throw Error(
          error(fmt::format("`{}` needs a name, `=` and a value, but got `{}`", option, text))
              .suggest(fmt::format("write it without spaces, as in `{} {}`", option, example)));
    }
    result.push_back(
        {std::string(io::trim(std::string_view(text).substr(0, equals))), text.substr(equals + 1)});
  }
  return result;
}

std::vector<std::string> comma_list(const Arguments& arguments, std::string_view option) {
  std::vector<std::string> names;
  for (const std::string_view text : arguments.all(option)) {
    for (size_t begin = 0; begin < text.size();) {
      const size_t end = std::min(text.find(',', begin), text.size());
      std::string name(io::trim(text.substr(begin, end - begin)));
      if (std::ranges::count(names, name) > 0)
        throw Error(error(fmt::format("`{}` names `{}` twice", option, name)));
      if (!name.empty()) names.push_back(std::move(name));
      begin = end + 1;
    }
  }
  if (names.empty() && arguments.has(option)) {
    throw Error(error(fmt::format("`{}` names nothing", option))
                    .suggest(fmt::format("list names with commas, as in `{} id,cost`", option)));
  }
  return names;
}

std::optional<uint64_t> whole_number(std::string_view text) {
  uint64_t number = 0;
  const char* end = text.data() + text.size();
  const auto [stop, problem] = std::from_chars(text.data(), end, number);
  if (problem != std::errc{} || stop != end) return std::nullopt;
  return number;
}

}  // namespace tare::cli
