// Names the formats that can be written, and picks the writer for one.
#include "runtime/io/write_table.h"

#include <array>

#include "compiler/model/value_text.h"
#include "runtime/io/cells/text.h"
#include "runtime/io/write/writers.h"

namespace tare {
namespace {

constexpr std::array<std::pair<std::string_view, TableFormat>, 3> kFormats = {
    {{"csv", TableFormat::Csv}, {"tsv", TableFormat::Tsv}, {"json", TableFormat::Json}}};

}  // namespace

std::string io::exact_dice(const Dice& dice) {
  if (dice.count == 0 || dice.sides == 0) return exact_number(dice.bonus);
  const std::string roll = show_dice({dice.count, dice.sides});
  return dice.bonus == 0 ? roll : roll + (dice.bonus < 0 ? "" : "+") + exact_number(dice.bonus);
}

std::optional<TableFormat> table_format_named(std::string_view name) {
  const std::string folded = io::fold_case(name);
  for (const auto& [known, format] : kFormats) {
    if (known == folded) return format;
  }
  return {};
}

std::vector<std::string> table_format_names() {
  std::vector<std::string> names;
  names.reserve(kFormats.size());
  for (const auto& [name, format] : kFormats) names.emplace_back(name);
  return names;
}

std::unique_ptr<TableWriter> make_table_writer(const WriteOptions& options,
                                               std::vector<ResultColumn> columns,
                                               OutputFile& file) {
  if (options.format == TableFormat::Json) return io::make_json_writer(columns, file);
  return io::make_delimited_writer(options.format == TableFormat::Tsv ? '\t' : ',', options.raw,
                                   std::move(columns), file);
}

std::string to_json(const Value& value) {
  std::string json;
  io::append_json(json, value);
  return json;
}

}  // namespace tare
