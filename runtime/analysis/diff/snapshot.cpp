// Copies every value and cell out of an evaluation.
#include "runtime/analysis/diff/snapshot.h"

#include "compiler/model/build.h"
#include "compiler/model/presentation.h"
#include "runtime/analysis/check/checks.h"
#include "runtime/analysis/columns/table_reader.h"
#include "runtime/analysis/diff/excerpts.h"
#include "runtime/session/inquiry/inquiry.h"
#include "support/diagnostics/limits.h"

namespace tare::diff {
namespace {

// Describing a failure costs far more than counting it.
constexpr int64_t kMostFailuresCompared = 100'000;

// With every failure where that is affordable, so that a new one shows among many old ones.
std::vector<CheckResult> checks_to_compare(Evaluation& evaluation) {
  std::vector<CheckResult> checks = run_checks(evaluation);
  int64_t failed = 0;
  int64_t listed = 0;
  for (const CheckResult& check : checks) {
    failed += check.failed;
    listed += std::ssize(check.failures);
  }
  if (listed == failed || failed > kMostFailuresCompared) return checks;
  return run_checks(evaluation, kMostFailuresCompared);
}

// In one pass, since a file may have thousands. The checks have ruled out faults.
void read_values(Inquiry& inquiry, Snapshot& snapshot) {
  const Model& model = inquiry.model();
  plan::Query query{"values"};
  for (int index = 0; index < std::ssize(model.params); ++index)
    query.formulas.push_back(build::without_rows(model, build::param(model, index)));
  for (int index = 0; index < std::ssize(model.lets); ++index) {
    query.formulas.push_back(model.lets[index].type.runs == Runs::None
                                 ? build::without_rows(model, build::let(model, index))
                                 : build::none(Type::number().or_missing()));
  }
  if (query.formulas.empty()) return;
  const std::vector<Answer> answers = inquiry.ask(query);
  for (size_t at = 0; at < answers.size(); ++at) {
    (at < model.params.size() ? snapshot.params : snapshot.lets)
        .push_back(inquiry.decoded(answers[at], query.formulas[at]->type));
  }
}

bool is_held(Inquiry& inquiry, int index) {
  const Model& model = inquiry.model();
  const Table& table = model.tables[index];
  if (table.origin != Origin::Generated) return table.origin != Origin::Unfiltered;
  const Value rows = inquiry.value_of(build::count(build::rows(model, index)), table.name);
  return rows.as<double>() * static_cast<double>(table.columns.size()) <= limits::kComparedCells;
}

// A table that is to be held has no rows yet.
Snapshot all_but_rows(Evaluation& evaluation) {
  Snapshot snapshot{.checks = checks_to_compare(evaluation)};
  inquire(evaluation, [&](Inquiry& inquiry) {
    snapshot.model = evaluation.shared_model();
    read_values(inquiry, snapshot);
    snapshot.tables.resize(snapshot.model->tables.size());
    for (int index = 0; index < std::ssize(snapshot.tables); ++index) {
      if (is_held(inquiry, index)) snapshot.tables[index].emplace();
    }
  });
  for (const FitResult& fit : evaluation.fits()) {
    for (const FittedParam& param : fit.params) {
      if (!param.pinned) snapshot.fitted.insert(param.name);
    }
  }
  return snapshot;
}

void read_remaining_tables(Evaluation& evaluation, Snapshot& snapshot) {
  const Model& model = *snapshot.model;
  for (size_t at = 0; at < snapshot.tables.size(); ++at) {
    std::optional<HeldRows>& held = snapshot.tables[at];
    if (held && !held->excerpt)
      held->columns = columnar::TableReader(model, model.tables[at].name, {}).read(evaluation);
  }
}

}  // namespace

Snapshot take_snapshot(Evaluation& evaluation) {
  Snapshot snapshot = all_but_rows(evaluation);
  read_remaining_tables(evaluation, snapshot);
  return snapshot;
}

SnapshotPair::SnapshotPair(Evaluation& newer) : after(all_but_rows(newer)), newer_(newer) {}

void SnapshotPair::take_old(Evaluation& older) {
  before = all_but_rows(older);
  for (const std::string& name : after.model->table_names()) {
    std::optional<std::array<HeldRows, 2>> excerpts = excerpts_of(older, newer_, name);
    if (!excerpts) continue;
    before.tables[before.model->table_named(name)] = std::move(excerpts->front());
    after.tables[after.model->table_named(name)] = std::move(excerpts->back());
  }
  read_remaining_tables(older, before);
  read_remaining_tables(newer_, after);
}

}  // namespace tare::diff
