// Asks for every value in one pass.
#include "runtime/analysis/overview/value_list.h"

#include <fmt/format.h>

#include <algorithm>

#include "compiler/model/build.h"
#include "compiler/model/presentation.h"
#include "runtime/session/inquiry/inquiry.h"
#include "support/json/json.h"
#include "support/values/value_text.h"

namespace tare::overview {
namespace {

constexpr int64_t kItemsOfList = 20;

}  // namespace

ValueList::ValueList(const Model& model) {
  for (int index = 0; index < std::ssize(model.params); ++index)
    query_.formulas.push_back(build::without_rows(model, build::param(model, index)));
  const auto add = [&](Heading heading, const ExprPtr& value) {
    if (value->type.runs != Runs::None) return;
    headings_.push_back(std::move(heading));
    query_.formulas.push_back(build::without_rows(
        model, value->type.is(TypeKind::List) ? build::first(value, kItemsOfList + 1) : value));
  };
  for (int index = 0; index < std::ssize(model.lets); ++index)
    add({model.lets[index].name, model.lets[index].doc, true}, build::let(model, index));
  for (const Show& show : model.shows) {
    if (show.value && model.param_named(show.title) < 0 &&
        std::ranges::count(headings_, show.title, &Heading::name) == 0)
      add({show.title}, show.value);
  }
}

void ValueList::write(Evaluation& evaluation, State& state) const {
  inquire(evaluation, [&](Inquiry& inquiry) { write(inquiry, state); });
}

void ValueList::write(Inquiry& inquiry, State& state) const {
  const std::vector<Answer> answers = inquiry.ask(query_);
  List params;
  List lets;
  for (size_t at = 0; at < answers.size(); ++at) {
    const ExprPtr& formula = query_.formulas[at];
    if (answers[at].fault) throw Error(inquiry.explain_fault(formula, {}));
    Value value = inquiry.decoded(answers[at], formula->type);
    const Format format = formula->type.format();
    if (at < inquiry.model().params.size()) {
      params.emplace_back(Record{{"text", show_value(value, format, false)}, {"value", value}});
      continue;
    }
    std::string cut;
    if (auto* items = std::get_if<List>(&value);
        items != nullptr && std::ssize(*items) > kItemsOfList) {
      items->resize(kItemsOfList);
      cut = fmt::format(" (first {})", kItemsOfList);
    }
    const Heading& heading = headings_[lets.size()];
    lets.emplace_back(Record{{"name", heading.name},
                             {"doc", heading.doc},
                             {"isLet", heading.is_let},
                             {"text", show_value(value, format) + cut}});
  }
  state["params"] = JsonText(std::move(params));
  state["lets"] = JsonText(std::move(lets));
}

}  // namespace tare::overview
