// Writes a Markdown table whose columns also line up as plain text.
#include <algorithm>

#include "runtime/tables/markdown/markdown_text.h"
#include "runtime/tables/write/spelling.h"
#include "runtime/tables/write/writers.h"
#include "support/text/wording.h"

namespace tare::io {
namespace {

constexpr size_t kNarrowest = 3;
// One long description must not pad every other row.
constexpr size_t kWidestPadded = 120;

class MarkdownWriter : public TableWriter {
 public:
  MarkdownWriter(std::vector<ResultColumn> columns, OutputFile& file)
      : columns_(std::move(columns)), widths_(columns_.size(), kNarrowest), file_(file) {
    for (const ResultColumn& column : columns_) {
      const std::string& measure = column.format.measure;
      add(measure.empty() ? column.name : column.name + " (" + measure + ")");
    }
  }

  void write(std::span<const ResultRow> rows) override {
    for (const ResultRow& row : rows) {
      for (size_t column = 0; column < columns_.size(); ++column) {
        add(spell(row[column],
                  [&](double number) { return readable_number(number, columns_[column].format); }));
      }
    }
  }

  void finish() override {
    std::vector<std::string> rule;
    rule.reserve(columns_.size());
    for (size_t column = 0; column < columns_.size(); ++column) {
      rule.push_back(std::string(widths_[column] - 1, '-') +
                     (columns_[column].numeric ? ':' : '-'));
    }
    for (size_t first = 0; first < cells_.size(); first += columns_.size()) {
      write_line(std::span(cells_).subspan(first, columns_.size()));
      if (first == 0) write_line(rule);
    }
  }

 private:
  void add(std::string_view text) {
    size_t& width = widths_[cells_.size() % widths_.size()];
    const size_t needed = display_width(cells_.emplace_back(markdown_text(text)));
    if (needed <= kWidestPadded) width = std::max(width, needed);
  }

  void write_line(std::span<const std::string> cells) {
    std::string line;
    for (size_t column = 0; column < cells.size(); ++column) {
      const std::string& cell = cells[column];
      const std::string gap(widths_[column] - std::min(widths_[column], display_width(cell)), ' ');
      line += "| " + (columns_[column].numeric ? gap + cell : cell + gap) + ' ';
    }
    file_.write(line + "|\n");
  }

  std::vector<ResultColumn> columns_;
  std::vector<size_t> widths_;
  OutputFile& file_;
  // Row after row, from the header on: no line can be written until every width is known.
  std::vector<std::string> cells_;
};

}  // namespace

std::unique_ptr<TableWriter> make_markdown_writer(std::vector<ResultColumn> columns,
                                                  OutputFile& file) {
  return std::make_unique<MarkdownWriter>(std::move(columns), file);
}

}  // namespace tare::io
