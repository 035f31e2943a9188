// What each request is answered with. `page.h` and `editing.h` describe the requests.

interface Failure {
  problem: string;
}

/** `state` has only the pieces that changed, unless it comes with a layout. A broken file gives a problem too. */
interface StateAnswer {
  version?: number;
  serial?: number;
  layout?: Layout;
  state?: State;
  problem?: string;
  refused?: { knob: string; problem: string };
}

interface ExplainedPart {
  formula: string;
  text: string;
  about: string;
  place: string;
  cut: boolean;
  parts: ExplainedPart[];
}

interface Explanation {
  tree: ExplainedPart;
  marginals: [input: string, today: string, step: string, worth: string][];
  cut: boolean;
  measure: string;
  percent: boolean;
}

interface AnalysisOption {
  name: string;
  kind: "text" | "texts" | "count" | "share" | "flag" | "seconds";
  required: boolean;
  help: string;
  example: string;
  reads_files: boolean;
  writes_files: boolean;
}

interface Analysis {
  name: string;
  summary: string;
  options: AnalysisOption[];
}

interface ResultSection {
  title: string;
  headings: string[];
  rows: string[][];
  more: number;
}

interface Search {
  found: boolean;
  stopped?: "time_limit" | "interrupted";
  set?: Record<string, unknown>;
  needs_fits_held?: boolean;
  pinned?: Record<string, unknown>;
}

/** The fields that the page reads, of the analyses that it asks by name. */
interface Records {
  solve: Search;
  tune: Search;
  sweep: { rows: Record<string, number>[] };
  diff: { changed: { key: string; column: string; input: boolean }[]; not_listed?: number };
  [other: string]: unknown;
}

interface Analyzed<Fields = unknown> {
  sections: ResultSection[];
  more: number;
  record: Fields;
}

interface TextRange {
  from: CodeMirror.Position;
  to: CodeMirror.Position;
}

interface Fix {
  range: TextRange;
  text: string;
}

interface Mistake {
  message: string;
  help: string;
  isError: boolean;
  place?: string;
  range?: TextRange;
  fix?: Fix;
}

interface Assistance {
  mistakes: Mistake[];
  replaces?: TextRange;
  completions?: { label: string; detail: string; text: string }[];
  hover?: { signature: string; measure: string; doc: string };
}

interface Saving {
  changes: { knob: string; place: string; old: string; new: string }[];
  files: string[];
  /** Those of the files that do not exist yet. */
  created: string[];
}

/** What `init` made of a data file. */
interface Starter {
  text: string;
  notes: string[];
  carried: number;
  total: number;
  left: { name: string; cell: string; cells: number; reason: string }[];
}

type Account = { path: string } & (Starter | Failure);
type Done = Record<never, never>;

interface Answers {
  state: StateAnswer;
  explain: Explanation;
  analyses: Analysis[];
  analyze: Analyzed;
  stop: Done;
  "stop-all": Done;
  sources: { files: { path: string; saved: string; draft?: Draft }[] };
  edit: Done;
  assist: Assistance;
  preview: Saving;
  save: Saving;
  note: { note: string };
  // Of `tare serve` alone.
  drop: { path: string } | ({ path: string } & Starter);
  paste: { path: string } & Starter;
  forget: Done;
  report: { html: string };
  // Of the workbench alone.
  open: Done;
  init: Starter;
  inputs: { files: string[] };
}
