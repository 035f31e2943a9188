// Makes terms, simplifying each as it is made and keeping one node for each distinct term.
#pragma once

#include <deque>
#include <map>
#include <span>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

#include "compiler/terms/term.h"

namespace tare::plan {

using Substitution = std::unordered_map<Term, Term>;

// None unless it is the address of a `MakeList`.
std::span<const Term> words_listed_at(Term address);

class Graph {
 public:
  Term make(Node node);

  Term constant(Kind kind, Word word) { return make({Form::Constant, kind, word}); }
  Term number(double value) { return constant(Kind::Float, std::bit_cast<Word>(value)); }
  Term integer(Word value) { return constant(Kind::Int, value); }
  Term boolean(bool value) { return constant(Kind::Bool, value ? 1 : 0); }
  Term undefined() { return number(std::numeric_limits<double>::quiet_NaN()); }
  Term input(const Input& input, Kind kind = Kind::Int, const Bounds& bounds = {});
  Term text(std::string value) {
    return input({.what = Input::What::Text, .text = std::move(value)});
  }
  Term variable(int level) { return make({Form::Variable, Kind::Int, 0, level}); }
  Term carried(int level, Word index, Kind kind) {
    return make({Form::Carried, kind, index, level});
  }

  Term apply(kernel::Op op, Term a, Term b = nullptr);
  Term both(Term a, Term b) { return apply(kernel::Op::And, a, b); }
  Term either(Term a, Term b) { return apply(kernel::Op::Or, a, b); }
  Term negation(Term a) { return apply(kernel::Op::Not, a); }
  // `a` and not `b`
  Term unless(Term a, Term b) { return both(a, negation(b)); }
  Term select(Term condition, Term then, Term otherwise);
  Term load(Kind kind, Term address, Term index) {
    return make({Form::Load, kind, 0, 0, {address, index}});
  }
  Term read(Kind kind, Term address, Term index) {
    return make({Form::Read, kind, 0, 0, {address, index}});
  }
  Term write(Term guard, Term address, Term index, Term word) {
    return make({Form::Write, Kind::Int, 0, 0, {guard, address, index, word}});
  }
  Term after(Term value, std::span<const Term> earlier);
  Term result(Term several, Word index) {
    return make({Form::Result, several->results[index], index, 0, {several}});
  }
  Term known(Term term, Known what) {
    return make({Form::Known, term->kind, static_cast<Word>(what), 0, {term}});
  }
  Term call_several(kernel::Routine routine, std::vector<Kind> results, std::vector<Term> operands,
                    Term guard = nullptr);
  Term call(kernel::Routine routine, Kind kind, std::vector<Term> operands, Term guard = nullptr) {
    return result(call_several(routine, {kind}, std::move(operands), guard), 0);
  }

  // The address of an array for each value, over variable 0.
  std::vector<Term> tabulate(Term count, const std::vector<Term>& values, bool holds_lists = false);

  // The keys must not be closed, and no replacement may have a variable of a higher level than its
  // key has.
  Term substitute(Term term, Substitution replacements);
  Term rename(Term term, int from_level, int to_level) {
    return substitute(term, {{variable(from_level), variable(to_level)}});
  }

  // Stages made from now on are called this in timings and dumps. Returns the name before.
  std::string name_stages(std::string name) {
    return std::exchange(current_name_, std::move(name));
  }
  std::string name_of(Term term) const;
  // It grows with each new term.
  Word size() const { return std::ssize(nodes_); }
  const Input& input_of(Term term) const { return inputs_[term->value]; }

 private:
  struct Hash {
    size_t operator()(Term node) const;
  };
  struct Same {
    bool operator()(Term a, Term b) const;
  };

  Term simplified(const Node& node);
  Term simplified_pure(const Node& node);
  Term chosen_outside(const Node& node);
  Term simplified_select(const Node& node);
  Term keep(Node node);
  Term replaced(Term term, uint64_t levels, Substitution& done);

  std::deque<Node> nodes_;
  std::unordered_set<Term, Hash, Same> known_;
  std::deque<Input> inputs_;
  std::map<Input, Term> input_terms_;
  std::string current_name_;
  std::unordered_map<Term, std::string> names_;
};

}  // namespace tare::plan
