// A model while its declarations are being checked, and the check of each kind of declaration.
#pragma once

#include "compiler/check/check.h"
#include "compiler/check/context.h"

namespace tare::check {

template <class Syntax>
struct Written {
  const Syntax* syntax = nullptr;
  const syntax::Declaration* declaration = nullptr;

  const Syntax* operator->() const { return syntax; }
  bool broken() const { return declaration->broken; }
};

class Program {
 public:
  explicit Program(Diagnostics& diagnostics);
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;

  void report(Diagnostic diagnostic) { session.diagnostics.push_back(std::move(diagnostic)); }
  // Checks the part unless that is done. False, and reported, if it needs itself.
  bool finish(Part part, Span use = {});
  // Its name for a message, and where it is declared.
  syntax::Name describe(Part part) const;
  // Each needs the next, and the last the first. Says nothing if one is on a reported cycle.
  void report_cycle(std::span<const Part> cycle);

  Model model;
  Namespace names;
  Session session;

  // Numbered as the model's and the namespace's own are.
  std::vector<Written<syntax::MeasureDecl>> measures;
  std::vector<Written<syntax::Param>> params;
  std::vector<Written<syntax::Let>> lets;
  std::vector<Written<syntax::Table>> tables;
  std::vector<std::vector<const syntax::Binding*>> columns;  // null for a `for`'s variable
  std::vector<Written<syntax::Unit>> units;
  std::vector<Written<syntax::Check>> checks;
  std::vector<Written<syntax::Fit>> fits;
  std::vector<Written<syntax::Show>> shows;
  std::vector<Written<syntax::Scenario>> scenarios;

 private:
  enum class State : uint8_t { Started, Done };

  void check(Part part);

  std::map<Part, State> states_;
  std::vector<Part> started_;
  std::set<Part> on_cycles_;
};

// declarations.cpp: reads a file and its imports, and gives every name its number.
void declare_files(Program& program, std::shared_ptr<const Source> source, const RuleFiles& files);
// A path in a rule file, as seen from the working folder.
std::string path_from(const syntax::Name& path);

// values.cpp
void declare_types(Program& program);
void check_param(Program& program, int index);
// Its type, from the value if none is declared.
Type param_type(Context& context, const syntax::Binding& binding, const Operand& value);
void check_let(Program& program, int index);
void check_function(Program& program, int index);
// The formula of a `let` or a column, converted to `type`, or giving it one if none is declared.
// `read_options` is called for an undeclared type once it is known.
ExprPtr check_definition(Context& context, const Scope& scope, const syntax::Binding& binding,
                         Type& type, const KnobOptions& knob,
                         const std::function<void()>& read_options);

// tables.cpp
void declare_table(Program& program, int index);
void add_unfiltered_table(Program& program, int index);
void check_column(Program& program, ColumnId id);

// row_params.cpp
// Gives the column its type and options, and a number among the params.
void declare_row_param(Program& program, ColumnId id, const syntax::Binding& binding,
                       Column& column);
ExprPtr row_param_formula(Context& context, ColumnId id);

// rows.cpp
void check_rows(Program& program, int index);
void check_filter(Program& program, int index);

void check_units(Program& program);
void check_check(Program& program, const syntax::Check& written, Span span);
void check_fit(Program& program, const syntax::Fit& written, Span span);
void check_show(Program& program, const syntax::Show& written);
void check_plot(Program& program, const syntax::Show& written);
void check_scenario(Program& program, const Written<syntax::Scenario>& written);
void check_dependencies(Program& program);

}  // namespace tare::check
