// Writes a pricing out: with its numbers in it for a person, or with params for a rule file.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "runtime/analysis/suggest/readings.h"
#include "runtime/analysis/suggest/search/form.h"

namespace tare::suggest {

// Hands out names that nothing else has.
class FreshNames {
 public:
  explicit FreshNames(const Model& model);
  std::string take(const std::string& wanted);

 private:
  std::set<std::string> taken_;
};

struct WrittenParam {
  std::string name;
  double value = 0;
  Measure measure;
};

// A table with a param for each category or keyword.
struct WrittenLevels {
  std::string name;
  std::string column;
  std::string param;  // "worth" or "factor"
  double neutral = 0;
  Measure measure;
  std::vector<std::pair<std::string, double>> values;
};

struct WrittenFormula {
  // Each amount after the first starts with its sign.
  std::vector<std::string> amounts;
  std::vector<std::string> factors;
  std::vector<WrittenParam> params;
  std::vector<WrittenLevels> tables;

  // `gap` stands before each operator between its pieces.
  std::string joined(const std::string& gap) const;
};

// `row` is the variable for the row; if it is empty, numbers stand in place of params.
WrittenFormula write_formula(const Model& model, const Readings& readings, const Pricing& pricing,
                             const std::string& row, FreshNames& names);

}  // namespace tare::suggest
