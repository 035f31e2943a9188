// Turns one routine's formula into statements.
#pragma once

#include <functional>
#include <map>
#include <set>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "runtime/analysis/generate/module.h"
#include "runtime/analysis/generate/statements.h"

namespace tare::generate {

// A value, as an expression that is only to be worked out where all of its guards hold. Where one
// does not, it is missing.
struct Code {
  std::string text;  // empty for `none` itself
  Pieces guards;
  std::string whole;       // if set, the value or none, as one expression
  bool is_cheap = false;   // it may be repeated
  bool may_fault = false;  // so it may not be left out
};

inline Pieces and_also(Pieces conditions, std::string more) {
  conditions.push_back(std::move(more));
  return conditions;
}

// Its items can be gone through without being put in a list.
inline bool is_made_by_loop(const Expr& list) {
  return list.binds_variable() || list.op == Op::Range || list.op == Op::Combinations;
}

class Body {
 public:
  Body(Module& module, const Routine& routine, Place place);

  const std::string& inputs() const { return inputs_; }
  const std::string& text() const { return text_; }
  // If it is one `return`, what that gives.
  const std::string& only_result() const { return only_result_; }
  const Pieces& input_names() const { return input_names_; }

 private:
  using Work = std::function<void()>;
  using MakeCode = std::function<Code()>;

  // Operands that are missing together.
  struct Operands {
    Pieces texts;
    Pieces guards;

    const std::string& operator[](size_t at) const { return texts[at]; }
    Code giving(std::string text) const { return {std::move(text), guards}; }
  };

  // body.cpp: names, and when each part is worked out.
  void count_uses(const Expr& formula);
  bool is_shared(const Expr& formula) const;
  std::string name_for(const Expr& formula) const;
  // It may be NaN or too large, or `none` itself.
  Code raw(const Expr& formula);
  // It may be NaN or too large.
  Code value(const Expr& formula);
  Code settled(const Expr& formula);
  Code cheap(const Expr& formula);
  Code translate(const Expr& formula);
  Operands operands(std::span<const ExprPtr> formulas, bool settles = true, bool repeats = false);
  // The value or none, in a form that a variable of that type can be given.
  std::string stored(const Code& code, const Type& type);
  Code from_stored(const std::string& name, const Type& type) const;
  Code pinned(const Code& code, const Type& type, const std::string& words);

  // body_blocks.cpp
  // With no value, `form` is "declare".
  std::string declare(const char* form, const std::string& words, const Type& type,
                      const std::string& value);
  void assign(const std::string& name, std::string value);
  void line(const std::string& code);
  void fail_if(const Pieces& conditions, const std::string& message);
  Block in_block(const Work& work);
  void when(const Pieces& conditions, const Work& work);
  void remember(const Expr& formula, Code code);
  bool is_in_scope(const Expr& formula) const;
  // Works out ahead of a branch or a loop what would otherwise be worked out many times.
  void hoist(const Expr& whole);
  void hoist_from_loop(const Expr& formula, std::set<const Expr*>& seen);
  std::string helper(const std::string& name, const Pieces& inputs) {
    return module_.helpers.call(name, inputs);
  }
  std::string number(double value) const { return language_.number(value); }

  // body_control.cpp
  Code choose(const std::string& condition, const MakeCode& then, const MakeCode& otherwise,
              const Type& type, const std::string& words);
  Code branch(const Expr& formula, bool settles);
  Code passed_on(const Expr& formula, bool settles);
  Code logic(const Expr& formula);
  Code fallback(const Expr& formula);
  Code requirement(const Expr& formula);
  Code control(const Expr& formula);
  std::string holds(const Expr& condition);

  // body_values.cpp
  Code call(const Expr& formula, const Routine& routine);
  Code converted(const Expr& formula);
  std::string ordinal(const std::string& choice, const Type& type);
  std::string choice_at(const std::string& place, const Type& type, bool counts_from_one);
  Code find(const Expr& formula);
  Code row(const Expr& formula);
  Code arithmetic(const Expr& formula);
  Code comparison(const Expr& formula);
  Code dice(const Expr& formula);
  Code text(const Expr& formula);
  Code draw(const Expr& formula);
  [[noreturn]] void refuse(const Expr& formula, std::string_view what) const;

  // body_loops.cpp. Those that loop give the guards of the list.
  Pieces loops(const Expr& each, const std::function<void(const Expr& item)>& visit);
  Pieces for_each(const Expr& list, const std::string& words,
                  const std::function<void(const Code& item)>& visit);
  Pieces over_combinations(const Expr& list, const std::string& words,
                           const std::function<void(const Code& item)>& visit);
  void loop(Statement head, const std::string& words,
            const std::function<void(const std::string& name)>& visit);
  void loop_over(const std::string& list, const Type& item, const std::string& words,
                 const std::function<void(const Code& item)>& visit);
  void count_up(const std::string& first, const std::string& last, const std::string& words,
                const std::function<void(const std::string& name)>& visit);
  void filtered(std::span<const Expr* const> conditions, Pieces passed, const Work& work);

  // body_lists.cpp
  std::string new_list(const std::string& words, const Type& item);
  void append(const std::string& list, const Code& item, const Type& type);
  std::string boxed(const Code& item, const Type& type);
  Code collected(const Expr& list, bool drops_missing);
  Code picked(const Expr& formula, const std::string& list, const Type& item,
              const std::string& place, const Pieces& guards);
  Code lookup(const Expr& formula);
  Code list(const Expr& formula);
  Code rearranged(const Expr& formula);
  Code aggregate(const Expr& formula);

  Module& module_;
  Program& program_;
  const Language& language_;
  const Routine& routine_;
  Place place_;
  Names names_;
  // Loops that do not lie inside each other may share one.
  std::set<std::string> loop_names_;
  std::string random_;
  std::string spare_locals_;
  int64_t locals_ = 0;
  int64_t translated_ = 0;

  Block* block_ = nullptr;
  std::unordered_map<const Expr*, int> uses_;
  std::unordered_map<const Expr*, std::string> given_names_;
  std::unordered_map<const Expr*, Code> known_;
  // Variables that are none until a turn of a loop first needs their value.
  std::unordered_map<const Expr*, std::string> caches_;
  // The keys of those two, in the order in which they came.
  std::vector<const Expr*> remembered_;

  // For a compiler that rejects a test which earlier ones have settled: the pairs tested so far,
  // and the values that it may take to be known.
  std::set<std::pair<std::string, std::string>> compared_;
  std::set<std::string> narrowed_;
  Pieces input_names_;
  std::string inputs_;
  std::string text_;
  std::string only_result_;
};

}  // namespace tare::generate
