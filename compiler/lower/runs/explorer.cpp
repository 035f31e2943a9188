// Lowers each passage with stand-ins for the words that reach it, then hands on only those words
// that some later passage reads, so that states which differ in no other are one.
#include "compiler/lower/runs/explorer.h"

#include <map>
#include <set>
#include <unordered_set>

#include "compiler/lower/lowering.h"
#include "compiler/lower/runs/passages.h"
#include "compiler/lower/statements.h"
#include "compiler/terms/layout.h"

namespace tare::plan {
namespace {

using KernelOp = kernel::Op;

// Variable 0 is the batch, and variable 1 the lane.
constexpr int kLaneLevel = 1;
enum BatchWord : uint8_t { kColumns, kPaths, kShared };

void add_memory_words(const Type& type, std::vector<bool>& is_memory) {
  const size_t end = is_memory.size() + word_count(type);
  if (type.is(TypeKind::Record)) {
    for (const Type& field : *type.parts) add_memory_words(field, is_memory);
  }
  if (type.is(TypeKind::Address) && !type.names) is_memory.push_back(true);
  is_memory.resize(end, false);
}

class ExplorerBuilder {
 public:
  ExplorerBuilder(Lowering& context, const Expr& sim)
      : graph_(context.graph),
        sim_(sim),
        paths_(context.translation, kLaneLevel + 1),
        passages_(passages_of(sim)),
        lowered_(passages_.all.size()) {
    paths_.exploring = paths_.site.owns_memory = true;
    paths_.site.sim_level = kLaneLevel;
  }

  Term build() {
    bind_shared();
    for (size_t at = 0; at < lowered_.size(); ++at) lower_passage(static_cast<int>(at));
    const Slots& state = slots_of(sim_[kState]);
    for (const Word slot : state.words) {
      if (slot >= 0) waiting_.emplace_back(passages_.first_of_step, slot);
    }
    const auto state_words = std::ssize(waiting_);
    for (size_t at = 0; at < lowered_.size(); ++at) {
      for (const Term term : lowered_[at].always) need_term(static_cast<int>(at), term);
    }
    find_live_slots();

    Node stage{.form = Form::Explore, .results = {Kind::Int}};
    stage.operands = {graph_.integer(sim_.index), graph_.integer(passages_.first_of_step),
                      graph_.integer(state_words), graph_.integer(keeps_lists_ ? 1 : 0)};
    for (size_t at = 0; at < lowered_.size(); ++at) add_outputs(at, stage.operands);
    return graph_.result(graph_.make(std::move(stage)), 0);
  }

 private:
  // A slot is a word that may be handed on. The memory has none, since each lane has its own.
  struct Slots {
    std::vector<Word> words;
    Word fault = 0;
    bool is_assigned_again = false;
    bool may_be_fault = false;
  };

  struct Lowered {
    std::map<Word, Term> assigned;
    // Its fault, its condition and its changes to the memory; then any state or result.
    std::vector<Term> always;
    std::vector<int> reached_from;
    std::set<Word> live;  // as it starts
    std::unordered_set<Term> searched;
  };

  Term batch_word(BatchWord word) {
    return graph_.load(Kind::Int, graph_.variable(0), graph_.integer(word));
  }

  Term column(Kind kind, size_t number) {
    const auto bytes = static_cast<Word>(number * kernel::kExploredLanes * sizeof(Word));
    const Term address =
        graph_.apply(KernelOp::IntAdd, batch_word(kColumns), graph_.integer(bytes));
    const Term word =
        graph_.load(kind == Kind::Float ? kind : Kind::Int, address, graph_.variable(kLaneLevel));
    return kind == Kind::Bool ? graph_.apply(KernelOp::IntLess, graph_.integer(0), word) : word;
  }

  Term stand_in(Word slot) { return graph_.carried(kLaneLevel, slot, kinds_[slot]); }

  void bind_shared() {
    std::vector<const Expr*> variables = sim_.free_variables;
    variables.push_back(&sim_[kSteps]);
    std::vector<Type> types;
    for (const Expr* variable : variables) types.push_back(variable->type);
    const std::vector<Scalars> given =
        paths_.scalars.load_fields(types, batch_word(kShared), graph_.integer(0));
    for (size_t at = 0; at < variables.size(); ++at) paths_.bind(*variables[at], given[at]);
    steps_ = given.back().only();
    paths_.bind(sim_[kMemory], paths_.scalars.of({}, {column(Kind::Int, 0)}));
    slots_of(sim_[kState]);
    for (const Passage& passage : passages_.all) {
      for (const auto& [variable, value] : passage.assignments) {
        const bool is_known = slots_.contains(variable.get());
        slots_of(*variable).is_assigned_again = is_known;
      }
    }
  }

  Slots& slots_of(const Expr& variable) {
    const auto [found, fresh] = slots_.try_emplace(&variable);
    Slots& slots = found->second;
    if (!fresh) return slots;
    std::vector<bool> is_memory;
    add_memory_words(variable.type, is_memory);
    for (const Kind kind : word_kinds(variable.type)) {
      slots.words.push_back(is_memory[slots.words.size()] ? -1 : std::ssize(kinds_));
      kinds_.push_back(kind);
    }
    slots.fault = std::ssize(kinds_);
    kinds_.push_back(Kind::Bool);
    keeps_lists_ = keeps_lists_ || holds_lists(variable.type);
    return slots;
  }

  // Those that the formula reads and an earlier passage gave their values.
  void bind_stand_ins(const ExprPtr& formula, std::set<const Expr*>& bound) {
    for (const Expr* variable : formula ? formula->free_variables : std::vector<const Expr*>()) {
      const auto slots = slots_.find(variable);
      if (slots == slots_.end() || !bound.insert(variable).second) continue;
      std::vector<Term> words;
      for (const Word slot : slots->second.words) {
        const Term word = slot < 0 ? column(Kind::Int, 0) : stand_in(slot);
        words.push_back(word->kind == Kind::Float ? graph_.known(word, Known::Defined) : word);
      }
      Scalars value = paths_.scalars.from_words(variable->type, std::move(words));
      if (slots->second.may_be_fault || slots->second.is_assigned_again)
        value.fault = stand_in(slots->second.fault);
      paths_.bind(*variable, std::move(value));
    }
  }

  void lower_passage(int number) {
    const Passage& passage = passages_.all[number];
    Lowered& lowered = lowered_[number];
    const Checkpoint checkpoint(paths_);
    std::set<const Expr*> bound;
    std::vector<Term> memories;
    for (const auto& [variable, formula] : passage.assignments) {
      bind_stand_ins(formula, bound);
      bound.insert(variable.get());
      const Scalars value = bind_in_order(paths_, *variable, *formula);
      Slots& slots = slots_of(*variable);
      const std::vector<Term> words = paths_.scalars.words(value, variable->type);
      for (size_t at = 0; at < words.size(); ++at) {
        (slots.words[at] < 0 ? memories.emplace_back() : lowered.assigned[slots.words[at]]) =
            words[at];
      }
      slots.may_be_fault =
          !(lowered.assigned[slots.fault] = paths_.scalars.fault(value))->is_false();
    }
    bind_stand_ins(passage.condition, bound);
    lowered.always = {
        graph_.boolean(false),
        passage.condition ? paths_.lower(*passage.condition).only() : graph_.boolean(true),
        graph_.after(graph_.integer(0), memories)};
    if (passage.must_be_sound) {
      const Slots& slots = slots_of(*passage.must_be_sound);
      lowered.always[0] = lowered.assigned.at(slots.fault);
      for (const Word slot : slots.words) {
        if (passage.next[0] < 0 && slot >= 0) lowered.always.push_back(lowered.assigned.at(slot));
      }
    }
    for (size_t side = 0; side < (passage.condition ? 2 : 1); ++side) {
      if (passage.next[side] >= 0) lowered_[passage.next[side]].reached_from.push_back(number);
    }
  }

  void need_term(int passage, Term needed) {
    for (std::vector<Term> left{needed}; !left.empty();) {
      const Term term = left.back();
      left.pop_back();
      if ((term->free & level_bit(kLaneLevel)) == 0 ||
          !lowered_[passage].searched.insert(term).second)
        continue;
      if (term->is(Form::Carried)) waiting_.emplace_back(passage, term->value);
      left.insert(left.end(), term->operands.begin(), term->operands.end());
    }
  }

  void find_live_slots() {
    while (!waiting_.empty()) {
      const auto [passage, slot] = waiting_.back();
      waiting_.pop_back();
      if (!lowered_[passage].live.insert(slot).second) continue;
      for (const int earlier : lowered_[passage].reached_from)
        need_term(earlier, handed_on(earlier, slot));
    }
  }

  Term handed_on(size_t passage, Word slot) {
    const auto found = lowered_[passage].assigned.find(slot);
    return found == lowered_[passage].assigned.end() ? stand_in(slot) : found->second;
  }

  // The place of a draw has the step in it, but does not change its odds.
  bool reads_steps(std::vector<Term> left) const {
    constexpr size_t kPlace = 3;
    for (std::unordered_set<Term> seen; !left.empty();) {
      const Term term = left.back();
      left.pop_back();
      if (term == steps_) return true;
      if (term->is_closed() || !seen.insert(term).second) continue;
      const auto routine = static_cast<kernel::Routine>(term->value);
      const bool is_fork = term->is(Form::Call) && (routine == kernel::Routine::ForkChance ||
                                                    routine == kernel::Routine::ForkRoll ||
                                                    routine == kernel::Routine::ForkPick);
      for (size_t at = 0; at < term->operands.size(); ++at) {
        if (!is_fork || at != kPlace) left.push_back(term->operands[at]);
      }
    }
    return false;
  }

  // As `Form::Explore` lays a passage out.
  void add_outputs(size_t number, std::vector<Term>& operands) {
    const Passage& passage = passages_.all[number];
    std::vector<Term> outputs = lowered_[number].always;
    std::array<size_t, 2> words{outputs.size() - 3, 0};
    for (size_t side = 0; side < (passage.condition ? 2 : 1) && passage.next[side] >= 0; ++side) {
      for (const Word slot : lowered_[passage.next[side]].live)
        outputs.push_back(handed_on(number, slot));
      words[side] = lowered_[passage.next[side]].live.size();
    }
    for (const int next : passage.next) operands.push_back(graph_.integer(next));
    for (const size_t count : words) operands.push_back(graph_.integer(static_cast<Word>(count)));
    operands.push_back(graph_.integer(reads_steps(outputs) ? 1 : 0));
    Substitution inputs;
    for (const Word slot : lowered_[number].live) {
      const Term input = column(kinds_[slot], inputs.size() + 1);
      inputs[stand_in(slot)] = input;
    }
    // All at once, so that what they share is copied once.
    const Term all = graph_.substitute(graph_.after(graph_.integer(0), outputs), std::move(inputs));
    for (const Term output : std::span(all->operands).subspan(1))
      operands.push_back(paths_.scalars.widened(output));
  }

  Graph& graph_;
  const Expr& sim_;
  Lowering paths_;
  Passages passages_;
  std::vector<Lowered> lowered_;
  std::map<const Expr*, Slots> slots_;
  std::vector<Kind> kinds_;  // by slot
  std::vector<std::pair<int, Word>> waiting_;
  Term steps_ = nullptr;
  bool keeps_lists_ = false;
};

}  // namespace

Term explorer(Lowering& context, const Expr& sim) { return ExplorerBuilder(context, sim).build(); }

}  // namespace tare::plan
