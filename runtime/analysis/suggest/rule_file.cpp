// Lays out the params, the function, the fit and a table of prices.
#include "runtime/analysis/suggest/rule_file.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <filesystem>
#include <fstream>

#include "runtime/analysis/apply/rule_literals.h"
#include "runtime/analysis/suggest/formula_text.h"
#include "support/platform/paths.h"
#include "support/text/wording.h"
#include "support/values/value_text.h"

namespace tare::suggest {
namespace {

constexpr std::string_view kFirstLine =
    "# Written by `tare suggest`, which may replace this file until you delete this line.";
constexpr size_t kLineWidth = 96;
constexpr int kDigitsToStartFrom = 6;

std::string quoted_for_rules(const Model& model, const std::string& text) {
  return apply::literal_like(nullptr, {}, text, Type::text(), model);
}

std::string import_path(const Model& model, const std::string& from) {
  namespace fs = std::filesystem;
  const fs::path rules = model.files.front()->source->name();
  if (from.empty()) return path_text(rules.filename());
  std::error_code unknown;
  const fs::path folder = fs::proximate(fs::absolute(rules, unknown).parent_path(),
                                        fs::absolute(from, unknown).parent_path(), unknown);
  return path_text((folder / rules.filename()).lexically_normal());
}

// Joined by commas, with a new line wherever one grows too long.
std::string wrapped_list(std::string lead, std::span<const std::string> items) {
  size_t line_start = 0;
  for (const std::string& item : items) {
    const bool is_first = &item == items.data();
    if (!is_first) lead += ',';
    if (!is_first && lead.size() - line_start + item.size() > kLineWidth) {
      line_start = lead.size() + 1;
      lead += "\n ";
    }
    lead += (is_first ? "" : " ") + item;
  }
  return lead;
}

std::string param_line(const std::string& name, const Measure& measure, double value) {
  return fmt::format("param {}{}{} = {}\n", name, measure.is_plain() ? "" : ": ",
                     measure.spelling(), exact_number(with_digits(value, kDigitsToStartFrom)));
}

std::string levels_text(const Model& model, const WrittenLevels& table) {
  std::vector<std::string> keys;
  keys.reserve(table.values.size());
  for (const auto& [key, value] : table.values) keys.push_back(quoted_for_rules(model, key));
  return fmt::format(
      "\n# Any other value of `{}` counts as {}.\ntable {} for value in [\n{}\n] {{\n  {}}}\n",
      table.column, table.neutral, table.name, wrapped_list("  ", keys),
      param_line(table.param, table.measure, table.neutral));
}

std::string function_text(const std::string& name, const WrittenFormula& formula) {
  const std::string head = fmt::format("fn {}(row)", name);
  if (const std::string line = head + " = " + formula.joined(" "); line.size() <= kLineWidth)
    return line + '\n';
  if (formula.amounts.size() == 1 || formula.factors.empty())
    return fmt::format("{} = {}\n", head, formula.joined("\n  "));
  return fmt::format("{} {{\n  let amounts = {}\n  return {}\n}}\n", head,
                     WrittenFormula{formula.amounts}.joined("\n    "),
                     WrittenFormula{{"amounts"}, formula.factors}.joined("\n    "));
}

}  // namespace

std::string rule_file_text(const Model& model, const Readings& readings, const Pricing& pricing,
                           const std::string& about, const std::string& path) {
  const std::string& table = model.tables[readings.target.table].name;
  const std::string& column = model[readings.target].name;
  FreshNames names(model);
  const std::string function = names.take("suggested_" + column);
  const WrittenFormula formula = write_formula(model, readings, pricing, "row", names);

  std::string text = fmt::format("{}\n# {}\nimport {}\n\n", kFirstLine, about,
                                 quoted_for_rules(model, import_path(model, path)));
  std::vector<std::string> fitted;
  for (const WrittenParam& param : formula.params) {
    text += param_line(param.name, param.measure, param.value);
    fitted.push_back(param.name);
  }
  for (const WrittenLevels& levels : formula.tables) {
    text += levels_text(model, levels);
    fitted.push_back(levels.name + '.' + levels.param);
  }
  text += '\n' + function_text(function, formula);

  std::vector<std::string> conditions;
  if (readings.free_rows > 0) conditions.push_back(fmt::format("row.{} > 0", column));
  if (readings.endless_rows > 0) conditions.push_back(fmt::format("abs(row.{}) < inf", column));
  if (readings.roster.by_ratio) fitted.back() += " (loss: \"ratio\")";
  text += fmt::format("\n{}\n  for row in {}{}{}: {}(row) == row.{}\n",
                      wrapped_list("fit ", fitted), table, conditions.empty() ? "" : " where ",
                      fmt::join(conditions, " and "), function, column);

  const std::string prices = names.take(table + "_priced");
  return text + fmt::format(
                    "\ntable {0} for {1} in {2} {{\n  {3} = {1}.{3}\n  {4} = "
                    "{5}({1})\n}}\n\nshow {0}\n",
                    prices, names.take("row"), table, column,
                    column == "suggested" ? "price" : "suggested", function);
}

void require_replaceable(const std::string& path) {
  std::error_code unknown;
  if (!std::filesystem::is_regular_file(path, unknown) || std::filesystem::is_empty(path, unknown))
    return;
  std::string start(kFirstLine.size(), ' ');
  std::ifstream(std::filesystem::path(path), std::ios::binary)
      .read(start.data(), std::ssize(start));
  if (start == kFirstLine) return;
  throw Error(error(fmt::format("`{}` already exists", printable(path)))
                  .suggest("`suggest` replaces only a file that it wrote; give another name"));
}

}  // namespace tare::suggest
