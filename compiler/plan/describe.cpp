// Says in words what a stage does and what it reads.
#include <fmt/format.h>

#include <algorithm>

#include "compiler/plan/planner.h"
#include "support/text/wording.h"

namespace tare::plan {
namespace {

using kernel::Routine;

void add_once(std::vector<std::string>& items, std::string item) {
  if (!item.empty() && std::ranges::find(items, item) == items.end())
    items.push_back(std::move(item));
}

std::string name_of(const Source& source, const Model& model) {
  if (source.stage != nullptr) return fmt::format("stage {}", source.stage->number);
  if (source.input == nullptr) return "";
  const Input& input = *source.input;
  if (input.what == Input::What::Param) return model.param(input.index).name;
  if (input.what != Input::What::Cells) return "";
  return model.tables[input.index].name + "." + model[{input.index, input.column}].name;
}

std::string extent(const Source& count, const Model& model) {
  if (count.stage != nullptr) return "the count from " + name_of(count, model);
  if (count.input == nullptr) return counted(count.value, "item");
  if (count.input->what != Input::What::RowCount) return "the rows asked for";
  return "the rows of " + model.tables[count.input->index].name;
}

std::string action(const Stage& stage, const Model& model) {
  const std::string over = extent(stage.kernels.front().count, model);
  switch (stage.form) {
    case Form::Tabulate:
      return "store a value for " + over;
    case Form::Collect:
    case Form::Concatenate:
      return "collect a list from " + over;
    case Form::Explore:
      return "take a sim's step for every way that its draws can fall";
    case Form::Reduce:
      if (stage.count_per_segment)
        return fmt::format("take {} in one pass over each row's trials",
                           counted(std::ssize(stage.folds), "total"));
      return fmt::format("take {} in one pass over {}", counted(std::ssize(stage.folds), "total"),
                         over);
    case Form::Cycle:
      return "work cell by cell, each after those that it reads, through " + over;
    default:
      return "work out once";
  }
}

void add_choices(const kernel::Block& block, std::vector<std::string>& choices) {
  for (const kernel::Instruction& instruction : block) {
    if (instruction.op == kernel::Op::Loop) add_once(choices, "a nested loop");
    if (instruction.op == kernel::Op::Call) {
      const auto routine = static_cast<Routine>(instruction.immediate);
      if (routine == Routine::FoldGroups) add_once(choices, "a group-by");
      if (routine == Routine::ListMembers) add_once(choices, "an index of rows by group");
      if (routine == Routine::RunningFolds) add_once(choices, "running totals in sorted order");
      if (routine == Routine::KeepTotal) add_once(choices, "a total kept for each group");
      if (routine == Routine::MakeDictionary || routine == Routine::MakeListDictionary)
        add_once(choices, "an index of keys");
      if (routine == Routine::FindGroup || routine == Routine::FindGroups)
        add_once(choices, "an index look-up");
    }
    add_choices(instruction.body, choices);
  }
}

}  // namespace

std::string to_text(const Stage& stage, const Model& model) {
  std::vector<std::string> choices;
  std::vector<std::string> reads;
  for (const StageKernel& part : stage.kernels) {
    add_choices(part.kernel.setup, choices);
    add_choices(part.kernel.body, choices);
    for (const Source& argument : part.arguments) add_once(reads, name_of(argument, model));
  }
  std::string text =
      fmt::format("stage {} ({}): {}\n", stage.number, stage.name, action(stage, model));
  if (!choices.empty()) text += fmt::format("  with {}\n", fmt::join(choices, ", "));
  if (!reads.empty()) text += fmt::format("  reads {}\n", fmt::join(reads, ", "));
  return text;
}

}  // namespace tare::plan
