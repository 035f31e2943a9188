// What the page's modules share. `page.h` and `editing.h` describe the requests and their answers.

/* eslint-disable @typescript-eslint/no-explicit-any */
/** JSON from the engine, whose fields depend on the question. */
type Answer = Record<string, any>;
declare const Chart: any;
declare const CodeMirror: any;

interface ParamLayout {
  name: string;
  doc: string;
  control: "number" | "bool" | "choice" | "text";
  measure: string;
  percent: boolean;
  whole: boolean;
  fitted: boolean;
  step: number | null;
  range?: [number | string, number | string];
  choices?: string[];
}

interface ColumnLayout {
  name: string;
  doc: string;
  measure: string;
  percent: boolean;
  numeric: boolean;
  key: boolean;
  input: boolean;
  choices?: string[];
}

interface TableLayout {
  name: string;
  doc: string;
  keyParts: { quoted: boolean; measure: string }[];
  columns: ColumnLayout[];
  order: { sort: string; descending: boolean } | null;
  heatmaps: string[];
}

/** What no what-if can change. */
interface Layout {
  file: string;
  options: [flag: string, value: string][];
  excuses: [check: string, text: string][];
  params: ParamLayout[];
  scenarios: { name: string; doc: string }[];
  tables: TableLayout[];
}

interface Widget {
  node: HTMLElement | false;
  /** `changed(PREFIX)` says whether such a piece of the state is new. */
  update(changed: (prefix: string) => boolean): unknown;
  destroy?(): void;
  reveal?(row: number): Promise<void>;
}

/** Rule text that is not saved. `base` is what its file held when the typing began. */
interface Draft {
  text: string;
  base: string;
}

/** What would be lost with the page. */
interface Work {
  whatIfs: [knob: string, value: string][];
  drafts: [path: string, draft: Draft][];
}

/** What answers a live page: `tare serve`, or the workbench's own engine. A report has none. */
interface BackEnd {
  /** Rejects only if nothing is there to answer. */
  post(route: string, body: object): Promise<Answer>;
  canSave: boolean;
  /** Whether `stop` ends any work, and not only an analysis. */
  stopsAnything: boolean;
  remember(work: Work): void;
  /** Files that Save writes although nothing in them is being changed. */
  unsavedFiles(): string[];
  /** How Save will hand a file over, in a few words. */
  wayOut(path: string): string;
  /** Hands over the files that `save` has written, and says what became of them. */
  deliver(paths: string[]): Promise<string>;
}

interface Page {
  live: boolean;
  backEnd: BackEnd;
  version: number;
  serial: number;
  layout: Layout | null;
  state: Answer;
  /** The state of this version without what-ifs; null until it is known. */
  plain: Answer | null;
  /** What marks compare with: under what-ifs `plain`, and otherwise the state before the latest save. */
  before: Answer;
  whatIfs: Map<string, string>;
  /** For each knob whose latest value has yet to be taken, its earlier values, oldest first. */
  fallbacks: Map<string, string[]>;
  /** For each knob whose latest value was not taken. */
  refusals: Map<string, { value: string; problem: string }>;
  drafts: Map<string, Draft>;
  /** Whether the editor holds a mistake, so that the results are for earlier text. */
  isMistyped: boolean;
  /** Why the results on show are not the latest. */
  problem: string;
  /** The requests that are overdue. */
  overdue: Set<string>;
  /** The name of the value whose explanation is open. */
  explained: string | null;
  views: Map<string, { sort: string; descending: boolean; filter: string; heatmap: string; shownOrder?: object }>;
  widgets: Widget[];
  tables: Map<string, Widget>;
}
