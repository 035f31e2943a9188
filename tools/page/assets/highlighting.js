// Colours the rules by the TextMate grammar that other editors use. None of its rules spans lines.
import { byId } from "./dom.js";

// The first that starts a scope's name gives its style.
const kScopeStyles = [
  ["comment", "comment"], ["string.quoted", "string"], ["constant.character", "string"], ["constant", "number"],
  ["keyword.operator.tare", ""], ["keyword", "keyword"], ["storage", "keyword"], ["variable.language", "keyword"],
  ["support.type", "type"], ["entity.name", "builtin"], ["punctuation", "faint"], ["invalid", "error"],
];

/** @param {string | undefined} scope */
const styleOf = (scope) => kScopeStyles.find(([start]) => scope?.startsWith(start))?.[1] ?? "";

/**
 * @param {GrammarRule & { repository: Record<string, GrammarRule> }} grammar
 * @returns {(line: string) => string[]} The style of each letter of a line.
 */
function lineStyler(grammar) {
  /** @type {Map<string, RegExp>} */
  const compiled = new Map();
  /** @type {(pattern: string, line: string, at: number) => RegExpExecArray | null} */
  const matchAt = (pattern, line, at) => {
    const regex = compiled.get(pattern) ?? new RegExp(pattern, "duy");
    compiled.set(pattern, regex);
    regex.lastIndex = at;
    return regex.exec(line);
  };
  /** @type {(rule: GrammarRule) => GrammarRule[]} */
  const rulesIn = ({ patterns = [] }) => patterns.map((rule) => (rule.include ? grammar.repository[rule.include.slice(1)] : rule))
    .flatMap((rule) => (rule.match || rule.begin ? rule : rulesIn(rule)));
  const outermost = { end: "", style: "", captures: grammar.captures, rules: rulesIn(grammar) };

  return (line) => {
    const styles = Array(line.length).fill("");
    const open = [outermost];
    /** @type {(found: RegExpExecArray, style: string, captures: GrammarRule["captures"]) => number} */
    const paint = (found, style, captures = {}) => {
      styles.fill(style, found.index, found.index + found[0].length);
      for (const [group, { name }] of Object.entries(captures)) {
        const place = found.indices?.[Number(group)];
        if (place) styles.fill(styleOf(name), ...place);
      }
      return found.index + found[0].length;
    };
    for (let at = 0; at < line.length;) {
      const { end, style, captures, rules } = open[open.length - 1];
      const ending = end && matchAt(end, line, at);
      const rule = !ending && rules.find((one) => matchAt(one.match ?? one.begin ?? "", line, at));
      const found = rule && matchAt(rule.match ?? rule.begin ?? "", line, at);
      if (ending) {
        at = paint(ending, style, captures);
        open.pop();
      } else if (found) {
        at = paint(found, styleOf(rule.name), rule.captures);
        if (rule.end) open.push({ end: rule.end, style: styleOf(rule.contentName ?? rule.name), captures: rule.captures, rules: rulesIn(rule) });
      } else {
        // Whole letters, since a search from half way through one starts at its beginning.
        const next = at + ((line.codePointAt(at) ?? 0) > 0xffff ? 2 : 1);
        styles.fill(style, at, next);
        at = next;
      }
    }
    return styles;
  };
}

export function defineHighlighting() {
  const stylesOf = lineStyler(JSON.parse(byId("packed-grammar").textContent ?? ""));
  /** @type {CodeMirror.Mode<{ styles: string[] }>} */
  const mode = {
    startState: () => ({ styles: [] }),
    copyState: ({ styles }) => ({ styles }),
    token(stream, state) {
      if (stream.sol()) state.styles = stylesOf(stream.string);
      const style = state.styles[stream.pos];
      do stream.next(); while (!stream.eol() && state.styles[stream.pos] === style);
      return style || null;
    },
  };
  CodeMirror.defineMode("tare", () => mode);
}
