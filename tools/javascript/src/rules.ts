// A rule file with its data and its knobs.
import { Calls } from "./calls.js";
import type { Engine } from "./engine.js";
import type { Requests } from "./requests.js";
import type { Analysis, Fields, Value } from "./values.js";

export interface Options {
  /** Chooses the draws of sims. */
  seed?: number | bigint;
  /** Another file for a table, as `--data` gives. */
  data?: Record<string, string>;
  /** Called often during long work, with `fraction` from 0 to 1. Giving `false` cancels it. */
  progress?: (stage: string, fraction: number) => unknown;
}

/**
 * Work is done when first asked for, and after a change only what depends on it is done again.
 * Mistakes are thrown as `TareError`. Nothing need be freed.
 */
export class Rules {
  readonly #calls: Calls;
  readonly #evaluation: number;
  #thrownByProgress?: { problem: unknown };

  /** Use `open` or `load`. */
  constructor(engine: Engine, path: string, { seed, data = {}, progress }: Options) {
    const calls = (this.#calls = new Calls(engine));
    calls.plain("use_small_stack");
    const options = calls.made("options_new");
    if (seed !== undefined) calls.checked("options_seed", options, BigInt(seed));
    for (const [table, file] of Object.entries(data)) calls.checked("options_data", options, table, file);
    this.#evaluation = calls.made("evaluation_new", calls.made("load", path, options), options);
    if (!progress) return;
    const report = (_user: number, stage: number, fraction: number): number => {
      try {
        return Number(progress(calls.text(stage), fraction) !== false);
      } catch (problem) {
        // It cannot pass through the module, so it waits until the work has been cancelled.
        this.#thrownByProgress = { problem };
        return 0;
      }
    };
    calls.checked("on_progress", this.#evaluation, engine.addFunction(report, "iiid"), 0);
  }

  /** The tables, params, lets, measures, functions and checks that the rules declare. */
  outline(): Fields {
    const model = this.#calls.made("evaluation_model", this.#evaluation);
    const outline = this.#calls.value(this.#calls.plain("model_outline", model));
    this.#calls.plain("model_free", model);
    return outline as Fields;
  }

  eval(formula: string): Value {
    return this.#working(() => this.#calls.answer("eval", this.#evaluation, formula));
  }

  /** A knob is a param or an input cell, "TABLE.KEY.COLUMN". Text is read as for `--set`. */
  set(knob: string, value: number | boolean | string): void {
    this.#working(() => {
      if (typeof value === "number") this.#calls.checked("set_number", this.#evaluation, knob, value);
      else this.#calls.checked("set", this.#evaluation, knob, String(value));
    });
  }

  /** Takes a what-if as `--set` does, such as "units.*.hp*=1.25". Gives the knobs that it set. */
  change(whatIf: string): Fields {
    return this.#working(() => this.#calls.answer("change", this.#evaluation, whatIf)) as Fields;
  }

  /** Sets the knobs of a `scenario`, and gives them. */
  scenario(name: string): Fields {
    return this.#working(() => this.#calls.answer("scenario", this.#evaluation, name)) as Fields;
  }

  get(knob: string): Value {
    return this.#working(() => this.#calls.answer("get", this.#evaluation, knob));
  }

  /** Puts that knob, or every one, back to what the files say. */
  unset(knob?: string): void {
    this.#working(() => this.#calls.checked("unset", this.#evaluation, knob ?? null));
  }

  /** A record for each row, with the named columns or else all. */
  table(name: string, columns: string[] = []): Fields[] {
    const calls = this.#calls;
    const table = this.#working(() => calls.made("read", this.#evaluation, name, columns, columns.length));
    const length = calls.plain("table_rows", table) >>> 0;
    const headers = calls.value(calls.plain("table_columns", table)) as { name: string }[];
    const cells = headers.map((_, column): Value[] => {
      const numbers = calls.plain("table_numbers", table, column);
      if (numbers !== 0) return Array.from(calls.numbers(numbers, length), (cell) => (Number.isNaN(cell) ? null : cell));
      return Array.from({ length }, (_, row) => calls.answer("table_cell", table, row, column));
    });
    calls.plain("table_free", table);
    return Array.from({ length }, (_, row) =>
      Object.fromEntries(headers.map((header, column) => [header.name, cells[column]?.[row] ?? null])),
    );
  }

  /** What `analyze` can run, with the options of each. */
  analyses(): Analysis[] {
    return this.#calls.answer("analyses") as unknown as Analysis[];
  }

  /**
   * Gives the record that the command of that name prints with `--format json`. A failed check, or
   * a search that finds nothing, is a result and not an error.
   */
  analyze<Name extends keyof Requests & string>(
    name: Name,
    ...[request]: object extends Requests[Name] ? [Requests[Name]?] : [Requests[Name]]
  ): Fields {
    return this.#working(() => this.#calls.answer("analyze", this.#evaluation, name, JSON.stringify(request ?? {}))) as Fields;
  }

  /** Reads the files again if any has changed, and says whether one had. The knobs are kept. */
  reload(): boolean {
    return this.#working(() => this.#calls.made("reload", this.#evaluation)) !== 0;
  }

  #working<Result>(work: () => Result): Result {
    this.#thrownByProgress = undefined;
    try {
      return work();
    } catch (problem) {
      throw (this.#thrownByProgress ?? { problem }).problem;
    }
  }
}
