// Checks options and works out their values.
#include "compiler/check/options.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "compiler/check/declared.h"
#include "compiler/check/formula.h"
#include "compiler/check/types.h"
#include "support/text/wording.h"
#include "support/values/tolerance.h"

namespace tare::check {
namespace {

constexpr int kMostDecimals = 15;
constexpr int kLastRow = std::numeric_limits<int>::max();

template <class T>
std::optional<T> held(const std::optional<Value>& value) {
  return value ? std::optional(value->as<T>()) : std::nullopt;
}

// Any amount in the measure of the type's numbers.
Type amount_of(const Type& type) {
  Type amount = innermost(type).never_missing();
  if (amount.flavor == Flavor::Int) amount.flavor = Flavor::Plain;
  return amount;
}

Type with_decimals(Type type, int decimals) {
  if (type.is(TypeKind::List)) {
    return Type::list(with_decimals(type.item(), decimals)).or_missing(type.optional);
  }
  type.decimals = decimals;
  return type;
}

std::optional<FileOptions::Rows> header_rows(Options& options) {
  const syntax::Expr* value = options.find("header");
  if (value == nullptr) return std::nullopt;
  if (value->kind == syntax::ExprKind::None) return FileOptions::Rows{0, 0};
  if (value->kind != syntax::ExprKind::Range) {
    const auto row = options.whole("header", 1, kLastRow);
    return row ? std::optional(FileOptions::Rows{*row, *row}) : std::nullopt;
  }
  const auto rows = options.interval("header", Type::number({}, Flavor::Int));
  if (!rows) return std::nullopt;
  if (rows->low < 1 || rows->high > kLastRow) {
    options.reject("header", "row numbers, which start at 1");
    return std::nullopt;
  }
  return FileOptions::Rows{static_cast<int>(std::lround(rows->low)),
                           static_cast<int>(std::lround(rows->high))};
}

std::vector<std::string> missing_marks(Options& options) {
  const syntax::Expr* value = options.find("missing");
  if (value != nullptr && value->kind == syntax::ExprKind::Text) return {value->text};
  std::vector<std::string> marks;
  const List items =
      held<List>(options.constant("missing", Type::list(Type::text()))).value_or(List{});
  marks.reserve(items.size());
  for (const Value& mark : items) marks.push_back(mark.as<std::string>());
  return marks;
}

std::optional<char> separator(Options& options) {
  const auto text = options.text("separator");
  if (!text) return std::nullopt;
  if (*text == "tab" || *text == "\\t") return '\t';
  if (text->size() == 1 && *text != "\"" && *text != "\n") return text->front();
  options.reject("separator", "one character, such as `\";\"`, or `\"tab\"`");
  return std::nullopt;
}

}  // namespace

Options::Options(Session& session, const syntax::Options& written, std::string_view owner,
                 std::vector<std::string> allowed)
    : context_(session) {
  context_.fixed = "an option";
  for (const syntax::Option& option : written) {
    const syntax::Name& name = option.name;
    if (std::ranges::find(allowed, name.text) == allowed.end()) {
      context_.fail(context_.with_nearest(
          error(fmt::format("{} has no option called `{}`", owner, name.text)).at(name.span), name,
          [&] { return allowed; },
          allowed.empty() ? "it takes no options" : "it takes " + list_names(allowed, "and", 20)));
    } else if (const auto [first, fresh] = given_.emplace(name.text, &option); !fresh) {
      context_.fail(repeated(name, first->second->name.span, "given"));
    }
  }
}

const syntax::Expr* Options::find(const std::string& name) const {
  const auto found = given_.find(name);
  return found == given_.end() ? nullptr : &found->second->value;
}

Operand Options::check(const syntax::Expr& value) { return check_expr(context_, {}, value); }

void Options::reject(const std::string& name, std::string_view wanted, std::string help) {
  const syntax::Expr& value = given_.at(name)->value;
  if (value.kind == syntax::ExprKind::Error) return;
  context_.fail(
      error(fmt::format("`{}:` needs {}", name, wanted)).at(value.span).suggest(std::move(help)));
}

std::optional<Value> Options::constant(const std::string& name, const syntax::Expr& value,
                                       const Type& type, std::optional<Interval> range) {
  return fit_constant(context_, check(value), {type, fmt::format("`{}:`", name), range, true});
}

std::optional<Value> Options::constant(const std::string& name, const Type& type,
                                       std::optional<Interval> range) {
  const syntax::Expr* value = find(name);
  return value == nullptr ? std::nullopt : constant(name, *value, type, range);
}

std::optional<std::string> Options::text(const std::string& name) {
  return held<std::string>(constant(name, Type::text()));
}

std::optional<std::string> Options::one_of(const std::string& name,
                                           std::vector<std::string> values) {
  return held<std::string>(constant(name, Type::choice(std::move(values))));
}

bool Options::flag(const std::string& name) {
  return held<bool>(constant(name, Type::boolean())).value_or(false);
}

std::optional<int> Options::whole(const std::string& name, int least, int most) {
  const auto number = held<double>(constant(name, Type::number()));
  if (!number) return std::nullopt;
  if (nearly_whole(*number) && *number >= least && *number <= most) {
    return static_cast<int>(std::lround(*number));
  }
  const bool open_ended = most == kLastRow && *number <= most;
  reject(name, open_ended ? fmt::format("a whole number, {} or more", least)
                          : fmt::format("a whole number from {} to {}", least, with_commas(most)));
  return std::nullopt;
}

std::optional<double> Options::positive(const std::string& name, const Type& type) {
  const auto number = held<double>(constant(name, type));
  if (!number || (*number > 0 && std::isfinite(*number))) return number;
  reject(name, "a number above 0");
  return std::nullopt;
}

std::optional<Interval> Options::interval(const std::string& name, const Type& type) {
  const syntax::Expr* value = find(name);
  if (value == nullptr) return std::nullopt;
  if (value->kind != syntax::ExprKind::Range) {
    reject(name, "a lowest and a highest value, as in `1..99`");
    return std::nullopt;
  }
  const auto low = held<double>(constant(name, value->operands[0], type));
  const auto high = low ? held<double>(constant(name, value->operands[1], type)) : std::nullopt;
  if (!low || !high) return std::nullopt;
  if (*low <= *high) return Interval{*low, *high};
  reject(name, "its lower end first");
  return std::nullopt;
}

bool Options::is_for_numbers(const std::string& name, const Type& type) {
  if (find(name) == nullptr || type.is_error()) return false;
  if (innermost(type).is(TypeKind::Number)) return true;
  context_.fail(error(fmt::format("`{}:` is for numbers, not for {}", name, type.description()))
                    .at(given_.at(name)->name.span));
  return false;
}

KnobOptions Options::knob(const Type& type) {
  KnobOptions options;
  if (is_for_numbers("range", type)) options.range = interval("range", amount_of(type));
  if (is_for_numbers("step", type))
    options.step = positive("step", innermost(type).never_missing());
  return options;
}

Type Options::shown(const Type& type) {
  if (!is_for_numbers("decimals", type)) return type;
  const auto decimals = whole("decimals", 0, kMostDecimals);
  return decimals ? with_decimals(type, *decimals) : type;
}

namespace {

FileOptions given_file_options(Options& options) {
  const auto decimal = options.one_of("decimal", {".", ","});
  return {.sheet = options.text("sheet"),
          .table = options.text("table"),
          .cells = options.text("cells"),
          .header = header_rows(options),
          .skip = options.whole("skip", 0, kLastRow).value_or(0),
          .comment = options.text("comment"),
          .missing = missing_marks(options),
          .transpose = options.flag("transpose"),
          .grid = options.flag("grid"),
          .path = options.text("path"),
          .separator = separator(options),
          .decimal = decimal ? std::optional(decimal->front()) : std::nullopt,
          .encoding = options.text("encoding"),
          .format = options.text("format")};
}

}  // namespace

FileOptions read_file_options(Session& session, const syntax::Options& written) {
  Options options(session, written, "`from`",
                  {"sheet", "table", "cells", "header", "skip", "comment", "missing", "transpose",
                   "grid", "path", "separator", "decimal", "encoding", "format"});
  return given_file_options(options);
}

void read_param_options(Session& session, const syntax::Options& written, std::string& label,
                        KnobOptions& knob, Type& type) {
  Options options(session, written, "a `param`", {"range", "step", "decimals", "label"});
  label = options.text("label").value_or("");
  knob = options.knob(type);
  type = options.shown(type);
}

ParamSource read_param_source(Session& session, const syntax::Name& path,
                              const syntax::Options& written) {
  Options options(
      session, written, "a `param`'s `from`",
      {"sheet", "cell", "path", "missing", "separator", "decimal", "encoding", "format"});
  if ((options.find("cell") == nullptr) == (options.find("path") == nullptr)) {
    Context(session).fail(
        error("a `param` that is read from a file needs either `cell:` or `path:`")
            .at(path.span)
            .suggest("say where its value is, as in `(sheet: \"Vars\", cell: \"B7\")` or `(path: "
                     "\"setup.players\")`"));
  }
  return {.span = path.span, .options = given_file_options(options), .cell = options.text("cell")};
}

}  // namespace tare::check
