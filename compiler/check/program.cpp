// Checks each part when it is first needed, and reports the parts that need themselves.
#include "compiler/check/program.h"

#include <fmt/format.h>

#include <algorithm>

#include "compiler/check/types.h"
#include "support/diagnostics/limits.h"

namespace tare::check {
namespace {

constexpr size_t kMostLabels = 8;

std::string cycle_help(const Program& program, std::span<const Part> cycle) {
  const auto only = [&](std::initializer_list<Part::Kind> kinds) {
    return std::ranges::all_of(
        cycle, [&](Part part) { return std::ranges::find(kinds, part.kind) != kinds.end(); });
  };
  if (only({Part::Kind::Measure})) return "declare one of them by itself, with no `=`";
  if (only({Part::Kind::Function})) {
    return "a function cannot call itself; use `sum` or `product` over a range, or a table whose "
           "rows read `previous(self)`";
  }
  for (const Part part : cycle) {
    if (part.kind != Part::Kind::Column) continue;
    const Column& column = program.model[{part.index, part.column}];
    if (column.type.runs != Runs::None) {
      return "a column of runs cannot read what is worked out from it, even in another row";
    }
    if (!column.unit_cells.empty()) {
      return "a `unit` cannot read the column that it fills; start it from another row with "
             "`like`, and read that as `base`";
    }
    if (column.type.is_error() && only({Part::Kind::Column, Part::Kind::Function})) {
      return fmt::format(
          "a column may read itself in other rows if it declares its type, as in "
          "`{}: number = ...`",
          column.name);
    }
  }
  return cycle.size() == 1 ? "work it out from other values"
                           : "work one of them out without the others";
}

}  // namespace

Program::Program(Diagnostics& diagnostics)
    : session{model, names, diagnostics,
              [this](Part part, Span use) { return finish(part, use); }} {}

syntax::Name Program::describe(Part part) const {
  const auto quoted = [](const std::string& name, Span span) {
    return syntax::Name{fmt::format("`{}`", name), span};
  };
  switch (part.kind) {
    case Part::Kind::Measure:
      return quoted(measures[part.index]->name.text, measures[part.index]->name.span);
    case Part::Kind::Function: {
      const syntax::Name& name = names.functions[part.index].name;
      return quoted(name.text, name.span);
    }
    case Part::Kind::Let:
      return quoted(model.lets[part.index].name, model.lets[part.index].span);
    case Part::Kind::Column: {
      const Column& column = model[{part.index, part.column}];
      return quoted(model.tables[part.index].name + "." + column.name, column.span);
    }
    case Part::Kind::Rows:
      break;
  }
  const Table& table = model.tables[part.index];
  return {fmt::format("the set of rows of `{}`", table.name), table.span};
}

void Program::report_cycle(std::span<const Part> cycle) {
  if (std::ranges::any_of(cycle, [&](Part part) { return on_cycles_.contains(part); })) return;
  on_cycles_.insert(cycle.begin(), cycle.end());
  const std::string first = describe(cycle.front()).text;
  Diagnostic problem = error(first + " depends on itself");
  std::string path;
  for (size_t at = 0; at < cycle.size(); ++at) {
    const syntax::Name name = describe(cycle[at]);
    if (at < kMostLabels) {
      problem.at(name.span, "needs " + describe(cycle[(at + 1) % cycle.size()]).text);
    }
    if (at < 4 * kMostLabels) path += name.text + " -> ";
    if (at == 4 * kMostLabels) path += fmt::format("{} more -> ", cycle.size() - at);
  }
  if (cycle.size() > 1) problem.note("the cycle is " + path + first);
  report(problem.suggest(cycle_help(*this, cycle)));
}

bool Program::finish(Part part, Span use) {
  const auto [state, fresh] = states_.emplace(part, State::Started);
  if (!fresh) {
    if (state->second == State::Started) {
      report_cycle({std::ranges::find(started_, part), started_.end()});
    }
    return state->second == State::Done;
  }
  if (std::ssize(started_) >= limits::kDefinitionDepth) {
    states_.erase(state);
    report(chain_too_long(use));
    return false;
  }
  started_.push_back(part);
  check(part);
  started_.pop_back();
  state->second = State::Done;
  return true;
}

void Program::check(Part part) {
  switch (part.kind) {
    case Part::Kind::Measure:
      if (!measures[part.index].broken()) {
        Context context(session);
        names.measures[part.index] = define_measure(context, *measures[part.index].syntax);
      }
      return;
    case Part::Kind::Function:
      return check_function(*this, part.index);
    case Part::Kind::Let:
      return check_let(*this, part.index);
    case Part::Kind::Column:
      return check_column(*this, {part.index, part.column});
    case Part::Kind::Rows:
      return check_rows(*this, part.index);
  }
}

}  // namespace tare::check
