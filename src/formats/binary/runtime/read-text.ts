export const READ_TEXT = `
/** Lengths count UTF-16 units, so that the decoded block is cut without a scan. */
function takeText(input«: Reader», length«: number»)«: string» {
  const start = input.textAt;
  input.textAt = start + length;
  return input.text.substring(start, start + length);
}

function takeLastText(input«: Reader»)«: string» {
  const { text, textAt } = input;
  if (textAt > text.length) throw corrupt("a wrong length");
  input.textAt = text.length;
  return textAt === 0 ? text : text.substring(textAt);
}

function openTextByTrailer(input«: Reader»)«: void» {
  const bytes = input.bytes;
  let at = bytes.length;
  let fieldBytes = 0;
  for (let shift = 0; ; shift += 7) {
    if (at === 0 || shift > 28) throw corrupt("a wrong length");
    const byte = bytes[--at]«!»;
    fieldBytes |= (byte & 127) << shift;
    if (byte < 128) break;
  }
  openText(input, toSize(fieldBytes), at);
}

function openText(input«: Reader», start«: number», end«: number»)«: void» {
  if (start > end) throw corrupt("a wrong length");
  input.end = start;
  if (start < end) input.text = getText(input.bytes, start, end);
}

const utf8Slice = NodeBuffer?.prototype.utf8Slice;

const textDecoder = new TextDecoder("utf-8", { ignoreBOM: true });

function getText(bytes«: Uint8Array», start«: number», end«: number»)«: string» {
  // Bun's native call catches up sooner.
  if (end - start <= (IS_BUN ? SHORT_TEXT / 2 : SHORT_TEXT)) {
    let allBytes = 0;
    for (let at = start; at < end; at++) allBytes |= bytes[at]«!»;
    if (allBytes < 128) return getShortAscii(bytes, start, end - start);
  }
  if (bytes[start] === UTF16_MARK) return getUtf16(bytes, start + 1, end);
  if (utf8Slice) return utf8Slice.call(bytes, start, end);
  return textDecoder.decode(bytes.subarray(start, end));
}

function getUtf16(bytes«: Uint8Array», start«: number», end«: number»)«: string» {
  if ((end - start) % 2 !== 0) throw corrupt("a wrong length");
  const units«: string[]» = [];
  for (let at = start; at < end; at += 2) {
    units.push(String.fromCharCode(bytes[at]«!» | (bytes[at + 1]«!» << 8)));
  }
  return units.join("");
}

/** One call with a fixed count of arguments makes a flat string, with no array in between. */
function getShortAscii(b«: any», i«: number», length«: number»)«: string» {
  const text = String.fromCharCode;
  switch (length) {
${Array.from({ length: 16 }, (_, last) => {
  const codes = Array.from({ length: last + 1 }, (_, index) => (index ? `b[i+${index}]` : "b[i]"));
  return `    ${last < 15 ? `case ${last + 1}` : "default"}: return text(${codes.join(", ")});`;
}).join("\n")}
  }
}
`;
