// Each cell is translated by itself, and those that come out alike are one case of their column's
// formula.
#include "runtime/analysis/init/workbook/carry.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <deque>
#include <map>

#include "runtime/tables/cells/number_text.h"

namespace tare::init {
namespace {

using formulas::Phrase;
using formulas::Untranslatable;

constexpr size_t kMostCases = 24;
constexpr size_t kMostListedKeys = 6;
// Types that depend on each other settle in a few rounds, or never.
constexpr int kMostTranslations = 12;

struct Case {
  Phrase formula;
  std::vector<size_t> records;
};

bool reads_nothing(const formulas::Node& node) {
  if (node.kind == formulas::NodeKind::Reference || node.kind == formulas::NodeKind::Unreadable ||
      node.kind == formulas::NodeKind::Error)
    return false;
  return node.kind != formulas::NodeKind::Call && std::ranges::all_of(node.operands, reads_nothing);
}

class Carrier {
 public:
  Carrier(Book& book, BookDraft& draft, formulas::Translator& translator, Carried& carried)
      : book_(book), draft_(draft), translator_(translator), carried_(carried) {}

  Phrase run() {
    carried_.culprit = carried_.cells.front();
    has_errors_ = std::ranges::any_of(
        carried_.cells, [&](CellId cell) { return book_.saved(cell).type == io::CellType::Error; });
    Phrase formula = carried_.table ? column_formula() : translated(carried_.cells.front());
    if (formula.is(formulas::Sort::Blank)) throw Untranslatable{"it gives nothing but an error"};
    return formula;
  }

 private:
  // Where the workbook shows errors, they become missing values, since a fault would stop the run.
  Phrase translated(CellId cell) {
    carried_.culprit = cell;
    const io::CellType saved = book_.saved(cell).type;
    if (saved == io::CellType::Uncalculated)
      throw Untranslatable{
          "the workbook has saved no result to check it against; have the spreadsheet recalculate "
          "in full, and save"};
    if (saved == io::CellType::Date) throw Untranslatable{"it gives a date"};
    const Phrase formula =
        translator_.translate(cell, carried_.needs, carried_.any_case || has_errors_);
    return has_errors_ && !formula.errors.empty()
               ? choice(failure_of(formula), formulas::error_phrase(), formula)
               : formula;
  }

  Phrase column_formula() {
    if (std::ranges::all_of(carried_.cells, [&](CellId cell) {
          return reads_nothing(book_.formula(cell)->tree);
        })) {
      throw Untranslatable{"it reads no cell, and so is as good as a typed value"};
    }
    const formulas::MappedTable& table = draft_.mapping.tables[*carried_.table];
    for (size_t record = 0; record < table.lines.size(); ++record) {
      const CellId cell = table.cell_at(table.lines[record], carried_.field);
      if (book_.holds_formula(cell)) add_case(translated(cell), record);
    }
    const bool has_words = add_typed_cells(table);
    // Rows that are added get the last, which is the most common.
    std::ranges::stable_sort(cases_, {}, [](const Case& one) { return one.records.size(); });
    Phrase formula = cases_.back().formula;
    std::sort(cases_.begin(), cases_.end() - 1,
              [](const Case& a, const Case& b) { return a.records > b.records; });
    for (size_t at = 0; at + 1 < cases_.size(); ++at)
      formula = choice(condition_for(table, cases_[at].records), cases_[at].formula, formula);
    if (has_words && !formula.is(formulas::Sort::Text)) {
      formula = as_text(formula);
      formula.sort.is_mixed = true;
    }
    return formula;
  }

  // A typed value overrides the formula, but a blank one does not. True if words are among them.
  bool add_typed_cells(const formulas::MappedTable& table) {
    Draft& declared = draft_.tables[*carried_.table].draft;
    const auto gives = [&](formulas::Sort::Kind kind) {
      return std::ranges::any_of(cases_, [&](const Case& one) { return one.formula.is(kind); });
    };
    const bool is_number = gives(formulas::Sort::Number);
    const bool is_flag = gives(formulas::Sort::Bool);
    bool has_words = false;
    for (size_t record = 0; record < table.lines.size(); ++record) {
      const CellId cell = table.cell_at(table.lines[record], carried_.field);
      if (book_.holds_formula(cell)) continue;
      const io::Cell typed = book_.saved(cell);
      if (typed.type > io::CellType::Percentage)
        throw Untranslatable{fmt::format("{} holds a date or an error", book_.name_of(cell))};
      if (typed.blank() || std::ranges::count(declared.options.missing, typed.text) > 0) {
        add_case(carried_.saved_sort.gap == formulas::Sort::Word ? formulas::phrase_of(typed)
                                                                 : formulas::blank_phrase(),
                 record);
      } else if (is_flag && !is_number) {
        has_words = has_words || !formulas::phrase_of(typed).is(formulas::Sort::Bool);
      } else {
        has_words = has_words || !io::is_numeric(typed);
      }
    }
    return has_words;
  }

  void add_case(Phrase formula, size_t record) {
    const auto same =
        std::ranges::find(cases_, formula.text,
                          [](const Case& one) -> const std::string& { return one.formula.text; });
    if (same != cases_.end()) return same->records.push_back(record);
    if (cases_.size() == kMostCases)
      throw Untranslatable{
          fmt::format("its cells have more than {} different formulas", kMostCases)};
    cases_.push_back({std::move(formula), {record}});
  }

  Phrase condition_for(const formulas::MappedTable& table, const std::vector<size_t>& records) {
    const auto test = [](std::string text) {
      return Phrase{std::move(text), formulas::Binds::Comparison, {formulas::Sort::Bool}};
    };
    const auto among = [&](const std::string& column, const std::vector<std::string>& values) {
      return test(values.size() == 1 ? fmt::format("{} == {}", column, values.front())
                                     : fmt::format("{} in [{}]", column, fmt::join(values, ", ")));
    };
    if (records == std::vector<size_t>{0}) return test("position(self) == 1");
    std::vector<std::string> listed;
    if (table.key && records.size() <= kMostListedKeys) {
      for (const size_t record : records) listed.push_back(table.keys[record]);
      return among(table.fields.at(*table.key).name, listed);
    }
    carried_.needs.lines.insert(&table);
    Phrase condition = formulas::bool_phrase(false);
    for (size_t first = 0, last = 0; first < records.size(); first = ++last) {
      while (last + 1 < records.size() && records[last + 1] == records[last] + 1) ++last;
      if (last - first >= 3) {
        condition = infix(
            condition, "or",
            test(fmt::format("{} between {} and {}", table.line_column,
                             table.lines[records[first]] + 1, table.lines[records[last]] + 1)));
        continue;
      }
      for (size_t at = first; at <= last; ++at)
        listed.push_back(std::to_string(table.lines[records[at]] + 1));
    }
    return listed.empty() ? condition : infix(condition, "or", among(table.line_column, listed));
  }

  Book& book_;
  BookDraft& draft_;
  formulas::Translator& translator_;
  Carried& carried_;
  bool has_errors_ = false;
  std::vector<Case> cases_;
};

}  // namespace

void carry_formulas(Book& book, BookDraft& draft, const std::vector<Carried*>& formulas) {
  formulas::Translator translator(book, draft.mapping);
  std::deque<Carried*> waiting(formulas.begin(), formulas.end());
  std::set<const Carried*> is_waiting(formulas.begin(), formulas.end());
  std::map<const Carried*, int> translations;
  std::map<const formulas::MappedName*, std::set<Carried*>> readers;
  for (Carried& one : draft.formulas) {
    for (const formulas::MappedName* name : one.needs.names) readers[name].insert(&one);
  }
  for (; !waiting.empty(); waiting.pop_front()) {
    Carried& one = *waiting.front();
    is_waiting.erase(&one);
    one.formula.reset();
    one.needs = {};
    if (++translations[&one] > kMostTranslations && !one.is_refused) {
      one.is_refused = true;
      one.reason = "it gives values of different kinds in turn";
    }
    try {
      if (!one.is_refused) one.formula = Carrier(book, draft, translator, one).run();
    } catch (const Untranslatable& failure) {
      one.reason = failure.reason;
    }
    for (const formulas::MappedName* name : one.needs.names) readers[name].insert(&one);
    const formulas::Sort& sort = one.formula ? one.formula->sort : one.saved_sort;
    if (std::exchange(one.name->sort, sort) == sort) continue;
    for (Carried* reader : readers[one.name]) {
      if (is_waiting.insert(reader).second) waiting.push_back(reader);
    }
  }
}

}  // namespace tare::init
