// An analysis described as plain data, from which every front end offers it.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "support/values/value.h"

namespace tare {
class Evaluation;
}

namespace tare::registry {

class Request;

enum class OptionKind : uint8_t {
  Text,
  Texts,    // one text alone is a list of one
  Count,    // a whole number from 0
  Share,    // a number, or text such as "25%"
  Flag,     // true or false; the command spells `all_scenarios` as `--all-scenarios`
  Seconds,  // a number above 0, or text such as "90s" or "2m"
};

struct Option {
  std::string_view name;  // "dry_run", which the command spells `--dry-run`
  OptionKind kind = OptionKind::Text;
  bool required = false;
  std::string_view value;  // what stands for it in the help: "KNOB"
  std::string_view help;
  std::string_view example;
  double usual = 0;  // for a number that is left out
  // The command takes it as a bare word, and calls it this when it is left out: "a cell".
  std::string_view as_word;
  // It chooses what is read, so the live page does not offer it.
  bool reads_files = false;
  // It has files written, so the live page does not offer it either.
  bool writes_files = false;
};

// For a search.
inline constexpr Option kWriteOption = {.name = "write",
                                        .kind = OptionKind::Flag,
                                        .help = "Write the answer into the files, as `apply` does",
                                        .example = "true",
                                        .writes_files = true};

struct Analysis {
  std::string_view name;
  std::string_view summary;
  std::span<const Option> options;
  bool turns_knobs = false;   // `run` does not leave them as they were
  bool writes_files = false;  // so the live page does not offer it
  // Throws `Error`. A field `ok` or `found` that is false says that the answer is no.
  Record (*run)(Evaluation& evaluation, const Request& request) = nullptr;
};

}  // namespace tare::registry
