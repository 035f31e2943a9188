// Checks names, types and measures, and turns syntax into a model. It opens no data file.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <unordered_map>

#include "compiler/check/type_observer.h"
#include "compiler/model/model.h"
#include "support/diagnostics/diagnostic.h"

namespace tare {

// How the checker gets at imported rule files.
struct RuleFiles {
  // The same for every path that leads to one file.
  std::function<std::string(const std::string& path)> identify;
  // Throws `Error`, whose message says why the file cannot be read.
  std::function<std::string(const std::string& path)> read;
};

// Adds every mistake, of syntax too, in source order. With errors the model is only good for
// looking up names. Paths are taken as relative to the source's name. Call both on a large stack.
std::shared_ptr<const Model> check_program(std::shared_ptr<const Source> source,
                                           const RuleFiles& files, Diagnostics& diagnostics,
                                           const TypeObserver& observer = {});

// One more expression, which sees the model's names and `locals`, and leaves the model as it is.
Formula check_formula(const Model& model, std::shared_ptr<const Source> source,
                      Diagnostics& diagnostics,
                      const std::unordered_map<std::string, ExprPtr>& locals = {});

// The body of one of the model's `fn`s over these inputs, outside any sim, though it may draw.
ExprPtr check_function_body(const Model& model, int function, std::span<const ExprPtr> inputs,
                            Diagnostics& diagnostics);

}  // namespace tare
