// Walks the tree and hands every token on in order, so none can be lost, each with its depth.
#include "tools/format/layout.h"

#include <string_view>
#include <utility>

#include "grammar/parser/literals.h"
#include "grammar/row_layout.h"
#include "tools/format/lines.h"

namespace tare::format {
namespace {

using parser::Node;
using parser::NodeKind;
using parser::Token;

syntax::TypedRow typed_row(const Node& row) {
  return syntax::TypedRow(parser::written_row(*row.first));
}

syntax::RowLayout layout_of_rows(const Node& table) {
  std::vector<syntax::TypedRow> rows;
  for (const Node& row : table.all(NodeKind::Row)) rows.push_back(typed_row(row));
  return syntax::RowLayout(rows);
}

// These go on one level deeper than the line that they start on.
bool is_statement(NodeKind kind) {
  using enum NodeKind;
  return kind == Declaration || kind == Binding || kind == Arm || kind == Option ||
         kind == Exception || kind == Change || kind == StateGroup;
}

bool is_conditional(const Node& formula) { return formula.find(NodeKind::If) != nullptr; }

bool spans_lines(const Token& opener) {
  return opener.span.through(opener.partner->span).text().find('\n') != std::string_view::npos;
}

// The depth of each line that starts within a node.
struct Depths {
  int first = 0;       // at its first token
  int rest = 0;        // at any other
  bool hangs = false;  // `rest` is instead one more than the depth of the node's first line
};

class Layout {
 public:
  explicit Layout(const Reading& reading) : lines_(reading.source->text()) {}

  void declaration(const Node& node) {
    wanted_ = Break::Always;
    walk(node, {});
  }

  std::string finish() && { return std::move(lines_).finish(); }

 private:
  // How far the walk over one node has come.
  struct Cursor {
    const Node& node;
    const Token* at;
    size_t child = 0;

    // The child that starts here, or null at a token of the node's own.
    const Node* take_child() {
      if (child == node.children.size() || node.children[child].first != at) return nullptr;
      at = node.children[child].end;
      return &node.children[child++];
    }
  };

  bool starts_line(const Token& token) const {
    return token.starts_line || wanted_ == Break::Always;
  }

  void write(const Node& owner, const Token& first, const Token& last, std::string_view text,
             int depth) {
    lines_.add({&first, owner.kind}, last, text, depth, std::exchange(wanted_, Break::AsTyped));
  }

  void write_token(Cursor& cursor, int depth) {
    const Token& token = *cursor.at++;
    write(cursor.node, token, token, token.spelling, depth);
  }

  void walk(const Node& node, Depths depths) {
    if (node.kind == NodeKind::Template) {
      write(node, *node.first, node.end[-1], node.span().text(), depths.first);
    } else if (node.kind == NodeKind::Row) {
      wanted_ = Break::Always;
      write(node, *node.first, *node.first, rows_.aligned(typed_row(node)), depths.first);
    } else {
      if (node.kind == NodeKind::Table) rows_ = layout_of_rows(node);
      const int home = starts_line(*node.first) ? depths.first : lines_.depth();
      if (depths.hangs || is_statement(node.kind)) depths.rest = home + 1;
      if (node.kind == NodeKind::If) {
        conditional(node, starts_line(*node.first) ? home : depths.rest);
      } else if (node.kind == NodeKind::Branch || node.kind == NodeKind::Loop ||
                 node.kind == NodeKind::Scenario) {
        compound(node, home);
      } else {
        parts(node, depths, home);
      }
    }
  }

  void parts(const Node& node, Depths depths, int home) {
    for (Cursor cursor{node, node.first}; cursor.at < node.end;) {
      const int depth = cursor.at == node.first ? depths.first : depths.rest;
      if (const Node* child = cursor.take_child()) {
        walk(*child, {depth, depths.rest});
      } else if (cursor.at->is("{")) {
        block(cursor, home);
      } else if (cursor.at->is("(", "[")) {
        brackets(cursor, depth);
      } else {
        write_token(cursor, depth);
      }
    }
  }

  // `then` and `else` line up, however long a chain of `else if` is, and the values go deeper.
  void conditional(const Node& node, int depth) {
    for (Cursor cursor{node, node.first}; cursor.at < node.end;) {
      if (const Node* child = cursor.take_child()) {
        const bool chained = cursor.at == node.end && is_conditional(*child);
        walk(*child, {depth + 1, chained ? depth : depth + 1});
      } else {
        write_token(cursor, depth);
      }
    }
  }

  // Its blocks and any `else` line up with its first word, however many lines its heading takes.
  void compound(const Node& node, int home) {
    for (Cursor cursor{node, node.first}; cursor.at < node.end;) {
      const Node* child = cursor.take_child();
      if (child == nullptr) {
        write_token(cursor, home);
      } else if (child->kind == NodeKind::Block) {
        Cursor inside{*child, child->first};
        block(inside, home);
      } else if (child->kind == NodeKind::Branch) {
        compound(*child, home);
      } else {
        walk(*child, {child->kind == NodeKind::Clause ? home : home + 2, home + 2});
      }
    }
  }

  // Braces hold either part of one line or whole lines.
  void block(Cursor& cursor, int home) {
    const Token* closer = cursor.at->partner;
    const Break edge = spans_lines(*cursor.at) ? Break::Always : Break::AsTyped;
    wanted_ = Break::OnlyAfterComment;
    write_token(cursor, home);
    wanted_ = edge;
    bool after_keyword = false;  // what follows `return` or `until` continues its line
    while (cursor.at < closer) {
      if (const Node* child = cursor.take_child()) {
        after_keyword = after_keyword && child->kind != NodeKind::End;
        walk(*child, {home + (after_keyword ? 2 : 1), home + 2});
      } else {
        after_keyword = !cursor.at->is(",");
        write_token(cursor, home + 1);
      }
    }
    wanted_ = edge;
    write_token(cursor, home);
  }

  // Where there are several items, the further lines of each go deeper, to show where it ends.
  void brackets(Cursor& cursor, int depth) {
    const Token* closer = cursor.at->partner;
    write_token(cursor, depth);
    const int outer = lines_.depth();
    const size_t first_item = cursor.child;
    const bool several = first_item + 1 < cursor.node.children.size() &&
                         cursor.node.children[first_item + 1].first < closer;
    while (cursor.at < closer) {
      if (const Node* child = cursor.take_child()) {
        walk(*child, {outer + 1, outer + 1, several});
      } else {
        write_token(cursor, outer + 1);
      }
    }
    write_token(cursor, outer);
  }

  Lines lines_;
  syntax::RowLayout rows_;
  Break wanted_ = Break::AsTyped;  // before the next token
};

}  // namespace

std::string lay_out(const Reading& reading) {
  Layout layout(reading);
  for (const Node& node : reading.declarations) layout.declaration(node);
  return std::move(layout).finish();
}

}  // namespace tare::format
