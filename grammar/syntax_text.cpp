// Prints a syntax tree: members indented under their declaration, formulas in prefix form.
#include <fmt/format.h>

#include "grammar/parse.h"
#include "grammar/parser/vocabulary.h"
#include "support/text/wording.h"

namespace tare {
namespace {

using namespace syntax;

class Printer {
 public:
  std::string take() { return std::move(out_); }

  void print(const Declaration& declaration) {
    if (declaration.broken) out_ += "broken ";
    std::visit([this](const auto& what) { print(what); }, declaration.what);
    out_ += '\n';
  }

  void print(const Expr& expr) {
    if (print_leaf(expr)) return;
    out_ += '(';
    print_head(expr);
    each(" ", expr.operands);
    each(" ", expr.clauses);
    each(" ", expr.arms);
    out_ += ')';
  }

 private:
  template <typename Part>
  void after(std::string_view lead, const Part& part) {
    out_ += lead;
    print(part);
  }

  template <typename Part>
  void after(std::string_view lead, const std::optional<Part>& part) {
    if (part) after(lead, *part);
  }

  template <typename Part>
  void each(std::string_view lead, const std::vector<Part>& parts) {
    for (const Part& part : parts) after(lead, part);
  }

  template <typename Part>
  void enclosed(std::string_view open, const std::vector<Part>& parts, char close) {
    out_ += open;
    for (const Part& part : parts) after(&part == parts.data() ? "" : ", ", part);
    out_ += close;
  }

  void quote(std::string_view lead, std::string_view text) {
    out_.append(lead).append("\"").append(printable(text)).append("\"");
  }

  void quote_each(std::string_view lead, const std::vector<Name>& texts) {
    for (const Name& text : texts) quote(lead, text.text);
  }

  [[gnu::noinline]] bool print_leaf(const Expr& expr) {
    switch (expr.kind) {
      case ExprKind::Number:
        out_ += fmt::format("{}{}", expr.number, expr.percent ? ":percent" : "");
        break;
      case ExprKind::Dice:
        out_ += fmt::format("{}d{}{}", expr.number, expr.sides, expr.explodes ? "!" : "");
        if (expr.kept != 0) out_ += fmt::format("k{:+}", expr.kept);
        break;
      case ExprKind::Text:
        quote("", expr.text);
        return true;
      case ExprKind::Name:
        out_ += expr.text;
        return true;
      case ExprKind::True:
      case ExprKind::False:
      case ExprKind::None:
      case ExprKind::Self:
        out_ += parser::spelling_of(expr.kind);
        return true;
      default:
        return false;
    }
    print(expr.measure);
    return true;
  }

  void print_head(const Expr& expr) {
    if (expr.kind == ExprKind::Field) {
      out_.append(".").append(expr.text);
    } else if (expr.kind == ExprKind::Call) {
      out_.append("call ").append(expr.module.text).append(expr.module.text.empty() ? "" : ".");
      out_ += expr.text;
    } else {
      out_ += parser::spelling_of(expr.kind);
    }
  }

  void print(const Name& name) { out_ += name.text; }

  void print(const MeasureFactor& factor) {
    print(factor.name);
    if (factor.power != 1) out_ += fmt::format("^{}", factor.power);
  }

  void print(const Measure& measure) {
    if (!measure.factors.empty()) enclosed("<", measure.factors, '>');
  }

  void print(const Type& type) {
    for (const auto& [kind, word] : parser::kTypeWords) {
      if (kind == type.kind) out_ += word;
    }
    print(type.measure);
    if (type.kind == TypeKind::Error) out_ += "error";
    if (type.kind == TypeKind::OneOf) enclosed("one of [", type.choices, ']');
    if (type.kind == TypeKind::Row) after("row of ", type.table);
    if (type.kind == TypeKind::List) enclosed("list of (", type.element, ')');
    if (type.optional) out_ += '?';
  }

  void print(const Clause& clause) {
    after("for ", clause.variable);
    after(" in ", clause.source);
    after(" where ", clause.filter);
  }

  void print(const Arm& arm) {
    out_ += arm.cases.empty() ? "(else" : "(case";
    quote_each(" ", arm.cases);
    after(" ", arm.result);
    out_ += ')';
  }

  void print(const Option& option) {
    print(option.name);
    after(": ", option.value);
  }

  void print(const Options& options) {
    if (!options.empty()) enclosed(" (", options, ')');
  }

  void print(const Binding& binding) {
    print(binding.name);
    after(": ", binding.type);
    print(binding.options);
    after(" = ", binding.value);
  }

  void print(const Import& import) {
    out_ += "import";
    if (import.path) quote(" ", import.path->text);
    each(" ", import.module);
  }

  void print(const MeasureDecl& measure) {
    after("measure ", measure.name);
    after(" = ", measure.compound);
    after(" = ", measure.amount);
  }

  void print(const Let& let) { after("let ", let.binding); }

  void print(const Param& param) {
    after("param ", param.binding);
    if (param.path) quote(" from ", param.path->text);
    print(param.options);
  }

  void print(const Function& function) {
    after("fn ", function.name);
    enclosed("(", function.parameters, ')');
    after(" -> ", function.result);
    each("\n  let ", function.lets);
    after("\n  return ", function.body);
  }

  void print(const Member& member) {
    after(member.key ? "key " : member.param ? "param " : "", member.binding);
  }

  void print(const WrittenRow& row) {
    out_ += row.divider ? "divider" : "row";
    if (!row.divider) quote_each(" ", row.cells);
  }

  void print(const Table& table) {
    after("table ", table.name);
    if (table.path) quote(" from ", table.path->text);
    print(table.options);
    after(" where ", table.filter);
    each(" ", table.clauses);
    each("\n  ", table.members);
    each("\n  ", table.rows);
  }

  void print(const Unit& unit) {
    quote("unit ", unit.name.text);
    after(" in ", unit.table);
    if (unit.like) quote(" like ", unit.like->text);
    each("\n  ", unit.members);
  }

  void print(const Exception& exception) {
    out_ += "except";
    quote_each(" ", exception.keys);
    after(" where ", exception.condition);
    quote(" because ", exception.reason.text);
  }

  void print(const Check& check) {
    quote(check.warn ? "warn " : "check ", check.name.text);
    each(" ", check.clauses);
    after("\n  ", check.condition);
    after("\n  else ", check.message);
    each("\n  ", check.exceptions);
  }

  void print(const Fit& fit) {
    out_ += "fit";
    each(" ", fit.params);
    print(fit.options);
    each(" ", fit.clauses);
    after("\n  ", fit.equations);
  }

  void print(const Statement& statement) {
    switch (statement.kind) {
      case StatementKind::Let:
        return after("let ", statement.binding);
      case StatementKind::Change:
        print(statement.target);
        after(": ", statement.binding.type);
        print(statement.binding.options);
        return after(
            fmt::format(" {}= ",
                        statement.operation ? parser::spelling_of(*statement.operation) : ""),
            statement.value);
      case StatementKind::If:
        after("if ", statement.value);
        break;
      case StatementKind::For:
        enclosed("(", statement.clauses, ')');
    }
    enclosed(" {", statement.body, '}');
    if (!statement.otherwise.empty()) enclosed(" else {", statement.otherwise, '}');
  }

  void print(const Scenario& scenario) {
    after("scenario ", scenario.name);
    each("\n  ", scenario.body);
  }

  void print(const State& state) {
    print(state.binding);
    each(" ", state.clauses);
    if (state.is_group()) enclosed(" {", state.fields, '}');
  }

  void print(const Sim& sim) {
    after("sim ", sim.name);
    enclosed("(", sim.parameters, ')');
    each("\n  start ", sim.start);
    each("\n  step ", sim.step);
    after("\n  until ", sim.until);
    print(sim.until_options);
    each("\n  end ", sim.end);
  }

  void print(const Show& show) {
    after(show.plot ? "plot " : "show ", show.subject);
    print(show.options);
  }

  std::string out_;
};

}  // namespace

std::string to_text(const syntax::File& file) {
  Printer printer;
  for (const Declaration& declaration : file.declarations) printer.print(declaration);
  return printer.take();
}

std::string to_text(const syntax::Expr& expr) {
  Printer printer;
  printer.print(expr);
  return printer.take();
}

}  // namespace tare
