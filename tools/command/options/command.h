// A command described as plain data, from which its parser and its help are made.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tools/command/options/arguments.h"
#include "tools/command/output/console.h"

namespace tare::cli {

enum class ExitStatus : uint8_t { Fine = 0, Failed = 1, Error = 2 };

using Choices = std::vector<std::string>;

struct Option {
  std::string_view name;   // "--output"
  std::string_view brief;  // "-o", if it has a short form
  std::string_view value;  // "PATH"; empty for a switch
  std::string_view help;
  Choices (*choices)() = nullptr;  // the only values that it takes, if there is such a list
  bool stands_for_word = false;    // it may take the place of the command's last word
};

struct Example {
  std::string_view line;  // "tare run balance.tare"
  std::string_view purpose;
};

struct Command {
  std::string_view name;
  std::string_view summary;  // one line, for the list of commands
  std::string_view usage;    // the words that are not options: "FILE TABLE"
  // What each word that must be given is, for the message when it is not: "a rule file".
  std::span<const std::string_view> needs;
  bool takes_more = false;      // any number of words may follow those
  bool takes_formulas = false;  // so a word may start with a minus sign
  std::string_view details;
  std::span<const Option> options;
  std::span<const Option> common_options;
  std::span<const Example> examples;
  // Throws `Error` when it cannot go on.
  ExitStatus (*run)(const Arguments& arguments, Console& console) = nullptr;
};

}  // namespace tare::cli
