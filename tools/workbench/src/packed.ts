// What `assemble.mjs` and Share put in the HTML file, as JSON in elements of its own.

export interface Packed {
  root: string;
  /** Each file's path, and its bytes in base 64. */
  files: [string, string][];
}

export interface Example extends Packed {
  title: string;
}

export interface Shared extends Packed {
  id: string;
  work: Work;
}

interface Parts {
  /** Gzipped, in base 64. */
  engine: string;
  worker: string;
  examples: Example[];
  notices: string;
  shared: Shared | null;
}

// Before anything is drawn.
export const pristineHtml = `<!DOCTYPE html>\n${document.documentElement.outerHTML}\n`;

export function packed<Name extends keyof Parts>(name: Name): Parts[Name] {
  return JSON.parse(document.getElementById(`packed-${name}`)?.textContent ?? "null") as Parts[Name];
}

export function fromBase64(text: string): Uint8Array {
  const letters = atob(text);
  const bytes = new Uint8Array(letters.length);
  for (let at = 0; at < bytes.length; ++at) bytes[at] = letters.charCodeAt(at);
  return bytes;
}
