// Lays statements out, breaking long lines at their brackets.
#include "runtime/analysis/generate/statements.h"

#include <algorithm>

#include "runtime/analysis/generate/names.h"

namespace tare::generate {
namespace {

constexpr size_t kLineWidth = 88;

std::string indented(std::string_view lines) {
  Pieces moved;
  for (const std::string_view line : split_lines(lines)) moved.push_back("  " + std::string(line));
  return joined(moved, "\n");
}

// The longest pair of brackets that lies inside no other, and where to break what it holds.
struct Brackets {
  size_t open = 0;
  size_t close = 0;
  std::vector<size_t> commas;
  std::vector<size_t> connectives;
};

Brackets longest_brackets(std::string_view line) {
  Brackets longest;
  Brackets current;
  int depth = 0;
  for (size_t at = 0; at < line.size(); ++at) {
    const char letter = line[at];
    if (letter == '"') {
      at = after_literal(line, at) - 1;
    } else if (letter == '(' || letter == '[' || letter == '{') {
      if (depth++ == 0) current = {.open = at};
    } else if (letter == ')' || letter == ']' || letter == '}') {
      current.close = at;
      if (--depth == 0 && at - current.open > longest.close - longest.open) longest = current;
    } else if (depth == 1 && letter == ',') {
      current.commas.push_back(at + 1);
    } else if (depth == 1 && (line.substr(at, 4) == " && " || line.substr(at, 4) == " || ")) {
      current.connectives.push_back(at + 3);
    }
  }
  return longest;
}

std::string wrapped(const std::string& line, size_t width, bool is_inside = false) {
  constexpr size_t kShortestInside = 30;
  if (line.size() <= width || line.find('\n') != std::string::npos) return line;
  Brackets brackets = longest_brackets(line);
  if (brackets.close - brackets.open < kShortestInside) return line;
  // Inside parentheses, a line may end in the operator that follows.
  const size_t operator_end = line.find(' ', brackets.close + 2);
  if (is_inside && line[brackets.close + 1] == ' ' && operator_end != std::string::npos) {
    return wrapped(line.substr(0, brackets.close + 1), width, true) +
           line.substr(brackets.close + 1, operator_end - brackets.close - 1) + '\n' +
           wrapped(line.substr(operator_end + 1), width, true);
  }
  std::vector<size_t>& breaks = brackets.commas.empty() ? brackets.connectives : brackets.commas;
  if (brackets.close - brackets.open + 2 <= width) breaks.clear();
  // A long list of short items fills its lines.
  const bool fills = breaks.size() > 8;
  breaks.push_back(brackets.close);
  Pieces inside;
  size_t from = brackets.open + 1;
  for (const size_t end : breaks) {
    from = line.find_first_not_of(' ', from);
    const std::string piece = line.substr(from, end - from);
    if (fills && !inside.empty() && inside.back().size() + piece.size() + 3 <= width) {
      inside.back() += ' ' + piece;
    } else {
      inside.push_back(
          wrapped(piece, std::max(width - 2, 2 * kShortestInside), line[brackets.open] == '('));
    }
    from = end;
  }
  return line.substr(0, brackets.open + 1) + '\n' + indented(joined(inside, "\n")) + '\n' +
         line.substr(brackets.close);
}

void note_names(std::string_view code, std::set<std::string>& used) {
  const auto is_letter = [&](size_t at) {
    return at < code.size() &&
           (static_cast<unsigned char>(code[at]) >= 0x80 || (code[at] >= '0' && code[at] <= '9') ||
            is_plain_name(code.substr(at, 1)));
  };
  for (size_t at = 0; at < code.size();) {
    if (!is_letter(at)) {
      at = code[at] == '"' ? after_literal(code, at) : at + 1;
      continue;
    }
    const size_t start = at;
    while (is_letter(at)) ++at;
    const std::string_view before = code.substr(0, start);
    if (!before.ends_with('.') && !before.ends_with("->") && !before.ends_with("::"))
      used.emplace(code.substr(start, at - start));
  }
}

std::string body_text(const Language& language, const Block& block, std::set<std::string>& used) {
  const std::string text = block_text(language, block, used);
  return indented(text.empty() && language.has("nothing") ? language["nothing"] : text);
}

std::string head_text(const std::string& head) {
  Pieces lines;
  for (const std::string_view line : split_lines(head))
    lines.push_back(wrapped(std::string(line), kLineWidth));
  return joined(lines, "\n");
}

std::string if_text(const Language& language, const Statement& first, std::set<std::string>& used) {
  Pieces lines;
  const Statement* current = &first;
  for (const char* form = "if";; form = "else_if") {
    note_names(current->code, used);
    lines.push_back(head_text(language.fill(form, {current->code})));
    lines.push_back(body_text(language, current->body, used));
    const Block& rest = current->otherwise;
    if (rest.size() != 1 || rest.front().kind != Statement::Kind::If) break;
    current = &rest.front();
  }
  // After branches that all return, the last needs no `else`.
  bool all_return = true;
  for (const Statement* branch = &first;; branch = &branch->otherwise.front()) {
    all_return =
        all_return && !branch->body.empty() && branch->body.back().kind == Statement::Kind::Return;
    if (branch == current) break;
  }
  if (!current->otherwise.empty() && !all_return) {
    lines.push_back(language["else"]);
    lines.push_back(body_text(language, current->otherwise, used));
  }
  lines.push_back(language["end"]);
  if (all_return) lines.push_back(block_text(language, current->otherwise, used));
  return joined(lines, "\n");
}

std::string statement_text(const Language& language, const Statement& statement,
                           std::set<std::string>& used) {
  const auto line = [&](const std::string& code) {
    return wrapped(language.fill("statement", {code}), kLineWidth);
  };
  switch (statement.kind) {
    case Statement::Kind::Line:
      return head_text(statement.code);
    case Statement::Kind::Assign:
      return line(statement.name + " = " + statement.code);
    case Statement::Kind::Return:
      return line("return " + statement.code);
    case Statement::Kind::If:
      return if_text(language, statement, used);
    case Statement::Kind::Declare:
      return wrapped(
          declared(language, statement.form, {statement.name, statement.type, statement.code},
                   used.contains(statement.name)),
          kLineWidth);
    case Statement::Kind::Loop:
      break;
  }
  std::set<std::string> inside;
  const std::string body = body_text(language, statement.body, inside);
  const bool is_used = inside.contains(statement.name);
  used.merge(inside);
  std::string head;
  if (statement.form == "while") {
    head = language.fill("while", {statement.code});
  } else if (statement.form == "count") {
    note_names(statement.type, used);
    head = language.fill("count", {statement.name, statement.code, statement.type});
  } else if (is_used || !language.has("unused")) {
    head = declared(language, statement.form, {statement.name, statement.type, statement.code},
                    is_used);
  } else {
    head = language.fill(statement.form, {statement.name, statement.type, statement.code});
    head.insert(head.find('(') + 1, language.fill("unused", {""}));
  }
  return joined(Pieces{head_text(head), body, language["end"]}, "\n");
}

bool ends_by_assigning(const Block& block, const std::string& name) {
  if (block.empty()) return false;
  const Statement& last = block.back();
  if (last.kind != Statement::Kind::If)
    return last.kind == Statement::Kind::Assign && last.name == name;
  return ends_by_assigning(last.body, name) && ends_by_assigning(last.otherwise, name);
}

void redirect(Block& block, const Statement& result) {
  Statement& last = block.back();
  if (last.kind == Statement::Kind::If) {
    redirect(last.body, result);
    redirect(last.otherwise, result);
  } else {
    last.kind = result.kind;
    last.name = result.name;
  }
}

}  // namespace

void add_result(Block& block, Statement result) {
  const auto declaration = block.end() - std::min<ptrdiff_t>(2, std::ssize(block));
  if (block.size() >= 2 && declaration->form == "declare" && declaration->name == result.code &&
      block.back().kind == Statement::Kind::If && ends_by_assigning(block, result.code)) {
    redirect(block, result);
    block.erase(declaration);
  } else if (!block.empty() && block.back().form.starts_with("let") &&
             block.back().name == result.code) {
    result.code = std::move(block.back().code);
    block.back() = std::move(result);
  } else {
    block.push_back(std::move(result));
  }
}

std::string declared(const Language& language, const std::string& form, Pieces pieces,
                     bool is_used) {
  if (is_used) return language.fill(form, pieces);
  pieces.front() = language.fill_or_keep("unused_name", pieces);
  return language.fill_or_keep("unused", {language.fill(form, pieces)});
}

std::string block_text(const Language& language, const Block& block, std::set<std::string>& used) {
  Pieces lines(block.size());
  for (size_t at = block.size(); at-- > 0;) {
    lines[at] = statement_text(language, block[at], used);
    note_names(block[at].code, used);
    if (block[at].kind == Statement::Kind::Assign) note_names(block[at].name, used);
  }
  return joined(lines, "\n");
}

}  // namespace tare::generate
