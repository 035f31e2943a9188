// Checks each option of a request, and words what is wrong with it.
#include "runtime/analysis/registry/request.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>

#include "support/diagnostics/diagnostic.h"
#include "support/diagnostics/limits.h"
#include "support/text/wording.h"
#include "support/values/value_text.h"

namespace tare::registry {
namespace {

const Option& option_named(const Analysis& analysis, const std::string& name) {
  std::vector<std::string> names;
  for (const Option& option : analysis.options) {
    if (option.name == name) return option;
    names.emplace_back(option.name);
  }
  throw Error(
      error(fmt::format("`{}` has no option `{}`", analysis.name, printable(name)))
          .suggest(names.empty() ? "it takes no options" : name_help(name, names, "its options")));
}

std::optional<std::vector<std::string>> as_texts(const Value& value, bool takes_list) {
  const List items = takes_list && value.is<List>() ? value.as<List>() : List(1, value);
  std::vector<std::string> texts;
  for (const Value& item : items) {
    // A path would end at a zero byte.
    if (!item.is<std::string>() || item.as<std::string>().find('\0') != std::string::npos)
      return {};
    texts.push_back(item.as<std::string>());
  }
  return texts;
}

std::optional<double> number_in(std::string_view text) {
  double number = 0;
  const char* const end = std::to_address(text.end());
  const auto [stop, problem] = std::from_chars(std::to_address(text.begin()), end, number);
  if (problem != std::errc() || stop != end) return {};
  return number;
}

std::optional<double> as_amount(const Value& value) {
  std::optional<double> number;
  if (value.is<double>()) number = value.as<double>();
  if (value.is<std::string>()) number = number_in(value.as<std::string>());
  return number && std::isfinite(*number) && *number >= 0 ? number : std::nullopt;
}

std::optional<double> as_count(const Value& value) {
  const std::optional<double> number = as_amount(value);
  if (!number || *number != std::floor(*number)) return {};
  return std::min(*number, static_cast<double>(limits::kRows));
}

std::optional<double> as_share(const Value& value) {
  if (value.is<std::string>() && value.as<std::string>().ends_with('%')) {
    const auto& text = value.as<std::string>();
    const std::optional<double> percent = as_amount(text.substr(0, text.size() - 1));
    return percent ? std::optional(*percent / 100) : std::nullopt;
  }
  // A bare `25` is far likelier to mean 25% than 2,500%.
  const std::optional<double> number = as_amount(value);
  return number && *number < 1 ? number : std::nullopt;
}

std::optional<double> as_seconds(const Value& value) {
  std::optional<double> seconds = as_amount(value);
  if (value.is<std::string>()) {
    const auto& text = value.as<std::string>();
    const size_t letters = std::min(text.find_first_of(" smh"), text.size());
    const std::optional<double> amount = as_amount(text.substr(0, letters));
    const std::string unit =
        text.substr(std::min(text.find_first_not_of(' ', letters), text.size()));
    for (const auto& [name, size] :
         {std::pair{"ms", 0.001}, {"s", 1}, {"m", 60}, {"min", 60}, {"h", 3600}}) {
      if (amount && unit == name) seconds = *amount * size;
    }
  }
  return seconds > 0 ? seconds : std::nullopt;
}

std::string spelling_of(std::string_view option, std::string_view prefix) {
  std::string name = fmt::format("{}{}", prefix, option);
  if (!prefix.empty()) std::ranges::replace(name, '_', '-');
  return name;
}

std::string how_to_give(const Option& option, std::string_view prefix) {
  const auto hint = [&](std::string_view kind) {
    if (prefix.empty()) return fmt::format("give {}, as in `{}`", kind, option.example);
    return fmt::format("give {}, as in `{} {}`", kind, spelling_of(option.name, prefix),
                       option.example);
  };
  switch (option.kind) {
    case OptionKind::Text:
      return hint("one piece of text");
    case OptionKind::Texts:
      return hint("one or more pieces of text");
    case OptionKind::Count:
      return hint("a whole number");
    case OptionKind::Share:
      return hint("a percentage");
    case OptionKind::Flag:
      return "give true or false";
    case OptionKind::Seconds:
      return hint("a number of seconds above 0");
  }
  return {};
}

}  // namespace

Request::Request(const Analysis& analysis, const Record& given, std::string_view prefix)
    : prefix_(prefix) {
  for (const Field& field : given) {
    const Option& option = option_named(analysis, field.name);
    const Value& value = field.value;
    if (value.is<Missing>() || (value.is<List>() && value.as<List>().empty())) continue;
    const auto keep = [&](const auto& read) {
      if (!read) {
        throw Error(error(fmt::format("`{}` cannot be `{}`", spelled(option.name),
                                      printable(show_value(value, {}))))
                        .suggest(how_to_give(option, prefix)));
      }
      values_.insert_or_assign(field.name, *read);
    };
    switch (option.kind) {
      case OptionKind::Text:
      case OptionKind::Texts:
        keep(as_texts(value, option.kind == OptionKind::Texts));
        break;
      case OptionKind::Count:
        keep(as_count(value));
        break;
      case OptionKind::Share:
        keep(as_share(value));
        break;
      case OptionKind::Seconds:
        keep(as_seconds(value));
        break;
      case OptionKind::Flag:
        if (value != Value(false)) keep(value.is<bool>() ? std::optional(1.0) : std::nullopt);
        break;
    }
  }
  for (const Option& option : analysis.options) {
    if (has(option.name)) continue;
    if (option.kind == OptionKind::Count || option.kind == OptionKind::Share ||
        option.kind == OptionKind::Seconds)
      values_.emplace(option.name, option.usual);
    if (!option.required) continue;
    throw Error(error(fmt::format("`{}` needs `{}`", analysis.name, spelled(option.name)))
                    .suggest(how_to_give(option, prefix)));
  }
}

std::string Request::spelled(std::string_view option) const { return spelling_of(option, prefix_); }

std::string Request::text(std::string_view option) const {
  return has(option) ? texts(option).front() : std::string();
}

std::vector<std::string> Request::texts(std::string_view option) const {
  const auto found = values_.find(option);
  if (found == values_.end()) return {};
  return std::get<std::vector<std::string>>(found->second);
}

double Request::number(std::string_view option) const {
  return std::get<double>(values_.at(std::string(option)));
}

}  // namespace tare::registry
