// The syntax tree: what a rule file says, before any name is looked up.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "support/diagnostics/source.h"

namespace tare::syntax {

struct Name {
  std::string text;
  Span span;
};

// `gold * s per hp^2` is {gold 1, s 1, hp -2}.
struct MeasureFactor {
  Name name;
  int power = 1;
};

struct Measure {
  std::vector<MeasureFactor> factors;  // empty where none is written
  Span span;
};

enum class TypeKind : uint8_t {
  Error,   // already reported
  Number,  // `number`, or a measure
  Int,
  Percent,
  Bool,
  Text,
  OneOf,
  Dice,
  Row,
  List,
};

struct Type {
  TypeKind kind = TypeKind::Error;
  Span span;
  bool optional = false;      // `list of T?` is a list of optional items; `(list of T)?` is not
  Measure measure;            // Number, Int, Dice
  std::vector<Name> choices;  // OneOf
  Name table;                 // Row
  std::vector<Type> element;  // List: exactly one
};

// Each comment gives the operands.
enum class ExprKind : uint8_t {
  Error,     // already reported; whatever parts could be read
  Number,    // `number` (0.15 for `15%`, rounded once), `percent`, `measure`
  Dice,      // `number` dice of `sides`, `measure`
  Text,      // `text`, unescaped
  Template,  // text with `{...}` in it: its pieces in order, the fixed ones as Text
  True,
  False,
  None,
  Self,
  Name,           // `text`
  List,           // the items
  Comprehension,  // the item; `clauses`. In brackets, or bare as a call's argument
  Field,          // the object; `text` is the field
  Index,          // the object, then each index
  Call,           // the arguments; `text` is the function, `module` what stood before a dot
  If,             // condition, then, else
  Match,          // the subject; `arms`
  Not,            // the operand
  Negate,         // the operand
  // From here on: left, right.
  Or,
  And,
  Equal,
  NotEqual,
  Less,
  LessEqual,
  Greater,
  GreaterEqual,
  In,
  NotIn,
  Fallback,  // `??`
  Range,
  Add,
  Subtract,
  Multiply,
  Divide,
  Power,
  Between,  // value, low, high
  Within,   // value, tolerance, target
};

struct Clause;
struct Arm;

struct Expr {
  ExprKind kind = ExprKind::Error;
  Span span;  // all of it, with any parentheses around it
  Span mark;  // the operator, keyword, field or function name; otherwise the bare literal or name
  bool parenthesized = false;
  bool percent = false;
  double number = 0;
  double sides = 0;
  int kept = 0;  // of dice: that many of the highest, or below 0 of the lowest
  bool explodes = false;
  std::string text;
  Name module;
  Measure measure;
  std::vector<Expr> operands;
  std::vector<Clause> clauses;
  std::vector<Arm> arms;
};

// `for variable in source [where filter]`
struct Clause {
  Name variable;
  Expr source;
  std::optional<Expr> filter;
};

// `"a" or "b" => result`; no cases for `else`.
struct Arm {
  std::vector<Name> cases;
  Expr result;
  Span span;
};

struct Option {
  Name name;
  Expr value;
};
using Options = std::vector<Option>;

// `name [: type] [(options)] [= value]`, wherever the language has that shape.
struct Binding {
  Name name;
  std::optional<Type> type;
  Options options;
  std::optional<Expr> value;  // an Error expression where `=` is followed by a mistake
  std::string doc;            // the comment lines directly above, without their `# `
  Span span;
};

struct Import {
  std::optional<Name> path;  // `import "file.tare"`
  std::vector<Name> module;  // `import std.combat`
};

struct MeasureDecl {
  Name name;
  std::optional<Measure> compound;  // `= hp per s`
  std::optional<Expr> amount;       // `= 1 gold / 100`: whatever starts with a number or `(`
};

struct Let {
  Binding binding;
};

struct Param {
  Binding binding;
  std::optional<Name> path;  // `from "file"`
  Options options;           // after the path
};

struct Function {
  Name name;
  std::vector<Binding> parameters;
  std::optional<Type> result;
  std::vector<Binding> lets;
  Expr body;  // after `=` or `return`
};

struct Member {
  Binding binding;
  bool key = false;
  bool param = false;
};

// A row written in place. Cells are trimmed, and `\|` in one is a bar.
struct WrittenRow {
  std::vector<Name> cells;
  bool divider = false;  // `|---|:--|`
  Span span;
};

struct Table {
  Name name;
  std::optional<Name> path;
  Options options;              // after the path
  std::optional<Expr> filter;   // a file's `where`
  std::vector<Clause> clauses;  // a generated table's
  std::vector<Member> members;
  std::vector<WrittenRow> rows;
};

// The name and key may have been written as a name, as text or as a number.
struct Unit {
  Name name;
  Name table;
  std::optional<Name> like;
  std::vector<Binding> members;
};

struct Exception {
  std::vector<Name> keys;  // text or numbers as typed; empty for `except where`
  std::optional<Expr> condition;
  Name reason;
  Span span;
};

struct Check {
  bool warn = false;
  Name name;
  std::vector<Clause> clauses;
  Expr condition;
  std::optional<Expr> message;
  std::vector<Exception> exceptions;
};

// `rate`, or `keywords.worth`, whose text is its parts joined by dots.
struct FitParam : Name {
  std::vector<Name> parts;
};

struct Fit {
  std::vector<FitParam> params;
  Options options;
  std::vector<Clause> clauses;
  Expr equations;
};

enum class StatementKind : uint8_t { Let, Change, If, For };

// A line of a sim's `step`, or of a `scenario`.
struct Statement {
  StatementKind kind = StatementKind::Change;
  Span span;
  // Of a `let`, and of a change to a bare name, which may wrongly have a type or options.
  Binding binding;
  // A change is `target = value`, or with `+=` and its kin has the `operation` between the two.
  Expr target;
  std::optional<ExprKind> operation;
  Span sign;
  Expr value;                   // also the condition of an `if`
  std::vector<Clause> clauses;  // of a `for`
  std::vector<Statement> body;
  std::vector<Statement> otherwise;  // an `else if` is one `if` here
};

struct Scenario {
  Name name;
  std::vector<Statement> body;
};

// A member of a sim's `start`. With `clauses` it is a group, and its binding is only a name.
struct State {
  Binding binding;
  std::vector<Clause> clauses;
  std::vector<Binding> fields;

  bool is_group() const { return !clauses.empty(); }
};

struct Sim {
  Name name;
  std::vector<Binding> parameters;
  std::vector<State> start;
  std::vector<Statement> step;
  Expr until;
  Options until_options;
  std::vector<Binding> end;
};

struct Show {
  bool plot = false;
  Expr subject;
  Options options;
};

struct Declaration {
  std::variant<Import, MeasureDecl, Let, Param, Function, Table, Unit, Check, Fit, Sim, Show,
               Scenario>
      what;
  std::string doc;
  Span span;
  // A syntax mistake inside it was reported, so a part may be absent through no other fault.
  bool broken = false;
};

struct File {
  std::shared_ptr<const Source> source;
  std::vector<Declaration> declarations;
  std::vector<Span> comments;
};

}  // namespace tare::syntax
