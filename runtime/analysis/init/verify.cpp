// Runs a draft, and after a failure finds the columns to blame and tries ever looser types on them.
#include "runtime/analysis/init/verify.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "runtime/analysis/check/checks.h"
#include "runtime/analysis/init/rule_text.h"
#include "runtime/session/evaluation.h"
#include "support/text/wording.h"

namespace tare::init {
namespace {

class Verifier {
 public:
  Verifier(Draft& draft, const std::string& rule_path, const FileAccess& files)
      : draft_(draft), rule_path_(rule_path), files_(files) {}

  void run() {
    const std::optional<Error> first = failure(rule_text(draft_));
    if (!first || runs_with_decimal_mark()) return;
    loosen_unreadable(draft_.columns);
    if (std::ranges::all_of(draft_.columns, &DraftColumn::left_out)) throw Error(*first);
    drop_broken_key();
    draft_.options.header = draft_.header;
    const std::optional<Error> last = failure(rule_text(draft_));
    if (last && !runs_with_decimal_mark()) throw Error(*last);
  }

 private:
  std::optional<Error> failure(const std::string& text) const {
    try {
      Evaluation evaluation(compile_model(rule_path_, text),
                            {.engine = EngineChoice::Interpreter, .files = files_});
      run_checks(evaluation, 0);
      evaluation.show();
    } catch (const Error& problem) {
      return problem;
    }
    return {};
  }

  bool runs_with_decimal_mark() {
    draft_.options.decimal = draft_.decimal_mark;
    if (failure(rule_text(draft_))) {
      draft_.options.decimal.reset();
      return false;
    }
    draft_.notes.push_back(
        fmt::format("`decimal: \"{}\"` is a guess, because the numbers can be read with either a "
                    "decimal point or a decimal comma",
                    draft_.decimal_mark));
    return true;
  }

  // Reads only these columns. The header and the decimal mark are given, as few may not show them.
  std::optional<Error> failure_of(const std::vector<ColumnSpec>& columns) const {
    Draft part{.table = draft_.table, .path = draft_.path, .options = draft_.options};
    part.options.header = draft_.header;
    part.options.decimal = draft_.decimal_mark;
    for (const DraftColumn& column : draft_.columns) {
      const auto given = std::ranges::find(columns, column.spec.name, &ColumnSpec::name);
      if (given == columns.end() && column.footer_labels.empty()) continue;
      DraftColumn& copy = part.columns.emplace_back(
          DraftColumn{.spec = column.spec, .footer_labels = column.footer_labels});
      copy.spec.key = false;
      if (given != columns.end()) copy.spec = *given;
    }
    return failure(table_text(part) + fmt::format("show count({})\n", part.table));
  }

  static std::string cause(const Error& problem) {
    const Diagnostic& first = problem.diagnostics().front();
    return printable(first.message +
                     (first.data_place.empty() ? "" : " (" + first.data_place + ")"));
  }

  static std::vector<ColumnSpec> looser_types(ColumnSpec spec) {
    std::vector<ColumnSpec> types;
    const auto add = [&](CellKind kind, bool optional) {
      spec.kind = kind;
      types.push_back(spec);
      types.back().optional = optional;
    };
    add(spec.kind, true);
    if (spec.kind == CellKind::Int || spec.kind == CellKind::Percent) {
      add(CellKind::Number, spec.optional);
      add(CellKind::Number, true);
    }
    spec.list = false;
    add(CellKind::Text, spec.optional);
    return types;
  }

  // By halves, since each try reads the whole file.
  void loosen_unreadable(std::span<DraftColumn> columns) const {
    std::vector<ColumnSpec> specs;
    for (const DraftColumn& column : columns) {
      if (!column.left_out) specs.emplace_back(column.spec).key = false;
    }
    const std::optional<Error> problem = specs.empty() ? std::nullopt : failure_of(specs);
    if (!problem) return;
    if (columns.size() == 1) return loosen(columns.front(), *problem);
    loosen_unreadable(columns.first(columns.size() / 2));
    loosen_unreadable(columns.subspan(columns.size() / 2));
  }

  void loosen(DraftColumn& column, Error problem) const {
    ColumnSpec alone = column.spec;
    alone.key = false;

    for (const ColumnSpec& type : looser_types(alone)) {
      std::optional<Error> next = failure_of({type});
      if (!next) {
        if (type.kind == CellKind::Text && !column.is_text())
          column.remark = "text, because " + cause(problem);
        column.spec = type;
        return;
      }
      problem = std::move(*next);
    }
    column.spec = alone;
    column.left_out = true;
    column.remark = cause(problem);
  }

  void drop_broken_key() {
    std::vector<ColumnSpec> keys;
    for (const DraftColumn& column : draft_.columns) {
      if (column.spec.key) keys.push_back(column.spec);
    }
    const std::optional<Error> problem = keys.empty() ? std::nullopt : failure_of(keys);
    if (!problem) return;
    for (DraftColumn& column : draft_.columns) column.spec.key = false;
    draft_.notes.push_back("the table has no key, because " + cause(*problem));
  }

  Draft& draft_;
  const std::string& rule_path_;
  const FileAccess& files_;
};

}  // namespace

void make_it_run(Draft& draft, const std::string& rule_path, const FileAccess& files) {
  Verifier(draft, rule_path, files).run();
}

}  // namespace tare::init
