// Reads the `(name: value, ...)` of declarations.
#pragma once

#include "compiler/check/context.h"

namespace tare::check {

// The options of one declaration. What is written wrongly is reported, and then taken as absent.
class Options {
 public:
  // Reports any that is given twice or is not one of `allowed`. `owner` is like "a `param`".
  Options(Session& session, const syntax::Options& written, std::string_view owner,
          std::vector<std::string> allowed);

  const syntax::Expr* find(const std::string& name) const;
  Operand check(const syntax::Expr& value);
  void reject(const std::string& name, std::string_view wanted, std::string help = {});

  // In the measure that the type declares.
  std::optional<Value> constant(const std::string& name, const Type& type,
                                std::optional<Interval> range = {});
  std::optional<std::string> text(const std::string& name);
  std::optional<std::string> one_of(const std::string& name, std::vector<std::string> values);
  bool flag(const std::string& name);
  std::optional<int> whole(const std::string& name, int least, int most);
  std::optional<double> positive(const std::string& name, const Type& type);
  std::optional<Interval> interval(const std::string& name, const Type& type);

  // Whether the option is there and suits the type, which must be of numbers.
  bool is_for_numbers(const std::string& name, const Type& type);
  // `range:` and `step:`
  KnobOptions knob(const Type& type);
  // The type with its `decimals:`.
  Type shown(const Type& type);

 private:
  std::optional<Value> constant(const std::string& name, const syntax::Expr& value,
                                const Type& type, std::optional<Interval> range = {});

  Context context_;
  ByName<const syntax::Option*> given_;
};

// Those of a `param`, at the top of a file or in a table. The type gains its `decimals:`.
void read_param_options(Session& session, const syntax::Options& written, std::string& label,
                        KnobOptions& knob, Type& type);

FileOptions read_file_options(Session& session, const syntax::Options& written);
// All but its path.
ParamSource read_param_source(Session& session, const syntax::Name& path,
                              const syntax::Options& written);

}  // namespace tare::check
