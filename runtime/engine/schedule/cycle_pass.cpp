// Tries each cell in row order, so a running total needs one try a cell. A cell that reads one that
// is not ready waits on a stack of our own, however deep the chain.
#include "runtime/engine/schedule/cycle_pass.h"

#include <algorithm>

namespace tare {

CyclePass::CyclePass(StageRun& run, const Model& model)
    : run_(run), ids_(model.cycles[run.stage->cycle]) {
  std::vector<Buffer<Word>>& memory = run.memory->arrays;
  memory.clear();
  for (const plan::StageKernel& part : run.stage->kernels) {
    const Word count = run.counts[members_.size()];
    check_stored_items(count, *run.stage);
    Member& member = members_.emplace_back(Member{part.outputs});
    const size_t flag_words = (count / sizeof(Word)) + 1;
    for (const kernel::Kind kind : member.kinds) {
      member.arrays.push_back(
          memory.emplace_back(kind == kernel::Kind::Bool ? flag_words : count).data());
    }
    member.done = reinterpret_cast<uint8_t*>(memory.emplace_back(flag_words).data());
    member.waiting.resize(count);
    cells_ += count;
  }
}

Word CyclePass::address_of(const plan::Input& input) const {
  const Member& member =
      members_[std::ranges::find(ids_, ColumnId{input.index, input.column}) - ids_.begin()];
  return input.what == plan::Input::What::CycleDone ? word_of(member.done)
                                                    : word_of(member.arrays[input.part]);
}

std::vector<Word> CyclePass::run() {
  run_.context(0).kept_totals.clear();
  const Word most_rows = std::ranges::max(run_.counts);
  for (Word row = 0; row < most_rows; ++row) {
    for (int64_t member = 0; member < std::ssize(members_); ++member) {
      if (row < run_.counts[member]) settle({member, row});
    }
  }
  std::vector<Word> results;
  for (const Member& member : members_) {
    for (const Word* array : member.arrays) results.push_back(word_of(array));
  }
  return results;
}

void CyclePass::settle(AwaitedCell first) {
  pending_.push_back(first);
  while (!pending_.empty()) {
    const AwaitedCell cell = pending_.back();
    if (members_[cell.column].done[cell.row] != 0) {
      pending_.pop_back();
    } else {
      attempt(cell);
    }
  }
}

void CyclePass::attempt(AwaitedCell cell) {
  constexpr Word kAttemptsPerReport = 1024;
  if (++attempts_ % kAttemptsPerReport == 0)
    run_.report_progress(static_cast<double>(settled_) / static_cast<double>(cells_));

  Member& member = members_[cell.column];
  outputs_.clear();
  for (size_t part = 0; part < member.kinds.size(); ++part) {
    Word* const array = member.arrays[part];
    outputs_.push_back(member.kinds[part] == kernel::Kind::Bool
                           ? static_cast<void*>(reinterpret_cast<uint8_t*>(array) + cell.row)
                           : array + cell.row);
  }
  std::vector<AwaitedCell>& awaited = run_.context(0).awaited;
  awaited.clear();
  run_.call(cell.column, {.outputs = outputs_.data(), .end = 1, .segment = cell.row}, 0);

  member.waiting[cell.row] = true;
  const bool depends_on_itself = std::ranges::any_of(
      awaited, [&](AwaitedCell other) { return members_[other.column].waiting[other.row]; });
  // Having read a cell that was not ready, one that depends on itself has just been stored as a
  // fault.
  if (awaited.empty() || depends_on_itself) {
    member.done[cell.row] = 1;
    ++settled_;
  } else {
    pending_.insert(pending_.end(), awaited.rbegin(), awaited.rend());
  }
}

}  // namespace tare
