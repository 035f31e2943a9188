// The layout and the state, as `layout.cpp`, `drawings.cpp` and `runtime/analysis/overview` write them.

interface Order {
  sort: string;
  descending: boolean;
}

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
  order: Order | null;
  heatmaps: string[];
}

/** What no what-if can change. */
interface Layout {
  file: string;
  options: [flag: string, value: string][];
  params: ParamLayout[];
  scenarios: { name: string; doc: string }[];
  tables: TableLayout[];
}

type CheckFailure = [key: string, name: string, place: string, message: string, nearest: string, row: number | null];

interface Excuse {
  reason: string;
  /** Of an `except where`. */
  condition: string;
  /** The first of the `count` rows that it excuses. */
  keys: string[];
  count: number;
}

interface Check {
  name: string;
  warn: boolean;
  status: "passed" | "failed" | "empty";
  condition: string;
  hasRows: boolean;
  rows: number;
  failed: number;
  waived: number;
  skipped: number;
  table: string | null;
  warnings: string[];
  failures: CheckFailure[];
  excuses: Excuse[];
}

interface ShownValue {
  name: string;
  doc: string;
  isLet: boolean;
  text: string;
}

interface ParamValue {
  text: string;
  value: unknown;
}

interface Axis {
  label: string;
  measure?: string;
  percent?: boolean;
  log?: boolean;
  range?: number[];
  categories: string[];
}

interface Series {
  label: string;
  counts: number[];
  points: [x: number, y: number, name: string][];
  band: [x: number, low: number, high: number][];
}

interface Drawing {
  kind: "line" | "bar" | "heatmap" | "histogram" | "scatter";
  title: string;
  table: string;
  x: Axis;
  y: Axis;
  color: Axis;
  edges: number[];
  notes: string[];
  series: Series[];
  cells: [x: number, y: number, value: number, text: string, key: string][];
}

type FitPoint = [predicted: number, actual: number];

interface FittedParam {
  name: string;
  text: string;
  error: number | null;
  percent: boolean;
  pinned: boolean;
  atBound: boolean;
}

interface Fit {
  title: string;
  place: string;
  rows: number;
  skipped: number;
  exact: boolean;
  unread: string;
  r2: number | null;
  error: string;
  leftOutError: string;
  params: FittedParam[];
  worst: { key: string; place: string; point: FitPoint; predicted: string; actual: string }[];
  points: FitPoint[];
}

/** A large table has `matching` if it is sorted or filtered, and otherwise `sample` and the rest. */
interface TableFacts {
  total: number;
  matching?: number;
  sample?: number;
  failures?: number;
  arrangeable?: boolean;
}

type Cell = string | boolean | null;

interface State {
  checks: Check[];
  lets: ShownValue[];
  params: ParamValue[];
  fits: Fit[];
  notes: { message: string; place: string }[];
  [plot: `plot/${string}`]: Drawing;
  [tableAndColumn: `heatmap/${string}`]: Drawing | undefined;
  [table: `table/${string}`]: TableFacts;
  [table: `keys/${string}`]: string[];
  [table: `rows/${string}`]: number[];
  [tableAndColumn: `cells/${string}`]: Cell[];
  [tableAndCheck: `fails/${string}`]: boolean[] | undefined;
}
