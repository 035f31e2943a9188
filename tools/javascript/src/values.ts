// What Tare gives to JavaScript.

/** A missing value is `null`, a row is its key, dice are text such as "2d6+3", and a percent is its fraction. */
export type Value = null | number | boolean | string | Value[] | Fields;

export interface Fields {
  [name: string]: Value;
}

/** Lines and columns count from 1, columns in characters. */
export interface Place {
  file: string;
  line: number;
  column: number;
  end_line: number;
  end_column: number;
}

export interface Diagnostic {
  severity: "error" | "warning";
  message: string;
  help: string | null;
  notes: string[];
  data_place: string | null;
  /** The first is the main one. */
  labels: (Place & { text: string })[];
  fix: (Place & { replacement: string }) | null;
}

export interface Analysis {
  name: string;
  summary: string;
  options: {
    name: string;
    kind: "text" | "texts" | "count" | "share" | "flag" | "seconds";
    required: boolean;
    help: string;
    example: string;
    reads_files: boolean;
    writes_files: boolean;
  }[];
  writes_files: boolean;
}

export type ErrorKind = "input" | "usage" | "cancelled" | "memory" | "internal";

/** Its message is what the command would print, with source lines and carets. */
export class TareError extends Error {
  override readonly name = "TareError";

  constructor(
    message: string,
    readonly kind: ErrorKind,
    readonly diagnostics: Diagnostic[] = [],
  ) {
    super(message);
  }
}
