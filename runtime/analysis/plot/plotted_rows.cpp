// Asks for a plot's records, and sorts them into groups.
#include "runtime/analysis/plot/plotted_rows.h"

#include <algorithm>
#include <numeric>
#include <unordered_map>

#include "compiler/terms/layout.h"
#include "runtime/session/inquiry/inquiry.h"
#include "runtime/session/tables.h"
#include "support/values/value_text.h"

namespace tare::plot {

PlottedRows::PlottedRows(Inquiry& inquiry, const Plot& plot) : inquiry_(inquiry), plot_(plot) {
  size_t stride = 1;
  for (const Show::Order& order : plot.rows.order)
    stride += plan::word_kinds(order.value->type).size();
  const auto next_slot = [&](const Plot::Quantity& quantity) {
    const Type& type = quantity.value->type;
    const Slot slot{&quantity, stride, type.optional, type.is(TypeKind::Number), type.size};
    stride += plan::word_kinds(type).size();
    return slot;
  };
  x = next_slot(plot.x);
  x.logarithmic = plot.log_x;
  for (const Plot::Quantity& y : plot.ys) {
    ys.push_back(next_slot(y));
    if (plot.kind != PlotKind::Heatmap) ys.back().size = plot.y_type.size;
  }
  for (const Plot::Quantity& edge : plot.band) {
    band.push_back(next_slot(edge));
    band.back().size = plot.y_type.size;
  }
  for (std::vector<Slot>* heights : {&ys, &band}) {
    for (Slot& height : *heights) height.logarithmic = plot.log_y;
  }
  if (plot.color) color = next_slot(*plot.color);
  if (plot.panel) panel = next_slot(*plot.panel);

  const std::vector<Word> list = inquiry.words_of(plot.records, plot.rows.title);
  entries.resize(list[1]);
  for (size_t at = 0; at < entries.size(); ++at) entries[at] = address_in(list[0]) + (at * stride);
  inquiry.keep_first_in_order(plot.rows, plot.rows.top.value_or(list[1]), entries);
}

Groups PlottedRows::groups(const Slot& slot, size_t most, bool in_row_order) const {
  Groups found;
  found.of.reserve(entries.size());
  std::vector<Entry> firsts;
  std::unordered_map<Word, size_t> known;
  std::optional<size_t> missing;
  for (const Entry entry : entries) {
    if (slot.is_missing(entry)) {
      if (!missing) missing = firsts.size();
      found.of.push_back(*missing);
    } else {
      const Word key = slot.numeric ? key_bits(slot.number(entry)) : slot.word(entry);
      found.of.push_back(known.try_emplace(key, firsts.size()).first->second);
    }
    if (found.of.back() == firsts.size()) firsts.push_back(entry);
  }
  found.count = firsts.size();

  if (!in_row_order && !slot.quantity->value->type.is(TypeKind::Text)) {
    std::vector<size_t> order(firsts.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, [&](size_t left, size_t right) {
      if (left == missing || right == missing) return left != missing;
      return slot.numeric ? slot.number(firsts[left]) < slot.number(firsts[right])
                          : slot.word(firsts[left]) < slot.word(firsts[right]);
    });
    std::vector<size_t> rank(order.size());
    std::vector<Entry> sorted(order.size());
    for (size_t at = 0; at < order.size(); ++at) {
      rank[order[at]] = at;
      sorted[at] = firsts[order[at]];
    }
    for (size_t& group : found.of) group = rank[group];
    firsts = std::move(sorted);
  }
  firsts.resize(std::min(most, firsts.size()));
  found.labels = texts(slot.quantity->shown, firsts, true);
  return found;
}

std::vector<std::string> PlottedRows::texts(const ExprPtr& formula, std::span<const Entry> of,
                                            bool with_measure) const {
  if (!formula || of.empty()) return std::vector<std::string>(of.size());
  const ExprPtr& self = inquiry_.model().tables[plot_.rows.table].self;
  std::vector<Word> rows(of.size());
  std::ranges::transform(of, rows.begin(), [](Entry entry) { return *entry; });
  const Format format = formula->type.format();
  std::vector<std::string> found;
  for (const Answer& answer :
       inquiry_.ask_each({plot_.rows.title, {formula}, {self}}, rows, rows.size())) {
    if (answer.fault) throw Error(inquiry_.explain_fault(formula, {{self, {rows[found.size()]}}}));
    const Value value = inquiry_.decoded(answer, formula->type);
    found.push_back(value.is<Missing>() && formula == plot_.name
                        ? ""
                        : show_value(value, format, with_measure));
  }
  return found;
}

}  // namespace tare::plot
