// What an analysis is asked, checked against the options that it declares.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <map>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "runtime/analysis/registry/analysis.h"

namespace tare::registry {

class Request {
 public:
  // Throws `Error` for an option that is unknown, left out or of the wrong kind. A missing value
  // or an empty list is left out. Messages put `prefix` before the name of an option.
  Request(const Analysis& analysis, const Record& given, std::string_view prefix = "");

  // Of a flag, whether it is true.
  bool has(std::string_view option) const { return values_.contains(option); }
  // These two are empty for an option that was left out.
  std::string text(std::string_view option) const;
  std::vector<std::string> texts(std::string_view option) const;
  // Of a count, a share or seconds.
  double number(std::string_view option) const;
  // Of a count, but no more than memory could hold.
  size_t size(std::string_view option) const {
    return static_cast<size_t>(std::min<uint64_t>(static_cast<uint64_t>(number(option)), SIZE_MAX));
  }

  // As its user would type it: `--time-limit` for the command.
  std::string spelled(std::string_view option) const;

  // The reader shows no more items of a list than this, so a huge one may be cut short.
  size_t most_listed = std::numeric_limits<size_t>::max();

 private:
  std::string prefix_;
  std::map<std::string, std::variant<double, std::vector<std::string>>, std::less<>> values_;
};

// The fields of a JSON object. Throws `Error` for any other text.
Record request_from_json(std::string_view text);

}  // namespace tare::registry
