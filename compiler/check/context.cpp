// Reports mistakes once each, with the call that led to them and the name that was likely meant.
#include "compiler/check/context.h"

#include <fmt/format.h>

#include <algorithm>

#include "support/diagnostics/limits.h"
#include "support/text/wording.h"

namespace tare::check {

std::string Operand::quoted() const {
  constexpr size_t kLongest = 60;
  const std::string text = span.one_line();
  return text.size() <= kLongest ? text : "...";
}

std::string Operand::grouped() const {
  const std::string text = quoted();
  const Op op = value->op;
  const bool loose = op == Op::Add || op == Op::Subtract || op == Op::If || op == Op::Fallback;
  return loose && value->span == span ? "(" + text + ")" : text;
}

ExprPtr failure() { return make(Expr{}); }

bool any_failed(std::span<const Operand> operands) {
  return std::ranges::any_of(operands, &Operand::failed);
}

std::vector<ExprPtr> values_of(std::span<const Operand> operands) {
  std::vector<ExprPtr> values;
  values.reserve(operands.size());
  for (const Operand& operand : operands) values.push_back(operand.value);
  return values;
}

ExprPtr located(const ExprPtr& value, Span span, std::string name) {
  Expr copy = *value;
  copy.span = span;
  if (!name.empty()) copy.name = std::move(name);
  return make(std::move(copy));
}

ExprPtr named(std::string name, ExprPtr value, Span span) {
  if (value->type.is_error()) return value;
  const Type type = value->type;
  return make({.op = Op::Named,
               .type = type,
               .span = span,
               .operands = {std::move(value)},
               .name = std::move(name)});
}

// FNV-1a.
Place Place::next(const std::string& name) {
  Place inner;
  inner.hash_ = hash_;
  for (const char letter : fmt::format("{} {};", name, seen_[name]++)) {
    inner.hash_ = (inner.hash_ ^ static_cast<unsigned char>(letter)) * 0x100000001B3;
  }
  return inner;
}

WithinPlace::WithinPlace(Context& context, const std::string& name)
    : draw_sites_(context.draw_sites) {
  if (draw_sites_ == nullptr) return;
  outer_ = draw_sites_->place.next(name);
  std::swap(outer_, draw_sites_->place);
}

WithinPlace::~WithinPlace() {
  if (draw_sites_ != nullptr) draw_sites_->place = std::move(outer_);
}

ExprPtr Scope::local(const std::string& name) const {
  if (const auto found = locals.find(name); found != locals.end()) return found->second;
  return outer != nullptr ? outer->local(name) : nullptr;
}

ExprPtr Context::fail(Diagnostic diagnostic) {
  failed = true;
  if (!calls.empty() && !diagnostic.labels.empty()) {
    const Span blamed = diagnostic.labels.front().span;
    if (!session.blamed_in_calls.emplace(blamed.source, blamed.begin, blamed.end).second) {
      return failure();
    }
    if (calls.size() > 1) diagnostic.at(calls.back(), "in this call");
    diagnostic.at(calls.front(), calls.size() > 1 ? "reached from here" : "in this call");
    diagnostic.note(fmt::format("the formula is at {}, and the call at {}", blamed.place(),
                                calls.front().place()));
  }
  session.diagnostics.push_back(std::move(diagnostic));
  return failure();
}

bool Context::need(Part part, Span use) {
  if (!session.finish || session.finish(part, use)) return true;
  failed = true;
  return false;
}

bool Context::searches_for_help() const {
  return session.diagnostics.size() <= limits::kSyntaxMistakes;
}

Diagnostic Context::with_nearest(Diagnostic diagnostic, const syntax::Name& typed,
                                 const std::function<std::vector<std::string>()>& candidates,
                                 std::string otherwise) const {
  diagnostic.suggest(std::move(otherwise));
  if (!searches_for_help()) return diagnostic;
  std::vector<std::string> sorted = candidates();
  std::ranges::sort(sorted);
  if (const auto nearest = nearest_name(typed.text, sorted)) {
    const bool in_quotes = typed.span && typed.span.text().starts_with('"');
    const std::string meant = in_quotes ? fmt::format("\"{}\"", *nearest) : *nearest;
    diagnostic.suggest(fmt::format("did you mean `{}`?", meant));
    if (typed.span) diagnostic.replace(typed.span, meant);
  }
  return diagnostic;
}

Diagnostic chain_too_long(Span span) {
  return error("too many definitions and calls lead from one to the next")
      .at(span, "the chain passes the limit here")
      .note(fmt::format("the limit is {}, or fewer if their formulas are long",
                        with_commas(limits::kDefinitionDepth)));
}

Diagnostic repeated(const syntax::Name& name, Span first, std::string_view verb) {
  return error(fmt::format("`{}` is {} twice", name.text, verb))
      .at(name.span, "again here")
      .at(first, "first here")
      .suggest(verb == "declared" ? "rename or remove one of them" : "remove one of them");
}

}  // namespace tare::check
