// Turns text in a named encoding into UTF-8, as `support/platform/transcode.h` asks.

import { decodeKorean } from "./korean.js";

const LABELS: Record<string, string> = { CP932: "shift_jis", CP936: "gbk",  CP950: "big5", CP874: "windows-874" };
const NO_LETTER = 0xff;
const REPLACEMENT = "\ufffd";

// The Encoding Standard leaves UTF-32 out.
function decodeUtf32(bytes: Uint8Array, littleEndian: boolean): string {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  let text = "";
  for (let at = 0; at < bytes.length; at += 4) {
    const point = at + 4 <= bytes.length ? view.getUint32(at, littleEndian) : Infinity;
    text += point > 0x10ffff ? REPLACEMENT : String.fromCodePoint(point);
  }
  return text;
}

function decode(bytes: Uint8Array, encoding: string): string | undefined {
  if (/^utf-?32/i.test(encoding)) return decodeUtf32(bytes, !/be$/i.test(encoding));
  if (encoding.toUpperCase() === "CP949") return decodeKorean(bytes);
  try {
    const decoder = new TextDecoder(LABELS[encoding.toUpperCase()] ?? encoding, { ignoreBOM: true });
    // Unless it is streamed, some versions of Node read Windows-1252 as Latin-1.
    return decoder.decode(bytes, { stream: true }) + decoder.decode();
  } catch (problem) {
    if (problem instanceof RangeError) return undefined;
    throw problem;
  }
}

export function transcode(bytes: Uint8Array, encoding: string): Uint8Array | undefined {
  const text = decode(bytes, encoding);
  if (text === undefined) return undefined;
  // The standard gives control characters for the bytes that Windows leaves without a letter.
  const noLetter = /^utf/i.test(encoding) ? REPLACEMENT : /[\ufffd\u0080-\u009f]/;
  const encoder = new TextEncoder();
  const converted = new Uint8Array(3 * text.length + 1);
  let size = 0;
  for (const piece of text.split(noLetter)) {
    size += encoder.encodeInto(piece, converted.subarray(size)).written;
    converted[size++] = NO_LETTER;
  }
  return converted.subarray(0, size - 1);
}
