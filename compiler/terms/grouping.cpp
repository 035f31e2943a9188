// Lays out the operands of the routines for groups.
#include "compiler/terms/grouping.h"

namespace tare::plan {

using kernel::Routine;

Term array_of(Graph& graph, const Step& loop, Term value) {
  return graph.tabulate(loop.count, {graph.rename(value, loop.level, 0)}).front();
}

Term dictionary_of(Graph& graph, const Step& loop, Term has_key, const std::vector<Term>& key) {
  std::vector<Term> operands{loop.count, array_of(graph, loop, has_key)};
  for (const Term word : key) operands.push_back(array_of(graph, loop, word));
  return graph.call_several(Routine::MakeDictionary, std::vector(3, Kind::Int), operands);
}

Term group_in(Graph& graph, Term dictionary, const std::vector<Term>& key) {
  std::vector<Term> operands{graph.result(dictionary, 0)};
  operands.insert(operands.end(), key.begin(), key.end());
  return graph.call(Routine::FindGroup, Kind::Int, std::move(operands));
}

std::array<Term, 2> groups_listed(Graph& graph, Term dictionary, Term keys, Term length) {
  const Term found = graph.call_several(Routine::FindGroups, {Kind::Int, Kind::Int},
                                        {graph.result(dictionary, 0), keys, length});
  return {graph.result(found, 0), graph.result(found, 1)};
}

std::array<Term, 2> members_of(Graph& graph, const Index& index, Term count) {
  std::vector<Term> operands{count, index.groups, index.group_count};
  if (index.lengths != nullptr) operands.push_back(index.lengths);
  const Term members =
      graph.call_several(Routine::ListMembers, {Kind::Int, Kind::Int}, std::move(operands));
  return {graph.result(members, 0), graph.result(members, 1)};
}

Term group_folds(Graph& graph, const Step& loop, const Index& index, kernel::Fold fold, Term item) {
  std::vector<Term> operands{loop.count, index.groups, index.group_count,
                             array_of(graph, loop, item), graph.integer(static_cast<Word>(fold))};
  if (index.lengths != nullptr) operands.push_back(index.lengths);
  return graph.call(Routine::FoldGroups, Kind::Int, std::move(operands));
}

}  // namespace tare::plan
