export const TEXT = `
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

/** With a mark or a trailer. */
function maxTextBytes(text«: string»)«: number» {
  return text.length * 3 + 6;
}

/** The size of the fields, as a varint that is read from the last byte backwards. */
function putTrailer(bytes«: Uint8Array», at«: number», fieldBytes«: number»)«: number» {
  let shift = 0;
  while (fieldBytes >> shift > 127) shift += 7;
  bytes[at++] = fieldBytes >> shift;
  while (shift > 0) bytes[at++] = (fieldBytes >> (shift -= 7)) | 128;
  return at;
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

/** Where there is a Buffer, its methods are quicker than TextEncoder and TextDecoder. */
const utf8Write = NodeBuffer?.prototype.utf8Write;

const utf8Slice = NodeBuffer?.prototype.utf8Slice;

const textEncoder = new TextEncoder();

const textDecoder = new TextDecoder("utf-8", { ignoreBOM: true });

/** Up to this length, JavaScript copies ASCII sooner than a native call returns. */
const SHORT_TEXT = 16;

/** Starts a block that has a lone surrogate, and so is in UTF-16. No UTF-8 has this byte. */
const UTF16_MARK = 255;

/** Gives the position after the text. */
function putText(bytes«: Uint8Array», start«: number», text«: string»)«: number» {
  const length = text.length;
  if (length <= SHORT_TEXT) {
    let allUnits = 0;
    for (let index = 0; index < length; index++) {
      const unit = text.charCodeAt(index);
      bytes[start + index] = unit;
      allUnits |= unit;
    }
    if (allUnits < 128) return start + length;
  }
  const written«: number» = utf8Write
    ? utf8Write.call(bytes, text, start, length * 3)
    : textEncoder.encodeInto(text, bytes.subarray(start)).written;
  return written === length || isWellFormed(text) ? start + written : putUtf16(bytes, start, text);
}

function isWellFormed(text«: any»)«: boolean» {
  return text.isWellFormed ? text.isWellFormed() : !/\\p{Surrogate}/u.test(text);
}

function putUtf16(bytes«: Uint8Array», start«: number», text«: string»)«: number» {
  let at = start;
  bytes[at++] = UTF16_MARK;
  for (let index = 0; index < text.length; index++) {
    const unit = text.charCodeAt(index);
    bytes[at++] = unit;
    bytes[at++] = unit >> 8;
  }
  return at;
}

function getText(bytes«: Uint8Array», start«: number», end«: number»)«: string» {
  if (end - start <= SHORT_TEXT) {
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
