// Advice that names one of the user's controls, kept as data since each front end has its own.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace tare {

// Options on a command line, commands at the prompt, or the calls of a host, which have no
// spelling.
enum class Controls : uint8_t { Command, Prompt, Host };

struct Hint {
  enum class Kind : uint8_t {
    SetParam,  // `knob` has no value in the file
    SetStart,  // a search has no value of `knob` to start from
    PinOne,    // `knob` is one of several that a fit cannot tell apart
    SetOrSweep,
    SetCellsInstead,
    ListValues,  // of `knob`, for a sweep
    PipeData,
    UseInterpreter,
  };
  Kind kind;
  std::string knob;
};

std::string wording_of(const Hint& hint, Controls controls);

// As the user would type them: `--set hp=3`, `:set hp=3` or `hp=3`.
std::string set_argument(Controls controls, std::string_view setting);
std::string vary_argument(Controls controls, std::string_view values);

}  // namespace tare
