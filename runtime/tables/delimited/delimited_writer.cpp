// Writes CSV and TSV, spelling each value so that it is read back as the same.
#include <algorithm>
#include <cmath>

#include "runtime/tables/write/spelling.h"
#include "runtime/tables/write/writers.h"
#include "support/text/strings.h"
#include "support/values/value_text.h"

namespace tare::io {
namespace {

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
      const std::string text = spell(
          value, [&](double number) { return spell_number(number, columns_[column].format); });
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

  std::string spell_number(double number, const Format& format) const {
    if (raw_) return exact_number(number);
    // A bare 1.5 in a percent column is refused, as it may have meant 1.5%.
    const std::string text =
        std::fabs(number) > 1 ? readable_number(number, format) : exact_number(number);
    // Only in a comma-separated file is 1.125 sure not to be a thousand and more.
    return separator_ == ',' ? text : with_clear_point(text);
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
