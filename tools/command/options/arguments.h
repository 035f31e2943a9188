// What was typed after a command's name, sorted into options and other words.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tare::cli {

// Options are asked for by their long name: "--output".
struct Arguments {
  std::string_view command;
  std::vector<std::string> words;
  std::map<std::string, std::vector<std::string>, std::less<>> options;

  bool has(std::string_view option) const { return options.contains(option); }
  // Every value that it was given, in order.
  std::span<const std::string> all(std::string_view option) const;
  // The last one.
  std::optional<std::string> value(std::string_view option) const;
  // Throws `Error` unless it is a whole number from `least` to `most`.
  std::optional<uint64_t> number(std::string_view option, uint64_t least, uint64_t most) const;
};

struct Assignment {
  std::string name;
  std::string value;
};

// Every value of an option, split at its first `=`. `example` is for the error if there is none.
std::vector<Assignment> assignments(const Arguments& arguments, std::string_view option,
                                    std::string_view example);

// Every value of an option, split at commas and trimmed.
std::vector<std::string> comma_list(const Arguments& arguments, std::string_view option);

// Nothing unless `text` is digits alone.
std::optional<uint64_t> whole_number(std::string_view text);

}  // namespace tare::cli
