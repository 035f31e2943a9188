// Asks for a row's key, name and place.
#include "runtime/session/evaluator/row_names.h"

#include <fmt/format.h>

#include "compiler/model/build.h"
#include "compiler/model/presentation.h"

namespace tare {
namespace {

// Never throws for a fault, since it serves the message about one.
std::string text_for_row(Evaluator& evaluator, const ExprPtr& text, int table, Word row) {
  const Answer answer =
      evaluator.ask(text, "a message", {{evaluator.model().tables[table].self, {row}}});
  const Value value = answer.fault ? Value() : evaluator.decoded(answer, text->type);
  return value.is<std::string>() ? value.as<std::string>() : "";
}

}  // namespace

std::string place_of_row(Evaluator& evaluator, int table, Word row) {
  const bool is_generated = evaluator.model().tables[table].origin == Origin::Generated;
  return is_generated ? "" : evaluator.inputs().table(table).place_of(row);
}

std::string key_of_row(Evaluator& evaluator, int table, Word row) {
  const Model& model = evaluator.model();
  return text_for_row(evaluator, build::key_text(model, model.tables[table].self), table, row);
}

std::string describe_row(Evaluator& evaluator, int table, Word row) {
  const Table& declared = evaluator.model().tables[table];
  // Before its `where`, a row's key may be anything.
  if (declared.origin == Origin::Unfiltered) return fmt::format("row {}", row + 1);
  const std::string key = key_of_row(evaluator, table, row);
  const ExprPtr name = name_column(evaluator.model(), declared.self);
  const std::string called = name ? text_for_row(evaluator, name, table, row) : "";
  const std::string known_as = declared.keys.empty() ? "row " + key : "`" + key + "`";
  return called.empty() ? known_as : fmt::format("{} ({})", known_as, called);
}

Diagnostic unknown_key(Evaluator& evaluator, int table, const std::string& key) {
  const Model& model = evaluator.model();
  const Clause rows = build::over_rows(model, table);
  const ExprPtr list = build::first(build::each({&rows, 1}, build::key_text(model, rows.variable)),
                                    kKeysToSuggestFrom);
  const Value found = evaluator.value_of(list, "a message");
  std::vector<std::string> keys;
  for (const Value& one : found.as<List>()) keys.push_back(one.as<std::string>());
  return error(fmt::format("`{}` has no row `{}`", model.tables[table].name, key))
      .suggest(key_help(key, keys));
}

}  // namespace tare
