// Only the first formula of a chain that goes wrong is blamed: those that read it get another try.
#include "runtime/analysis/init/workbook/prove.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "runtime/analysis/init/workbook/book_text.h"
#include "runtime/analysis/init/workbook/carry.h"
#include "runtime/session/evaluation.h"
#include "support/text/strings.h"
#include "support/values/value_text.h"

namespace tare::init {
namespace {

struct Doubt {
  std::string reason;
  CellId cell;
  bool is_fault = false;
};

using Doubts = std::map<const Carried*, Doubt>;

// Throws the `Error` on if no formula is to blame.
Doubts blame(const Error& failure, const BookText& rules) {
  Doubts doubts;
  for (const Diagnostic& problem : failure.diagnostics()) {
    for (const Label& label : problem.labels) {
      const Carried* owner = std::prev(rules.owners.upper_bound(label.span.begin))->second;
      if (owner == nullptr) continue;
      doubts.emplace(owner, Doubt{"in Tare, " + problem.message, owner->cells.front()});
      break;
    }
  }
  if (!doubts.empty()) return doubts;
  const Diagnostic& first = failure.diagnostics().front();
  for (const auto& [table, text] : rules.tables) {
    const auto is_in_table = [&, ends = text](const Label& label) {
      return label.span.begin >= ends.first && label.span.begin < ends.second;
    };
    if (std::ranges::any_of(first.labels, is_in_table))
      throw MisreadTable{table->block.area, first.message};
  }
  throw Error(failure);
}

std::optional<Doubt> difference(Book& book, const BookDraft& draft, const Carried& one,
                                Evaluation& evaluation) {
  const formulas::MappedTable* table = one.table ? &draft.mapping.tables[*one.table] : nullptr;
  Value result;
  try {
    result =
        evaluation.evaluate(table == nullptr ? one.name->name : table->name + '.' + one.name->name)
            .value;
  } catch (const Error& failure) {
    return Doubt{"in Tare, " + failure.diagnostics().front().message, one.cells.front(), true};
  }
  const List values = table == nullptr ? List{result} : result.as<List>();
  if (table != nullptr && values.size() != table->lines.size())
    return Doubt{"Tare passes over some of its rows, which show nothing", one.cells.front()};
  for (size_t record = 0; record < values.size(); ++record) {
    const CellId cell =
        table == nullptr ? one.cells.front() : table->cell_at(table->lines[record], one.field);
    const io::Cell saved = book.saved(cell);
    if (!book.holds_formula(cell) || formulas::agrees(values[record], saved)) continue;
    const Value& value = values[record];
    return Doubt{fmt::format("Tare gets {} where the workbook has saved {}",
                             value.is<double>() ? exact_number(value.as<double>())
                                                : io::excerpt(show_value(value, {})),
                             saved.blank() ? "nothing" : io::excerpt(saved.text)),
                 cell};
  }
  return {};
}

// Those that read no other which is in doubt. Of a circle of them, all.
Doubts first_causes(const Doubts& doubts) {
  std::set<const formulas::MappedName*> names;
  for (const auto& [one, doubt] : doubts) names.insert(one->name);
  Doubts first = doubts;
  std::erase_if(first, [&](const auto& doubt) {
    return std::ranges::any_of(doubt.first->needs.names, [&](const formulas::MappedName* name) {
      return name != doubt.first->name && names.contains(name);
    });
  });
  return first.empty() ? doubts : first;
}

Doubts try_draft(Book& book, const BookDraft& draft, const Request& request) {
  const BookText rules = book_text(book, draft);
  std::optional<Evaluation> evaluation;
  try {
    evaluation.emplace(
        compile_model(request.rule_path.value_or("rules.tare"), rules.text),
        EvaluationOptions{.engine = EngineChoice::Interpreter, .files = request.files});
    evaluation->load();
  } catch (const Error& failure) {
    return blame(failure, rules);
  }
  Doubts doubts;
  for (const Carried& one : draft.formulas) {
    if (auto doubt = one.formula ? difference(book, draft, one, *evaluation) : std::nullopt)
      doubts.emplace(&one, std::move(*doubt));
  }
  return first_causes(doubts);
}

}  // namespace

void prove_formulas(Book& book, BookDraft& draft, const Request& request) {
  for (Doubts doubts; !(doubts = try_draft(book, draft, request)).empty();) {
    std::vector<Carried*> again;
    for (Carried& one : draft.formulas) {
      const auto doubt = doubts.find(&one);
      if (doubt == doubts.end()) continue;
      again.push_back(&one);
      // A key may be spelt with other capitals.
      if (doubt->second.is_fault && !std::exchange(one.any_case, true)) continue;
      one.is_refused = true;
      one.reason = doubt->second.reason;
      one.culprit = doubt->second.cell;
    }
    carry_formulas(book, draft, again);
  }
}

}  // namespace tare::init
