// Reads a rule file with its imports, and enters each declaration under its name.
#include <fmt/format.h>

#include <filesystem>

#include "compiler/check/library.h"
#include "compiler/check/program.h"
#include "grammar/parse.h"
#include "support/platform/paths.h"
#include "support/text/wording.h"

namespace tare::check {
namespace {

class Declarer {
 public:
  Declarer(Program& program, const RuleFiles& files) : program_(program), files_(files) {}

  void add_file(std::shared_ptr<const Source> source) {
    if (files_.identify) read_.insert(files_.identify(source->name()));
    add_declarations(std::move(source));
  }

 private:
  void add_declarations(std::shared_ptr<const Source> source) {
    const auto file = std::make_shared<const syntax::File>(
        parse_file(std::move(source), program_.session.diagnostics));
    program_.model.files.push_back(file);
    for (const syntax::Declaration& declaration : file->declarations) {
      std::visit([&](const auto& what) { add(what, declaration); }, declaration.what);
    }
  }

  bool enter(ByName<Declared>& names, const syntax::Name& name, NameKind kind, size_t index) {
    if (name.text.empty()) return false;
    const auto [first, fresh] =
        names.emplace(name.text, Declared{kind, static_cast<int>(index), name.span});
    if (!fresh) program_.report(repeated(name, first->second.span));
    return fresh;
  }

  void add(const syntax::Import& import, const syntax::Declaration& declaration) {
    if (!import.module.empty()) {
      if (declaration.broken || !add_module(import.module)) program_.names.incomplete = true;
    } else if (!import.path || declaration.broken || !add_import(*import.path)) {
      program_.names.incomplete = true;
    }
  }

  bool add_module(const std::vector<syntax::Name>& written) {
    std::vector<std::string> known;
    for (const EmbeddedFile& file : library_files()) {
      const std::string name = module_name(file);
      known.push_back("std." + name);
      if (written.size() != 2 || written[0].text != "std" || written[1].text != name) continue;
      if (!program_.names.modules.insert(name).second) return true;
      const std::shared_ptr<const Source> source = Source::make(known.back(), file.text);
      program_.names.module_sources[source.get()] = name;
      add_declarations(source);
      return true;
    }
    const Span span = written.front().span.through(written.back().span);
    program_.report(
        error(fmt::format("there is no module `{}`", span.one_line()))
            .at(span)
            .suggest(fmt::format("the modules are {}; a file of your own is named in quotes",
                                 list_names(known))));
    return false;
  }

  // Without detours such as `a/../b`, unless a symbolic link makes that another folder.
  std::string tidied(const std::filesystem::path& path) const {
    const std::filesystem::path tidy = path.lexically_normal();
    const auto folder_of = [&](const std::filesystem::path& file) {
      return files_.identify(path_text(file.parent_path() / "."));
    };
    return path_text(folder_of(tidy) == folder_of(path) ? tidy : path);
  }

  bool add_import(const syntax::Name& written) {
    const std::string path = path_from(written);
    std::string text;
    try {
      if (read_.contains(files_.identify(path))) return true;
      text = files_.read(path);
    } catch (const Error& problem) {
      for (Diagnostic diagnostic : problem.diagnostics()) {
        program_.report(diagnostic.at(written.span));
      }
      return false;
    }
    add_file(Source::make(tidied(path), text));
    return true;
  }

  void add(const syntax::MeasureDecl& measure, const syntax::Declaration& declaration) {
    Namespace& names = program_.names;
    if (!enter(names.measure_names, measure.name, NameKind::Measure, names.measures.size())) return;
    names.measures.emplace_back();
    program_.measures.push_back({&measure, &declaration});
  }

  bool add_value(const syntax::Binding& binding, const syntax::Declaration& declaration,
                 NameKind kind, std::vector<Definition>& values) {
    if (!enter(program_.names.value_names, binding.name, kind, values.size())) return false;
    values.push_back(
        {.name = binding.name.text, .doc = declaration.doc, .span = binding.name.span});
    return true;
  }

  void add(const syntax::Let& let, const syntax::Declaration& declaration) {
    if (!add_value(let.binding, declaration, NameKind::Let, program_.model.lets)) return;
    program_.model.lets.back().formula = failure();
    program_.lets.push_back({&let, &declaration});
  }

  void add(const syntax::Param& param, const syntax::Declaration& declaration) {
    if (!add_value(param.binding, declaration, NameKind::Param, program_.model.params)) return;
    program_.params.push_back({&param, &declaration});
  }

  void add_function(Function function) {
    Namespace& names = program_.names;
    if (const auto module = names.module_sources.find(function.name.span.source);
        module != names.module_sources.end()) {
      function.name.text = module->second + "." + function.name.text;
    }
    if (!enter(names.function_names, function.name, NameKind::Function, names.functions.size()))
      return;
    names.functions.push_back(std::move(function));
  }

  void add(const syntax::Function& function, const syntax::Declaration& declaration) {
    add_function({.name = function.name, .syntax = declaration.broken ? nullptr : &function});
  }

  void add(const syntax::Table& table, const syntax::Declaration& declaration) {
    std::vector<Table>& tables = program_.model.tables;
    if (!enter(program_.names.value_names, table.name, NameKind::Table, tables.size())) return;
    const Type row = Type::row(static_cast<int>(tables.size()), table.name.text);
    tables.push_back({.name = table.name.text,
                      .doc = declaration.doc,
                      .span = table.name.span,
                      .self = build::variable("self", row, table.name.span)});
    program_.names.tables.push_back({.incomplete = declaration.broken});
    program_.tables.push_back({&table, &declaration});
    program_.columns.emplace_back();
  }

  void add(const syntax::Unit& unit, const syntax::Declaration& declaration) {
    program_.units.push_back({&unit, &declaration});
  }

  void add(const syntax::Check& check, const syntax::Declaration& declaration) {
    if (!declaration.broken) program_.checks.push_back({&check, &declaration});
  }

  void add(const syntax::Show& show, const syntax::Declaration& declaration) {
    if (!declaration.broken) program_.shows.push_back({&show, &declaration});
  }

  void add(const syntax::Fit& fit, const syntax::Declaration& declaration) {
    program_.fits.push_back({&fit, &declaration});
  }

  void add(const syntax::Sim& sim, const syntax::Declaration& declaration) {
    add_function({.name = sim.name, .sim = declaration.broken ? nullptr : &sim});
  }

  void add(const syntax::Scenario& scenario, const syntax::Declaration& declaration) {
    const auto [first, fresh] = scenarios_.emplace(scenario.name.text, scenario.name.span);
    if (!fresh) return program_.report(repeated(scenario.name, first->second));
    if (!declaration.broken) program_.scenarios.push_back({&scenario, &declaration});
  }

  Program& program_;
  const RuleFiles& files_;
  std::unordered_set<std::string> read_;
  ByName<Span> scenarios_;
};

}  // namespace

std::string path_from(const syntax::Name& path) {
  const std::filesystem::path rules = path.span.source->name();
  const std::string joined = path_text(rules.parent_path() / path.text);
  // Only whoever runs the rules may name standard input.
  return joined == "-" ? "./-" : joined;
}

void declare_files(Program& program, std::shared_ptr<const Source> source, const RuleFiles& files) {
  Declarer(program, files).add_file(std::move(source));
}

}  // namespace tare::check
