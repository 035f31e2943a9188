// What the page's modules share.

interface Widget {
  node: HTMLElement | false;
  /** `changed(PREFIX)` says whether such a piece of the state is new. */
  update(changed: (prefix: string) => boolean): void;
  destroy?(): void;
}

interface TableWidget extends Widget {
  reveal(row: number): Promise<void>;
}

interface Figure<Item> {
  node: HTMLElement;
  draw(item: Item): void;
  destroy(): void;
}

/** How a reader has arranged a table. */
interface View extends Order {
  filter: string;
  heatmap: string;
  shownOrder?: Order | null;
}

/** Those that are false, null or empty are left out. */
type Child = Node | string | false | 0 | null | undefined | Child[];
type Attributes = Record<string, string | number | boolean | null | undefined | ((event: Event) => unknown)>;

interface Point {
  x: number;
  y: number;
  name?: string;
}

type PointDataset = import("chart.js").ChartDataset<"scatter", Point[]> & { named?: boolean; isEdge?: boolean };
type AnyChart = import("chart.js").ChartConfiguration<"scatter" | "bar", (Point | number | null)[]>;
declare const Chart: typeof import("chart.js").Chart & { helpers: { color(css: string): { alpha(share: number): { rgbString(): string } } } };

/** Of a TextMate grammar, as far as Tare's own uses them. */
interface GrammarRule {
  include?: string;
  name?: string;
  contentName?: string;
  match?: string;
  begin?: string;
  end?: string;
  captures?: Record<string, { name: string }>;
  patterns?: GrammarRule[];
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

/** What answers a live page: `tare serve`, or the workbench's own engine. */
interface BackEnd {
  post<Route extends keyof Answers>(route: Route, body: object): Promise<Answers[Route] | Failure>;
  canSave: boolean;
  remember(work: Work): void;
  /** Files that Save writes although nothing in them is being changed. */
  unsavedFiles(): string[];
  /** Takes one of those back, where the disk has files of its own. */
  forgetFile?(path: string): Promise<void>;
  /** All that the rules read, with the rule file first and drafts in place of their files. */
  filesToShare(): Promise<{ files: [path: string, bytes: Uint8Array][] } | Failure>;
  /** The workbench's own HTML, which a working copy is made from. */
  workbenchHtml?: string;
  /** How Save will hand a file over, in a few words. */
  wayOut(path: string, isNew: boolean): string;
  /** Hands over the files that `save` has written, and says what became of them. */
  deliver(paths: string[]): Promise<string>;
}

interface Page {
  live: boolean;
  backEnd: BackEnd;
  version: number;
  serial: number;
  layout: Layout;
  state: State;
  /** The state of this version without what-ifs; null until it is known. */
  plain: State | null;
  /** What marks compare with: under what-ifs `plain`, and otherwise the state before the latest save. */
  before: State;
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
  views: Map<string, View>;
  widgets: Widget[];
  tables: Map<string, TableWidget>;
}
