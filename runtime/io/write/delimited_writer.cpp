// Writes CSV and TSV, spelling each value so that it is read back as the same.
#include <algorithm>
#include <cmath>

#include "compiler/model/value_text.h"
#include "runtime/io/cells/list_text.h"
#include "runtime/io/cells/number_text.h"
#include "runtime/io/cells/text.h"
#include "runtime/io/write/writers.h"

namespace tare::io {
namespace {

// Moves the point, since multiplying by 100 could change the last digit.
std::string as_percentage(std::string number) {
  const size_t exponent = number.find('e');
  if (exponent != std::string::npos) {
    const int power = std::stoi(number.substr(exponent + 1));
    return number.substr(0, exponent + 1) + std::to_string(power + 2) + '%';
  }
  const size_t point = std::min(number.find('.'), number.size());
  number.erase(point, 1);
  if (number.size() > point + 2) return number.insert(point + 2, ".") + '%';
  number.resize(point + 2, '0');
  return number + '%';
}

// Whether the item would be read back the same from between separators.
bool can_stand_bare(const Value& item) {
  if (!item.is<std::string>()) return !item.is<Missing>() && !item.is<List>() && !item.is<Record>();
  const auto& text = item.as<std::string>();
  return !text.empty() && !text.starts_with('[') && trim(text).size() == text.size() &&
         text.find_first_of(kListSeparators) == std::string::npos;
}

class DelimitedWriter : public TableWriter {
 public:
  DelimitedWriter(char separator, bool raw, std::vector<ResultColumn> columns, OutputFile& file)
      : separator_(separator), raw_(raw), columns_(std::move(columns)), file_(file) {
    ResultRow header;
    for (const ResultColumn& column : columns_) header.emplace_back(column.name);
    write_row(header);
  }

  void write(std::span<const ResultRow> rows) override {
    for (const ResultRow& row : rows) write_row(row);
  }

  void finish() override {}

 private:
  void write_row(const ResultRow& row) {
    line_.clear();
    for (size_t column = 0; column < columns_.size(); ++column) {
      if (column > 0) line_ += separator_;
      const Value& value = row[column];
      const std::string text = spell(value, columns_[column].format);
      if (value.is<std::string>() || value.is<List>() || value.is<Record>()) {
        append_text(raw_ || !needs_guard(text) ? text : '\'' + text);
      } else {
        line_ += text;
      }
    }
    // An empty line would be no row at all.
    line_ += line_.empty() ? "\"\"\n" : "\n";
    file_.write(line_);
  }

  void append_text(std::string_view text) {
    const auto is_special = [&](char letter) {
      return letter == separator_ || letter == '"' || letter == '\n' || letter == '\r';
    };
    if (std::ranges::none_of(text, is_special) && trim_ascii(text).size() == text.size()) {
      line_ += text;
      return;
    }
    line_ += '"';
    for (const char letter : text) line_.append(letter == '"' ? 2 : 1, letter);
    line_ += '"';
  }

  std::string spell(const Value& value, const Format& format) const {
    if (value.is<double>()) return spell_number(value.as<double>(), format);
    if (value.is<std::string>()) return value.as<std::string>();
    if (value.is<Dice>()) return exact_dice(value.as<Dice>());
    if (value.is<Missing>()) return "";
    if (!value.is<List>() || !std::ranges::all_of(value.as<List>(), can_stand_bare)) {
      return to_json(value);
    }
    std::string items;
    for (const Value& item : value.as<List>()) {
      items += (items.empty() ? "" : ";") + spell(item, format);
    }
    return items;
  }

  std::string spell_number(double number, const Format& format) const {
    std::string text = exact_number(number);
    if (raw_) return text;
    // A bare 1.5 in a percent column is refused, as it may have meant 1.5%.
    if (format.percent && std::isfinite(number) && std::fabs(number) > 1)
      text = as_percentage(text);
    // Only in a comma-separated file is 1.125 sure not to be a thousand and more.
    if (separator_ != ',' && reads_both_ways(text))
      text.insert(text.find_last_not_of('%') + 1, "0");
    return text;
  }

  char separator_;
  bool raw_;
  std::vector<ResultColumn> columns_;
  OutputFile& file_;
  std::string line_;
};

}  // namespace

std::unique_ptr<TableWriter> make_delimited_writer(char separator, bool raw,
                                                   std::vector<ResultColumn> columns,
                                                   OutputFile& file) {
  return std::make_unique<DelimitedWriter>(separator, raw, std::move(columns), file);
}

}  // namespace tare::io
