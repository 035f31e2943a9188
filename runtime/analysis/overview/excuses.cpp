// The model has a waiver for each key, and the syntax has the `except`s that they came from.
#include "runtime/analysis/overview/excuses.h"

#include "compiler/model/build.h"
#include "compiler/model/presentation.h"
#include "runtime/analysis/check/checks.h"
#include "runtime/session/inquiry/inquiry.h"

namespace tare::overview {
namespace {

constexpr int64_t kExcusedKeysListed = 12;

// Null if it is another check's.
ExprPtr test_of(const syntax::Exception& exception, const Check& check) {
  const Span& whole = exception.span;
  ExprPtr applies;
  for (const Waiver& waiver : check.waivers) {
    if (waiver.span.source == whole.source && waiver.span.begin >= whole.begin &&
        waiver.span.end <= whole.end)
      applies = applies ? build::either(applies, waiver.applies) : waiver.applies;
  }
  return applies;
}

}  // namespace

Excuses::Excuses(const Model& model, const Check& check) {
  if (check.waivers.empty()) return;
  for (const auto& file : model.files) {
    for (const auto& declaration : file->declarations) {
      const auto* const written = std::get_if<syntax::Check>(&declaration.what);
      if (written == nullptr) continue;
      for (const syntax::Exception& exception : written->exceptions) {
        const ExprPtr applies = test_of(exception, check);
        if (!applies) continue;
        const std::vector<Clause> rows = excused_clauses(check, applies);
        excuses_.push_back({exception.reason.text,
                            exception.condition ? exception.condition->span.one_line() : "",
                            build::first(build::each(rows, build::joined_key(model, check.clauses)),
                                         kExcusedKeysListed),
                            build::count(build::each(rows, build::boolean(true)))});
      }
    }
  }
}

List Excuses::in_force(Inquiry& inquiry) const {
  List found;
  for (const Excuse& excuse : excuses_) {
    const Value keys = inquiry.value_of(excuse.first_keys, "rows that are excused");
    const int64_t listed = keys.is<List>() ? std::ssize(keys.as<List>()) : 0;
    if (listed == 0) continue;
    const Value count = listed < kExcusedKeysListed
                            ? Value(static_cast<double>(listed))
                            : inquiry.value_of(excuse.count, "rows that are excused");
    found.emplace_back(Record{{"reason", excuse.reason},
                              {"condition", excuse.condition},
                              {"keys", keys},
                              {"count", count}});
  }
  return found;
}

}  // namespace tare::overview
