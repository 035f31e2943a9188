// The oracle's values, and its two ways of having none.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "grammar/syntax.h"

namespace tare::test::oracle {

// Thrown where the language says that a formula has no answer.
struct Fault {};
// The fault that a `??` directly after it covers.
struct FoundNothing : Fault {
  const syntax::Expr* where = nullptr;
};
// Thrown where the language allows answers that differ by more than rounding.
struct Unsure {};

// The least and greatest float that a right engine can give. They are one float, unless the number
// comes from a total whose order matters or from a function whose rounding is not laid down.
struct Number {
  double low = 0;
  double high = 0;

  // If it is too large to hold, and so infinite at both ends: how near to 0 it may be, or NaN.
  std::optional<double> bound;

  Number(double exact = 0) : low(exact), high(exact) {}  // NOLINT(google-explicit-constructor)
  Number(double least, double greatest) : low(least), high(greatest) {}
  bool is_exact() const { return low == high; }
};

struct Table;
struct Datum;
using Data = std::vector<Datum>;

enum class Kind : uint8_t { Missing, Number, Bool, Text, Row, List };

struct Datum {
  Kind kind = Kind::Missing;
  bool truth = false;
  Number number;
  std::string text;
  const std::vector<syntax::Name>* choices = nullptr;  // of a `one of`
  Table* table = nullptr;
  size_t row = 0;
  std::shared_ptr<const Data> items;

  bool is_missing() const { return kind == Kind::Missing; }
  bool is_true() const { return kind == Kind::Bool && truth; }
  bool is_false() const { return kind == Kind::Bool && !truth; }
};

inline Datum of_number(Number number) { return {.kind = Kind::Number, .number = number}; }
inline Datum of_count(size_t count) { return of_number(static_cast<double>(count)); }
inline Datum of_bool(bool truth) { return {.kind = Kind::Bool, .truth = truth}; }
inline Datum of_text(std::string text) { return {.kind = Kind::Text, .text = std::move(text)}; }
inline Datum of_row(Table& table, size_t row) {
  return {.kind = Kind::Row, .table = &table, .row = row};
}
inline Datum of_list(Data items) {
  return {.kind = Kind::List, .items = std::make_shared<const Data>(std::move(items))};
}

enum class Verdict : uint8_t { Sound, Fault, Unsure };

// How working something out ended, kept for whatever reads it.
struct Answer {
  Verdict verdict = Verdict::Sound;
  Datum datum;

  const Datum& read() const {
    if (verdict == Verdict::Fault) throw Fault{};
    if (verdict == Verdict::Unsure) throw Unsure{};
    return datum;
  }
};

template <class Work>
Answer attempt(const Work& work) {
  try {
    return {Verdict::Sound, work()};
  } catch (const Fault&) {
    return {Verdict::Fault, {}};
  } catch (const Unsure&) {
    return {Verdict::Unsure, {}};
  }
}

}  // namespace tare::test::oracle
