// The wording of each hint for each kind of control.
#include "support/diagnostics/hint.h"

#include <fmt/format.h>

namespace tare {

std::string wording_of(const Hint& hint, Controls controls) {
  const auto pick = [&](std::string_view command, std::string_view prompt, std::string_view host) {
    return controls == Controls::Command ? command : controls == Controls::Prompt ? prompt : host;
  };
  const auto choose = [&](std::string_view typed, std::string_view host) {
    return pick(typed, typed, host);
  };
  const std::string setting = set_argument(controls, hint.knob + "=...");
  switch (hint.kind) {
    case Hint::Kind::SetParam:
      return fmt::format("give it one here with `= ...`, or {} `{}`",
                         pick("run with", "type", "set it, as in"), setting);
    case Hint::Kind::SetStart:
      return fmt::format("{} `{}`", choose("give it one with", "set it first, as in"), setting);
    case Hint::Kind::PinOne:
      return fmt::format("pin one of them {} `{}`, and the others are fitted around it",
                         choose("with", "by setting it, as in"), setting);
    case Hint::Kind::SetOrSweep:
      return fmt::format(
          "to try other values for it, {}",
          pick("use `--set` or `tare sweep`", "use `:set` or `tare sweep`", "set it or sweep it"));
    case Hint::Kind::SetCellsInstead:
      return fmt::format(
          "a `unit` adds a row, so give it another name; to try a change to a row, {}",
          pick("use `--set`", "use `:set`", "set its cells"));
    case Hint::Kind::ListValues:
      return fmt::format("list its values, as in `{}`",
                         vary_argument(controls, hint.knob + "=A,B,C"));
    case Hint::Kind::PipeData:
      return fmt::format("to read what another program prints, {}",
                         pick("pipe it in and use `--data TABLE=-`", "save it as a file first",
                              "save it as a file first"));
    case Hint::Kind::UseInterpreter:
      return fmt::format("{} gives the same results without it",
                         choose("`--engine interp`", "the engine `interp`"));
  }
  return {};
}

std::string set_argument(Controls controls, std::string_view setting) {
  if (controls == Controls::Host) return std::string(setting);
  return fmt::format("{}set {}", controls == Controls::Prompt ? ":" : "--", setting);
}

std::string vary_argument(Controls controls, std::string_view values) {
  return fmt::format("{}{}", controls == Controls::Host ? "" : "--vary ", values);
}

}  // namespace tare
