// Lists the formulas with their errors, and then what goes with the one that is marked.
#include "tools/command/output/suggestion_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "support/text/wording.h"
#include "support/values/value_text.h"
#include "tools/command/output/record_field.h"

namespace tare::cli {
namespace {

constexpr size_t kMostPricesShown = 20;

std::string part_text(const Value& record, std::string_view name) {
  const Field& part = field_named(record.as<Record>(), name);
  return part.value.is<Missing>() ? "?" : printable(show_value(part.value, part.format));
}

const List& parts_listed(const Value& record, std::string_view name) {
  return field_named(record.as<Record>(), name).value.as<List>();
}

std::string formulas_text(const Value& found, Style style) {
  const std::string heading = "  params  typical error  average error  formula\n";
  const auto line = [](const Value& one, const char* mark) {
    return fmt::format("{}{:>7}{:>15}{:>15}  {}", mark, part_text(one, "params"),
                       part_text(one, "typical_error"), part_text(one, "average_error"),
                       part_text(one, "formula"));
  };
  std::string text = style.paint(Tone::Faint, heading);
  for (const Value& one : parts_listed(found, "candidates")) {
    const bool is_chosen = field_named(one.as<Record>(), "chosen").value.as<bool>();
    text += (is_chosen ? style.paint(Tone::Strong, line(one, "*")) : line(one, " ")) + '\n';
  }
  for (const Value& one : parts_listed(found, "own_fits"))
    text += fmt::format("{}  (your fit at {})\n", line(one, " "), part_text(one, "place"));
  return text + style.paint(Tone::Faint,
                            "\n* is the simplest that is as good as any, within noise. Errors are "
                            "on rows that the search\n"
                            "did not see; half of those are priced within the typical error.\n");
}

std::string constants_text(const List& constants) {
  std::string text;
  std::string heading;
  for (const Value& one : constants) {
    const std::string own =
        fmt::format("\n{}({}), which is {} for any other:\n", part_text(one, "kind"),
                    part_text(one, "column"), part_text(one, "kind") == "worth" ? 0 : 1);
    if (std::exchange(heading, own) != own) text += own;
    text += fmt::format("  {} = {}\n", part_text(one, "key"), part_text(one, "value"));
  }
  return text;
}

std::string remarks_text(const Value& found) {
  std::string text;
  std::vector<std::string> unused;
  for (const Value& name : parts_listed(found, "unused")) unused.push_back(name.as<std::string>());
  if (!unused.empty())
    text += fmt::format("made no difference: {}\n", list_names(unused, "and", unused.size()));
  for (const Value& one : parts_listed(found, "left_out"))
    text +=
        fmt::format("did not try `{}`: {}\n", part_text(one, "column"), part_text(one, "reason"));
  for (const Value& note : parts_listed(found, "notes")) text += note.as<std::string>() + '\n';
  return text.empty() ? text : '\n' + text;
}

std::string prices_text(const List& prices) {
  std::string text = prices.empty() ? "" : "\nprices for the blank cells:\n";
  for (const Value& one : std::span(prices).first(std::min(prices.size(), kMostPricesShown)))
    text += fmt::format("  {} = {}\n", part_text(one, "key"), part_text(one, "price"));
  if (prices.size() > kMostPricesShown)
    text += fmt::format("  and {} more\n",
                        with_commas(static_cast<int64_t>(prices.size() - kMostPricesShown)));
  return text;
}

}  // namespace

std::string suggestion_text(const Record& found, Style style) {
  const Value whole = found;
  return fmt::format(
             "{}, from {}\n\n", style.paint(Tone::Strong, part_text(whole, "column")),
             counted(static_cast<int64_t>(field_named(found, "rows").value.as<double>()), "row")) +
         formulas_text(whole, style) + constants_text(parts_listed(whole, "constants")) +
         remarks_text(whole) + prices_text(parts_listed(whole, "prices"));
}

}  // namespace tare::cli
