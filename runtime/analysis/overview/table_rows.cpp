// Picks the rows, and works out cells for those alone, with questions that are planned once.
#include "runtime/analysis/overview/table_rows.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <utility>

#include "compiler/model/build.h"
#include "compiler/model/presentation.h"
#include "compiler/terms/layout.h"
#include "runtime/analysis/check/checks.h"
#include "runtime/analysis/overview/check_list.h"
#include "runtime/analysis/records/fields.h"
#include "runtime/session/inquiry/inquiry.h"
#include "runtime/session/tables.h"
#include "support/json/json.h"
#include "support/values/value_text.h"

namespace tare::overview {
namespace {

// Sorting holds a word or two for each row.
constexpr int64_t kMostRowsToArrange = 5'000'000;
constexpr int64_t kSampleShift = 7919;  // a prime

// Whether `row` has a part in any failure of the check; null if the check is about other tables.
ExprPtr fails_test(const Check& check, const ExprPtr& row) {
  ExprPtr fails;
  for (const Clause& clause : check.clauses) {
    if (!goes_over_rows(clause) || clause.variable->type.table != row->type.table) continue;
    const ExprPtr own = build::each(
        build::narrowed(failing_clauses(check), build::test(Op::Equal, {clause.variable, row})),
        build::boolean(true));
    const ExprPtr any = build::test(Op::Greater, {build::count(own), build::number(0)});
    fails = fails ? build::either(fails, any) : any;
  }
  return fails;
}

// The usual check, `for u in units`, is asked of each row with `u` as one more variable. Inside a
// loop, the columns that it reads would be stored for the whole table.
bool is_over_whole_table(const Check& check, int table) {
  return check.clauses.size() == 1 && check.clauses.front().source->op == Op::Rows &&
         check.clauses.front().variable->type.table == table;
}

ExprPtr holds_text(const ExprPtr& text, const std::string& wanted) {
  const auto lower = [](const ExprPtr& one) {
    return build::spreading(Op::Lower, Type::text(), {}, {one});
  };
  return build::test(Op::Contains, {lower(text), lower(build::text(wanted))});
}

// For each row, where it most likely was among `before`. Both tend to be in order.
std::vector<size_t> earlier_places(const std::vector<Word>& rows, const std::vector<Word>& before) {
  std::vector<size_t> places;
  places.reserve(rows.size());
  size_t place = 0;
  for (const Word row : rows) {
    while (place < before.size() && before[place] < row) ++place;
    places.push_back(place);
  }
  return places;
}

Value cell_on_show(Value value, const Format& format) {
  if (value.is<Missing>() || value.is<bool>()) return value;
  return show_value(value, format, false);
}

}  // namespace

TableRows::TableRows(const Model& model, int table, const Sizes& sizes)
    : sizes_(sizes), whole_(whole_table(model, table, {})), cells_(cells_of(model, whole_)) {
  const ExprPtr rows = build::rows(model, table);
  const ExprPtr position = build::variable("position", Type::number());
  row_count_ = build::count(rows);
  row_at_position_ = {whole_.title, {build::item(rows, position)}, {position}};

  for (const auto& [name, formula] : whole_.columns)
    strips_.push_back({fmt::format("cells/{}/{}", whole_.title, name)});
  const ExprPtr& self = model.tables[table].self;
  cells_.formulas.push_back(build::key_text(model, self));
  strips_.push_back({"keys/" + whole_.title});
  for (size_t check = 0; check < model.checks.size(); ++check) {
    if (is_over_whole_table(model.checks[check], table)) {
      const Clause failing = failing_clauses(model.checks[check]).front();
      if (std::ranges::count(cells_.variables, failing.variable) == 0)
        cells_.variables.push_back(failing.variable);
      cells_.formulas.push_back(build::fallback(failing.filter, build::boolean(false)));
    } else if (const ExprPtr fails = fails_test(model.checks[check], self)) {
      cells_.formulas.push_back(fails);
    } else {
      continue;
    }
    strips_.push_back({fmt::format("fails/{}/{}", whole_.title, check)});
  }
}

std::vector<Word> TableRows::rows_at(Inquiry& inquiry, std::vector<Word> positions) const {
  const size_t count = positions.size();
  if (count == 0) return {};
  const Word* const rows = inquiry.ask_arrays(row_at_position_, std::move(positions), count)[0];
  return {rows, rows + count};
}

// Its one column holds the rows' positions.
ResultTable TableRows::arranged(Inquiry& inquiry, const View& view) const {
  const Model& model = inquiry.model();
  const ExprPtr& self = model.tables[table()].self;
  Show show{.title = whole_.title,
            .table = table(),
            .columns = {{"position", build::arithmetic(Op::Position, {self})}}};
  if (!view.filter.empty()) show.filter = holds_text(build::key_text(model, self), view.filter);
  for (size_t at = 0; at < whole_.columns.size(); ++at) {
    const ExprPtr& cell = cells_.formulas[at];
    if (show.filter && cell->type.is_textual()) {
      show.filter =
          build::either(show.filter, holds_text(build::shown_text(model, cell), view.filter));
    }
    if (whole_.columns[at].first == view.sort) {
      const bool has_order = cell->type.is(TypeKind::Number) || cell->type.is(TypeKind::Choice);
      show.order.push_back({has_order ? cell : build::shown_text(model, cell), view.descending});
    }
  }
  return inquiry.shown_table(show, sizes_.sample);
}

void TableRows::write(Evaluation& evaluation, const View& view, const std::vector<Word>& failing,
                      State& state) {
  inquire(evaluation, [&](Inquiry& inquiry) { write(inquiry, view, failing, state); });
}

void TableRows::write(Inquiry& inquiry, const View& view, const std::vector<Word>& failing,
                      State& state) {
  const auto total = static_cast<int64_t>(number_in(inquiry.words_of(row_count_, whole_.title)[0]));
  const bool is_large = total > sizes_.whole_table;
  std::vector<Word> positions;
  std::vector<Word> rows;
  Record record{{"total", records::count(total)}};
  if (is_large && total <= kMostRowsToArrange && !(view.sort.empty() && view.filter.empty())) {
    const ResultTable found = arranged(inquiry, view);
    for (const ResultRow& row : found.rows) positions.push_back(word_of(row[0].as<double>()));
    rows = rows_at(inquiry, std::move(positions));
    record.push_back({"matching", records::count(found.total_rows)});
  } else {
    const int64_t count = is_large ? sizes_.sample : total;
    for (int64_t at = 0; at < count; ++at) {
      const int64_t stride = total / count;
      // An even stride through pairs could meet the same second key every time.
      const int64_t shift =
          inquiry.model().tables[table()].keys.size() > 1 ? at * kSampleShift % stride : 0;
      const int64_t before = (stride * at) + (total % count * at / count) + shift;
      positions.push_back(word_of(static_cast<double>(before + 1)));
    }
    rows = rows_at(inquiry, std::move(positions));
    if (is_large) {
      rows.insert(rows.end(), failing.begin(), failing.end());
      std::ranges::sort(rows);
      rows.erase(std::ranges::unique(rows).begin(), rows.end());
      record.push_back({"sample", records::count(count)});
      record.push_back({"failures", records::count(sizes_.failures)});
      record.push_back({"arrangeable", total <= kMostRowsToArrange});
    }
  }
  state["table/" + whole_.title] = JsonText(std::move(record));
  state["rows/" + whole_.title] =
      JsonText(records::list_of(rows, [](Word row) { return records::count(row); }));
  write_strips(inquiry, rows, state);
}

void TableRows::write_strips(Inquiry& inquiry, const std::vector<Word>& rows, State& state) {
  if (rows.empty()) {
    for (const Strip& strip : strips_) state[strip.name] = JsonText(List());
    return;
  }
  // Every variable stands for the row.
  const size_t variables = cells_.variables.size();
  std::vector<Word> values;
  for (const Word row : rows) values.insert(values.end(), variables, row);
  const std::vector<const Word*> arrays = inquiry.ask_arrays(cells_, values, rows.size());
  const std::vector<size_t> places = earlier_places(rows, std::exchange(shown_rows_, rows));
  auto array = arrays.begin();
  std::vector<Word> words;
  for (size_t at = 0; at < strips_.size(); ++at) {
    const ExprPtr& formula = cells_.formulas[at];
    const size_t width = plan::word_kinds(formula->type).size();
    words.resize(rows.size() * width);
    for (size_t part = 0; part < width; ++part, ++array) {
      for (size_t row = 0; row < rows.size(); ++row) words[(row * width) + part] = (*array)[row];
    }
    const Word* const faults = *array++;
    for (size_t row = 0; row < rows.size(); ++row) {
      if (faults[row] != 0)
        throw Error(inquiry.explain_fault(formula,
                                          bindings_of(cells_.variables, &values[row * variables])));
    }
    Strip& strip = strips_[at];
    strip.update(inquiry, formula->type, words, places);
    state[strip.name] = strip.cells.written();
  }
}

void TableRows::Strip::update(const Inquiry& inquiry, const Type& type,
                              const std::vector<Word>& latest, const std::vector<size_t>& places) {
  // A list's words are an address, which says nothing of its items.
  if (type.parts) words.clear();
  if (latest == words) return;
  const size_t width = latest.size() / places.size();
  const Format format = type.format();
  JsonArray spelled;
  spelled.reserve(places.size(), cells);
  for (const size_t place : places) {
    const auto own = std::span(latest).subspan(spelled.size() * width, width);
    if (place * width < words.size() &&
        std::ranges::equal(own, std::span(words).subspan(place * width, width))) {
      spelled.add_from(cells, place);
    } else {
      spelled.add(cell_on_show(inquiry.decoded(own.data(), type), format));
    }
  }
  cells = std::move(spelled);

  words = latest;
}

}  // namespace tare::overview
