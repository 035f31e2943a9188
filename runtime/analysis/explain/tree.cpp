// Gives a line to each part that was written, and passes over what the checker added.
#include "runtime/analysis/explain/tree.h"

#include <fmt/format.h>

#include <set>

#include "compiler/model/build.h"
#include "compiler/model/presentation.h"
#include "runtime/session/inquiry/inquiry.h"

namespace tare {
namespace {

constexpr int64_t kItemsOpened = 3;
constexpr int64_t kItemsListed = 20;
constexpr int kDeepest = 14;
constexpr int kMostLines = 200;
constexpr int kMostTreeVisits = 5000;
// Parts this near the top have their line however long the tree has grown.
constexpr int kAlwaysShown = 1;

bool is_name(const Expr& formula) {
  return formula.op == Op::Column || formula.op == Op::Let || formula.op == Op::Param;
}

bool has_own_line(const Part& part, Span parent) {
  const Expr& formula = *part.formula;
  if (!part.has_value()) return false;
  if (is_name(formula)) return true;
  if (formula.op == Op::Constant || formula.op == Op::Convert || formula.op == Op::Require ||
      formula.op == Op::Rows || formula.binds_variable())
    return false;
  if (formula.op == Op::Variable) return part.item_of && formula.span;
  const bool is_fixed_row = formula.op == Op::Find && formula[0].op == Op::Constant;
  return formula.span && formula.span != parent && !is_fixed_row;
}

class TreeBuilder {
 public:
  explicit TreeBuilder(Inquiry& inquiry)
      : inquiry_(inquiry), model_(inquiry.model()), walk_(inquiry, kItemsOpened) {}

  ExplainedPart build(const Part& root, std::string name) {
    ExplainedPart tree{std::move(name),
                       inquiry_.value_of(root.formula, kExplainStage, root.bindings),
                       build::without_rows(model_, root.formula)->type.format()};
    describe(root, tree);
    open(root, {}, tree, 0);
    return tree;
  }

 private:
  // `written` is the text that `line` stands for.
  void open(const Part& part, Span written, ExplainedPart& line, int depth) {
    const bool is_opened_once = is_name(*part.formula) || part.formula->op == Op::Named;
    const FormulaWalk::Identity identity = walk_.identity_of(part);
    if (is_opened_once && opened_.contains(identity)) return;
    Parts parts = walk_.parts_of(part);
    line.cut_short = line.cut_short || parts.cut_short;
    if (is_opened_once && depth < kDeepest) opened_.insert(identity);
    for (Part& inner : parts.found) {
      if (inner.filter) continue;
      if (++visits_ > kMostTreeVisits) {
        line.cut_short = true;
        return;
      }
      if (!inner.item_of && !has_own_line(part, written) && part.formula->span != written)
        inner.item_of = part.item_of;
      add(inner, written, line, depth);
    }
  }

  void add(const Part& part, Span written, ExplainedPart& parent, int depth) {
    if (!has_own_line(part, written)) {
      open(part, written, parent, depth);
      return;
    }
    if (depth >= kDeepest || (depth > kAlwaysShown && lines_ >= kMostLines)) {
      parent.cut_short = true;
      return;
    }
    const ExprPtr& shown = shown_form(part.formula);
    const Answer answer = inquiry_.ask(shown, kExplainStage, part.bindings);
    // Nothing used it, as after an `and` that was already false.
    if (answer.fault) return;
    const Span span = part.formula->span;
    ExplainedPart line{span && span != written ? span.one_line() : "",
                       inquiry_.decoded(answer, shown->type), shown->type.format()};
    describe(part, line);
    ++lines_;
    open(part, span, line, depth + 1);
    parent.parts.push_back(std::move(line));
  }

  const ExprPtr& shown_form(const ExprPtr& formula) {
    ExprPtr& shown = shown_[formula];
    if (!shown) {
      const bool is_list = formula->type.is(TypeKind::List);
      shown = build::without_rows(model_, is_list ? build::first(formula, kItemsListed) : formula);
    }
    return shown;
  }

  void describe(const Part& part, ExplainedPart& line) {
    const Expr& formula = *part.formula;
    std::string name;
    if (const auto cell = walk_.cell_of(part)) {
      name = walk_.name_of(*cell);
      // Shorthand, such as `like footman`, reads a column without naming it.
      if (line.formula.find(model_[cell->column].name) == std::string::npos) line.formula = name;
      if (formula.operands[0] != model_.tables[formula.table].self) line.about = name;
      if (model_[cell->column].is_input() || walk_.is_overridden(cell->column, cell->row))
        line.place = inquiry_.place_of_row(formula.table, cell->row);
      if (model_[cell->column].is_param()) line.place = model_[cell->column].span.place();
    } else if (formula.op == Op::Param) {
      name = model_.params[formula.index].name;
      line.place = model_.params[formula.index].span.place();
    } else if (formula.op == Op::Let) {
      name = model_.lets[formula.index].name;
    } else if (part.item_of && part.item_of->span && formula.op != Op::Variable) {
      line.about = fmt::format("{} is {}", part.item_of->name,
                               inquiry_.shown_value(part.item_of, part.bindings));
    }
    if (line.formula.empty()) line.formula = name;
    if (line.about == line.formula) line.about.clear();
  }

  Inquiry& inquiry_;
  const Model& model_;
  FormulaWalk walk_;
  std::set<FormulaWalk::Identity> opened_;
  std::map<ExprPtr, ExprPtr> shown_;
  int lines_ = 0;
  int visits_ = 0;
};

}  // namespace

ExplainedPart tree_of(Inquiry& inquiry, const Part& root, std::string name) {
  return TreeBuilder(inquiry).build(root, std::move(name));
}

}  // namespace tare
