// Names the columns, and turns an outline into the options that make the reader follow it.
#include "runtime/analysis/init/draft_table.h"

#include <fmt/format.h>

#include <algorithm>

#include "runtime/analysis/init/cell_types.h"
#include "runtime/analysis/init/names.h"
#include "runtime/analysis/init/roles.h"
#include "runtime/tables/layout/header.h"
#include "runtime/tables/layout/totals.h"
#include "support/diagnostics/diagnostic.h"
#include "support/text/strings.h"
#include "support/text/utf8.h"
#include "support/text/wording.h"

namespace tare::init {
namespace {

std::string rows_named(size_t first, size_t last) {
  return first == last ? fmt::format("row {} is", first + 1)
                       : fmt::format("rows {} to {} are", first + 1, last + 1);
}

class Drafter {
 public:
  Drafter(const io::FoundTable& found, const Outline& outline)
      : found_(found), outline_(outline), view_(found.cells, {}) {}

  Draft run(const std::string& name) {
    draft_ = {.table = name, .options = found_.options, .rows = outline_.records.size()};
    const FileOptions::Rows rows = outline_.headerless
                                       ? io::kNoHeader
                                       : FileOptions::Rows{static_cast<int>(outline_.header + 1),
                                                           static_cast<int>(outline_.header_end)};
    header_ = io::find_header(
        view_, {.options = {.header = rows, .skip = outline_.skip, .comment = outline_.comment}});
    add_columns();
    if (!found_.has_fields) {
      draft_.header = rows;
      describe_top();
      describe_comments();
      describe_footer();
    } else {
      describe_closing_records();
    }
    describe_mixed_fields();
    describe_nested_lists();
    describe_spare_fields();
    choose_types(draft_);
    choose_key(draft_);
    return std::move(draft_);
  }

 private:
  io::Cell cell(size_t row, size_t column) const { return cell_at(found_.cells, row, column); }

  // In a header of two rows, a group's name stands over its first column or is merged over all.
  std::string title_of(size_t column) const {
    if (outline_.headerless) return {};
    const std::string_view own = cell(outline_.header_end - 1, column).text;
    while (!own.empty() && column > 0 && cell(outline_.header, column).blank()) --column;
    const std::string_view group = cell(outline_.header, column).text;
    return group == own ? std::string(own) : fmt::format("{} {}", group, own);
  }

  void point_at(ColumnSpec& spec, size_t position, const io::ColumnFinder& finder) const {
    const auto is_found = [&] { return finder.find(spec) == std::vector{position}; };
    const std::string& header = header_.names[position];
    if (!outline_.headerless && !header.empty()) {
      if (is_found()) return;
      spec.header = header;
      const bool can_be_typed = header.find('\r') == std::string::npos && utf8::is_text(header);
      if (found_.has_fields || (can_be_typed && is_found())) return;
    }
    spec.header.reset();
    spec.position = static_cast<int>(position + 1);
  }

  void add_columns() {
    const io::ColumnFinder finder(header_.names);
    std::set<std::string> taken = {draft_.table};
    auto fields =
        found_.has_fields ? io::cells_by_field(found_) : std::vector<std::vector<io::Cell>>();
    for (size_t position = 0; position < header_.names.size(); ++position) {
      DraftColumn column{.position = position};
      if (found_.has_fields) {
        column.cells = std::move(fields[position]);
      } else {
        for (const size_t row : outline_.records) column.cells.push_back(cell(row, position));
      }
      const std::string& header = header_.names[position];
      if ((header.empty() || header.starts_with("##")) &&
          std::ranges::all_of(column.cells, &io::Cell::blank)) {
        continue;
      }
      std::string title = snake_case(title_of(position));
      if (title.empty()) title = "column " + io::column_letters(position);
      if (title == draft_.table)
        title += std::ranges::any_of(column.cells, is_numeric) ? " value" : " name";
      column.spec.name = claim_name(title, "column", taken);
      point_at(column.spec, position, finder);
      draft_.columns.push_back(std::move(column));
    }
  }

  void describe_top() {
    TableSpec spec{.options = {.skip = outline_.skip}};
    for (const DraftColumn& column : draft_.columns) spec.columns.push_back(column.spec);
    const io::Header unaided = io::find_header(view_, spec);
    if (outline_.headerless || unaided.first_row != header_.first_row ||
        unaided.end_row != header_.end_row) {
      draft_.options.header = draft_.header;
    }
    draft_.options.skip = outline_.skip;
    draft_.options.comment = outline_.comment;
    if (outline_.headerless) {
      draft_.notes.emplace_back(
          "no row seems to name the columns, so `header: none` reads them by position; give them "
          "names of your own");
    }
    if (outline_.skip > 0) {
      draft_.notes.push_back(
          rows_named(outline_.header_end, outline_.header_end + outline_.skip - 1) +
          " taken to describe the columns, and left out by `skip:`");
    }
  }

  void describe_comments() {
    if (outline_.commented.empty()) return;
    const size_t first = outline_.commented.front();
    draft_.notes.push_back(fmt::format(
        "`comment:` leaves out {}, starting with row {} (`{}`); take it out if such rows are data",
        counted(std::ssize(outline_.commented), "row"), first + 1,
        io::excerpt(cell(first, 0).text)));
  }

  void describe_mixed_fields() {
    std::vector<std::string> names;
    for (const std::string& field : found_.mixed_fields) {
      // Another file of a glob may have made it a column.
      if (std::ranges::count(header_.names, field) == 0) names.push_back(io::excerpt(field));
    }
    if (names.empty()) return;
    draft_.notes.push_back(
        fmt::format("no column reads {}, where some records have a single value and others a list "
                    "or a record",
                    list_names(names, "or")));
  }

  void describe_nested_lists() {
    std::vector<std::string> names;
    for (const std::string& field : found_.nested_lists) names.push_back(io::excerpt(field));
    if (names.empty()) return;
    draft_.notes.push_back(fmt::format(
        "no column reads {}, whose items are records or lists; read a field of each, as in "
        "`(from: \"{}.*.name\")`, or make a table of them with `path:`",
        list_names(names, "or"), names.front()));
  }

  void describe_spare_fields() {
    if (found_.spare_fields == 0) return;
    draft_.notes.push_back(
        fmt::format("the records have too many different fields, so no column reads {} of them; if "
                    "their names are data, read them "
                    "as rows with `path:` and `(from: \"$key\")`",
                    with_commas(static_cast<int64_t>(found_.spare_fields))));
  }

  // A `where` is preferred, since it stays right when rows are added.
  void describe_footer() {
    if (outline_.next_table && !outline_.records.empty()) {
      return end_with_cells(
          fmt::format("row {} is the header of another table, which is left out by ",
                      *outline_.next_table + 1));
    }
    if (outline_.footer.empty()) return;
    const std::string note = rows_named(outline_.footer.front(), outline_.footer.back()) +
                             " taken for totals or notes, and left out by ";
    for (DraftColumn& column : draft_.columns) {
      std::set<std::string, std::less<>> labels;
      for (const size_t row : outline_.footer) labels.emplace(cell(row, column.position).text);
      const auto spoils = [&](const io::Cell& record) {
        return record.type != io::CellType::Text || is_numeric(record) ||
               labels.contains(record.text);
      };
      if (std::ranges::any_of(column.cells, spoils)) continue;
      column.footer_labels.assign(labels.begin(), labels.end());
      draft_.notes.push_back(note + "`where`");
      return;
    }
    end_with_cells(note);
  }

  void describe_closing_records() {
    std::vector<std::string> labels;
    for (const size_t row : outline_.footer)
      labels.emplace_back(io::label_of(found_.cells.rows[row]));
    const auto named = std::ranges::find_if(draft_.columns, [&](const DraftColumn& column) {
      return !labels.empty() && !column.cells.empty() && column.cells.back().text == labels.back();
    });
    if (named == draft_.columns.end()) return;
    named->footer_labels = labels;
    draft_.notes.push_back(
        fmt::format("`where` leaves out {}, taken for totals", list_names(labels, "and")));
  }

  void end_with_cells(const std::string& note) {
    draft_.options.cells = fmt::format("A1:{}{}", io::column_letters(header_.names.size() - 1),
                                       outline_.records.back() + 1);
    draft_.notes.push_back(note + "`cells:`, which must grow when rows are added");
  }

  const io::FoundTable& found_;
  const Outline& outline_;
  io::View view_;
  io::Header header_;
  Draft draft_;
};

}  // namespace

Draft draft_table(const io::FoundTable& found, const Outline& outline, const std::string& name) {
  return Drafter(found, outline).run(name);
}

}  // namespace tare::init
