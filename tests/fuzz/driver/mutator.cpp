// Mutates whole words, brackets, elements and lines, since most changed bytes only break syntax.
#include <algorithm>
#include <array>
#include <cctype>
#include <cstdint>
#include <random>
#include <string>
#include <string_view>
#include <vector>

extern "C" size_t LLVMFuzzerMutate(uint8_t* bytes, size_t size, size_t most);

namespace {

enum PieceKind : uint8_t { kWord, kBracket, kElement, kLine, kPieceKinds };

constexpr size_t kRememberedPieces = 4'096;
constexpr auto kExtremes = std::to_array<std::string_view>(
    {"0", "-1", "0.5", "256", "16384", "2147483647", "2147483648", "9007199254740993",
     "18446744073709551615", "1e308", "1e-320", "inf", "none", "[]", "\"\"", "2d6"});

bool in_word(unsigned char byte) { return std::isalnum(byte) != 0 || byte == '_' || byte >= 0x80; }

// Up to where the depth, which `step` changes at each byte, is 0 again.
template <class Step>
std::string_view balanced(std::string_view text, size_t begin, Step step) {
  text.remove_prefix(std::min(begin, text.size()));
  int depth = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    depth += step(text.substr(at));
    if (depth <= 0) return text.substr(0, at + 1);
  }
  return text;
}

std::string_view piece_near(std::string_view text, size_t at, PieceKind kind) {
  if (kind == kBracket) {
    return balanced(text, text.find_first_of("([{", at), [](std::string_view rest) {
      const auto among = [&](std::string_view set) { return set.find(rest[0]) != set.npos; };
      return among("([{") - among(")]}");
    });
  }
  if (kind == kElement) {
    bool closing = false;
    return balanced(text, text.find('<', at), [&](std::string_view rest) {
      if (rest[0] == '<') closing = false;
      closing |= rest.starts_with("</") || rest.starts_with("/>");
      if (rest[0] == '<') return closing ? 0 : 1;
      return rest[0] == '>' && closing ? -1 : 0;
    });
  }
  const auto inside = [&](char byte) { return kind == kLine ? byte != '\n' : in_word(byte); };
  while (at < text.size() && !inside(text[at])) ++at;
  size_t end = at;
  while (at > 0 && inside(text[at - 1])) --at;
  while (end < text.size() && inside(text[end])) ++end;
  return text.substr(at, end - at + (kind == kLine ? 1 : 0));
}

}  // namespace

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* bytes, size_t size, size_t most, unsigned seed) {
  // Pieces of earlier inputs, so that what one test uses is tried in the others.
  static std::array<std::vector<std::string>, kPieceKinds> remembered;
  std::minstd_rand random(seed);
  if (size == 0 || random() % 3 == 0) return LLVMFuzzerMutate(bytes, size, most);

  std::string text(bytes, bytes + size);
  const auto kind = random() % 2 == 0 ? kWord : static_cast<PieceKind>(random() % kPieceKinds);
  const std::string_view old = piece_near(text, random() % size, kind);
  if (old.empty()) return LLVMFuzzerMutate(bytes, size, most);
  std::vector<std::string>& known = remembered[kind];
  (known.size() < kRememberedPieces ? known.emplace_back() : known[random() % known.size()]) = old;

  const std::string other(piece_near(text, random() % size, kind));
  const std::array<std::string, 6> choices = {
      other,
      other + std::string(old),
      known[random() % known.size()],
      known[random() % known.size()] + std::string(kind == kWord ? "" : old),
      std::string(piece_near(text, random() % size, kBracket)),
      std::string(kExtremes[random() % kExtremes.size()])};
  text.replace(old.data() - text.data(), old.size(), choices[random() % choices.size()]);
  return text.copy(reinterpret_cast<char*>(bytes), most);
}
