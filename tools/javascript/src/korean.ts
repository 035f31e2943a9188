// Windows' Korean encoding. Node's decoder lacks its extension, which holds the rarer syllables.

const [FIRST_SYLLABLE, LAST_SYLLABLE] = [0xac00, 0xd7a3];
const [FIRST_LEAD, FIRST_STANDARD, LAST_BYTE] = [0x81, 0xa1, 0xfe];

function range(first: number, last: number): number[] {
  return Array.from({ length: last - first + 1 }, (_, at) => first + at);
}

// The extension takes the syllables that the standard lacks, in order, into the pairs that it leaves free.
function lettersByPair(): Map<number, string> {
  const letters = new Map<number, string>();
  const decoder = new TextDecoder("euc-kr");
  for (const lead of range(FIRST_STANDARD, LAST_BYTE)) {
    for (const trail of range(FIRST_STANDARD, LAST_BYTE)) letters.set((lead << 8) | trail, decoder.decode(Uint8Array.of(lead, trail)));
  }
  const standard = new Set(letters.values());
  const rest = range(FIRST_SYLLABLE, LAST_SYLLABLE)
    .map((code) => String.fromCharCode(code))
    .filter((letter) => !standard.has(letter));
  const free = range(FIRST_LEAD, LAST_BYTE)
    .flatMap((lead) => [...range(0x41, 0x5a), ...range(0x61, 0x7a), ...range(0x81, LAST_BYTE)].map((trail) => (lead << 8) | trail))
    .filter((pair) => !letters.has(pair));
  rest.forEach((letter, at) => letters.set(free[at] ?? 0, letter));
  return letters;
}

let known: Map<number, string> | undefined;

/** What is no letter becomes U+FFFD. */
export function decodeKorean(bytes: Uint8Array): string {
  known ??= lettersByPair();
  let text = "";
  for (let at = 0; at < bytes.length; ++at) {
    const byte = bytes[at] ?? 0;
    const letter = known.get((byte << 8) | (bytes[at + 1] ?? 0));
    if (letter !== undefined) ++at;
    text += letter ?? (byte < 0x80 ? String.fromCharCode(byte) : "\ufffd");
  }
  return text;
}
