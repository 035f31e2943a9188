// Checks `plot`, and works out what kind of chart is meant.
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "compiler/check/agreement.h"
#include "compiler/check/distributions.h"
#include "compiler/check/formula.h"
#include "compiler/check/keys.h"
#include "compiler/check/program.h"
#include "compiler/check/shows.h"
#include "compiler/model/plot.h"
#include "compiler/model/presentation.h"
#include "support/text/wording.h"

namespace tare::check {
namespace {

// In the order of `PlotKind`.
std::vector<std::string> plot_kinds() { return {"scatter", "line", "bar", "heatmap", "histogram"}; }

class PlotChecker {
 public:
  PlotChecker(Context& context, const syntax::Show& written, int table)
      : context_(context),
        model_(context.model),
        table_(model_.tables[table]),
        subject_(written.subject.span),
        scope_{.self = table_.self},
        options_(
            context.session, written.options, "`plot`",
            {"x", "y", "color", "band", "panel", "log", "title", "kind", "where", "sort", "top"}) {
    plot_.span = subject_;
    plot_.shows_before = model_.shows.size();
    plot_.rows.table = table;
  }

  // Null after a mistake.
  std::shared_ptr<const Plot> check(size_t earlier_mistakes) {
    read_options();
    // What a plot lacks is only worth saying once all that it has is sound.
    if (context_.failed || context_.session.diagnostics.size() > earlier_mistakes) return nullptr;
    plot_.kind = kind_ ? *kind_ : guessed_kind();
    if (plot_.kind == PlotKind::Heatmap) {
      lay_out_heatmap();
    } else if (plot_.kind == PlotKind::Histogram) {
      lay_out_histogram();
    } else {
      lay_out_series();
    }
    if (!context_.failed) check_fit_to_kind();
    if (context_.failed) return nullptr;
    if (color_) plot_.color = quantity_of(*color_);
    if (panel_) plot_.panel = quantity_of(*panel_);
    plot_.rows.title = title_ ? *title_ : usual_title();
    build::add_questions(model_, plot_);
    return std::make_shared<const Plot>(std::move(plot_));
  }

 private:
  void read_options() {
    if (!need_keys(context_, table_.self->type, subject_)) context_.failed = true;
    if (const syntax::Expr* x = options_.find("x")) x_ = drawn("x", *x);
    for (const syntax::Expr& y : items_of(options_.find("y"))) ys_.push_back(drawn("y", y));
    if (options_.find("y") != nullptr && ys_.empty()) options_.reject("y", "at least one column");
    if (const syntax::Expr* color = options_.find("color")) color_ = drawn("color", *color);
    if (const syntax::Expr* panel = options_.find("panel")) panel_ = drawn("panel", *panel);
    for (const syntax::Expr& edge : items_of(options_.find("band")))
      band_.push_back(drawn("band", edge));
    if (options_.find("band") != nullptr && band_.size() != 2)
      options_.reject("band", "two columns, as in `[low, high]`");
    title_ = options_.text("title");
    read_kind();
    read_log();
    read_row_options(context_, scope_, options_, plot_.rows);
  }

  void read_log() {
    const syntax::Expr* written = options_.find("log");
    if (written == nullptr) return;
    if (written->kind == syntax::ExprKind::True || written->kind == syntax::ExprKind::False) {
      plot_.log_y = options_.flag("log");
    } else if (const auto axes = options_.one_of("log", {"x", "y", "both"})) {
      plot_.log_x = *axes != "y";
      plot_.log_y = *axes != "x";
    }
  }

  void check_fit_to_kind() {
    const auto refuse = [&](const std::string& option, std::string message, std::string help) {
      context_.fail(
          error(std::move(message)).at(options_.find(option)->span).suggest(std::move(help)));
    };
    const bool has_points = plot_.kind == PlotKind::Line || plot_.kind == PlotKind::Scatter;
    if (!band_.empty() && plot_.kind != PlotKind::Line)
      refuse("band", "`band:` goes around a line", "add `kind: \"line\"`");
    if ((plot_.log_x || plot_.log_y) && !has_points) {
      refuse("log", "`log:` is for a line or a scatter",
             "add `kind: \"line\"` or `kind: \"scatter\"`");
    } else if (plot_.log_x && !plot_.x.value->type.is(TypeKind::Number)) {
      refuse("log", "`log:` needs numbers along the bottom", "write `log: \"y\"`");
    }
  }

  void read_kind() {
    const syntax::Expr* written = options_.find("kind");
    if (written == nullptr) return;
    const std::vector<std::string> kinds = plot_kinds();
    if (written->kind == syntax::ExprKind::Name) {
      const std::string meant = std::ranges::count(kinds, written->text) > 0
                                    ? written->text
                                    : nearest_name(written->text, kinds).value_or("scatter");
      context_.fail(error("the kind of a plot goes in quotes")
                        .at(written->span)
                        .suggest(fmt::format("write `kind: \"{}\"`", meant))
                        .replace(written->span, fmt::format("\"{}\"", meant)));
    } else if (const auto kind = options_.one_of("kind", kinds)) {
      kind_ = static_cast<PlotKind>(std::ranges::find(kinds, *kind) - kinds.begin());
    }
  }

  Operand drawn(std::string_view option, const syntax::Expr& written) {
    const auto refuse = [&](std::string_view wanted, std::string label, std::string help) {
      return Operand{context_.fail(error(fmt::format("`{}:` needs {}", option, wanted))
                                       .at(written.span, std::move(label))
                                       .suggest(std::move(help))),
                     written.span};
    };
    if (written.kind == syntax::ExprKind::Text) {
      return refuse("a column or a formula, not fixed text", "",
                    "write the column's name without quotes");
    }
    if (written.kind == syntax::ExprKind::List)
      return refuse("one column or formula here", "", "only `y:` takes a list, as in `y: [a, b]`");
    Operand value = column_or_formula(context_, scope_, written);
    if (value.failed() || !need_keys(context_, value.type(), value.span)) {
      context_.failed = true;
    } else if (value.is(TypeKind::Dice) || value.is(TypeKind::List)) {
      const bool has_mean = value.is(TypeKind::Dice) || value.type().item().is(TypeKind::Number);
      const bool is_whole_column = value.is(TypeKind::List) && value.value->is_closed();
      return refuse("one value for each row", label_of(value.type()),
                    is_whole_column
                        ? fmt::format("name a column of `{}` by itself", table_.name)
                        : fmt::format("sum it up, as in `{}({})`", has_mean ? "mean" : "count",
                                      value.span.one_line()));
    } else if (value.is(TypeKind::Record) || value.is(TypeKind::None)) {
      return refuse("one value for each row", label_of(value.type()),
                    "name a column that holds numbers or text");
    }
    return value;
  }

  bool is_key(const Operand& operand) const {
    const Expr& value = *operand.value;
    return value.op == Op::Column && value.operands[0] == table_.self &&
           table_.columns[value.index].key;
  }

  PlotKind guessed_kind() const {
    const bool is_pairs = table_.keys.size() == 2;
    if (!band_.empty()) return PlotKind::Line;
    if (ys_.empty()) {
      if (x_) return PlotKind::Histogram;
      return color_ && is_pairs ? PlotKind::Heatmap : PlotKind::Bar;
    }
    if (x_ && color_ && ys_.size() == 1 &&
        (color_->is(TypeKind::Number) || color_->is(TypeKind::Bool)) &&
        ((is_key(*x_) && is_key(ys_[0])) ||
         (!x_->is(TypeKind::Number) && !ys_[0].is(TypeKind::Number)))) {
      return PlotKind::Heatmap;
    }
    if (!x_)
      return row_quantity().value->type.is(TypeKind::Number) ? PlotKind::Line : PlotKind::Bar;
    if (!x_->is(TypeKind::Number)) return PlotKind::Bar;
    return is_key(*x_) ? PlotKind::Line : PlotKind::Scatter;
  }

  Plot::Quantity quantity_of(const Operand& operand) const {
    return build::quantity(model_, operand.span.one_line(), operand.value);
  }

  Plot::Quantity key_quantity(size_t key) const {
    return build::column_quantity(model_, plot_.rows.table, table_.keys[key]);
  }

  // What tells the rows apart, for a plot with no `x:`.
  Plot::Quantity row_quantity() const {
    if (table_.keys.size() == 1) return key_quantity(0);
    return build::quantity(
        model_, "row",
        table_.keys.empty() ? build::key_parts(model_, table_.self).front() : table_.self);
  }

  // A column to put in a help.
  std::string some_amount() const {
    const auto found = std::ranges::find_if(table_.columns, [](const Column& column) {
      return !column.key && column.type.is(TypeKind::Number);
    });
    return found == table_.columns.end() ? "cost" : found->name;
  }

  void lacks(std::string message, std::string_view option) {
    context_.fail(
        error(std::move(message))
            .at(subject_)
            .suggest(fmt::format("add an option such as `{}: {}`", option, some_amount())));
  }

  bool need_number(const Operand& operand, std::string_view user) {
    if (operand.is(TypeKind::Number)) return true;
    const std::string text = operand.span.one_line();
    context_.fail(
        error(fmt::format("{} needs numbers", user))
            .at(operand.span, label_of(operand.type()))
            .suggest(operand.is(TypeKind::Bool)
                         ? fmt::format("write `if {} then 1 else 0`", text)
                         : fmt::format("to tell rows apart by it, write `color: {}`, and draw a "
                                       "number such as `{}`",
                                       text, some_amount())));
    return false;
  }

  void lay_out_series() {
    if (ys_.empty()) return lacks("this plot does not say what to draw", "y");
    plot_.x = x_ ? quantity_of(*x_) : row_quantity();
    const Operand* measured = nullptr;
    Operands heights = ys_;
    heights.insert(heights.end(), band_.begin(), band_.end());
    for (const Operand& y : heights) {
      const bool is_edge = &y - heights.data() >= std::ssize(ys_);
      if (!need_number(y, is_edge ? "`band:`" : "`y:`")) continue;
      (is_edge ? plot_.band : plot_.ys).push_back(quantity_of(y));
      if (y.type().flavor == Flavor::AnyMeasure) continue;
      if (measured == nullptr) {
        measured = &y;
        plot_.y_type = y.type();
      } else if (y.type().measure != measured->type().measure) {
        context_.fail(error(fmt::format("`{}` and `{}` have different measures, so they cannot "
                                        "share an axis",
                                        measured->span.one_line(), y.span.one_line()))
                          .at(y.span, label_of(y.type()))
                          .at(measured->span, label_of(measured->type()))
                          .suggest("give each a `plot` of its own"));
      } else {
        if (y.type().flavor != plot_.y_type.flavor) plot_.y_type.flavor = Flavor::Plain;
        if (y.type().decimals != plot_.y_type.decimals) {
          plot_.y_type.decimals = std::max(y.type().decimals, plot_.y_type.decimals);
        }
      }
    }
  }

  void lay_out_histogram() {
    if (!x_ && ys_.empty()) return lacks("this histogram does not say what to count", "x");
    if (ys_.size() > (x_ ? 0 : 1)) {
      context_.fail(error("a histogram counts rows by one number")
                        .at(ys_.back().span)
                        .suggest("give that number as `x:`, and leave out `y:`"));
      return;
    }
    const Operand& counted = x_ ? *x_ : ys_.front();
    if (!kind_ && !counted.is(TypeKind::Number))
      return lacks("this plot does not say what to draw", "y");
    if (need_number(counted, "a histogram")) plot_.x = quantity_of(counted);
  }

  void lay_out_heatmap() {
    if (ys_.size() > 1) {
      context_.fail(error("a heatmap has one `y:`")
                        .at(ys_[1].span)
                        .suggest("`x:` and `y:` place each cell, and `color:` is its value"));
    } else if (!color_) {
      lacks("a heatmap needs `color:`, the value of each cell", "color");
    } else if (!color_->is(TypeKind::Number) && !color_->is(TypeKind::Bool)) {
      context_.fail(error("a heatmap's `color:` needs numbers, or true or false")
                        .at(color_->span, label_of(color_->type()))
                        .suggest(fmt::format("try a column such as `{}`", some_amount())));
    } else if (x_ && !ys_.empty()) {
      plot_.x = quantity_of(*x_);
      plot_.ys = {quantity_of(ys_.front())};
    } else if (!x_ && ys_.empty() && table_.keys.size() == 2) {
      plot_.x = key_quantity(1);
      plot_.ys = {key_quantity(0)};
    } else {
      context_.fail(error("this heatmap needs both `x:` and `y:` to place its cells")
                        .at(subject_)
                        .suggest("give both; only a table with two keys can leave both out"));
    }
  }

  std::string usual_title() const {
    if (plot_.kind == PlotKind::Heatmap) return table_.name + ": " + plot_.color->label;
    if (plot_.kind == PlotKind::Histogram) return table_.name + " by " + plot_.x.label;
    std::string title = table_.name;
    for (const Plot::Quantity& y : plot_.ys)
      title += (&y == &plot_.ys.front() ? ": " : ", ") + y.label;
    if (plot_.kind == PlotKind::Bar && !x_) return title;
    return title + (plot_.kind == PlotKind::Scatter ? " against " : " by ") + plot_.x.label;
  }

  Context& context_;
  const Model& model_;
  const Table& table_;
  Span subject_;
  Scope scope_;
  Options options_;
  std::optional<Operand> x_;
  Operands ys_;
  Operands band_;
  std::optional<Operand> color_;
  std::optional<Operand> panel_;
  std::optional<std::string> title_;
  std::optional<PlotKind> kind_;
  Plot plot_;
};

Diagnostic not_a_table_to_plot(const Model& model, const syntax::Expr& written, const Type& type) {
  const bool is_column = written.kind == syntax::ExprKind::Field &&
                         model.table_named(written.operands.front().span.one_line()) >= 0;
  return error("`plot` needs a table, dice or runs")
      .at(written.span, label_of(type))
      .suggest(is_column
                   ? fmt::format("write `plot {} (y: {})`",
                                 written.operands.front().span.one_line(), written.text)
                   : "name a table and then its columns, as in `plot units (x: hp, y: cost)`");
}

}  // namespace

void check_plot(Program& program, const syntax::Show& written) {
  Context context(program.session);
  const size_t earlier = program.session.diagnostics.size();
  const Operand subject = check_maybe_runs(context, {}, written.subject);
  if (subject.failed()) return;
  if (has_distribution(subject)) return add_distribution(context, program.model, subject, written);
  if (subject.value->op != Op::Rows) {
    context.fail(not_a_table_to_plot(program.model, written.subject, subject.type()));
  } else if (auto plot = PlotChecker(context, written, subject.value->table).check(earlier)) {
    program.model.plots.push_back(std::move(plot));
  }
}

}  // namespace tare::check
