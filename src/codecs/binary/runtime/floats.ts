export const FLOATS = `
function writeFloat32(out«: Writer», value«: unknown»)«: boolean» {
  if (typeof value !== "number" || (Number.isFinite(value) && !Number.isFinite(Math.fround(value)))) {
    return refuse("a number in the range of a float32", value);
  }
  if (out.at + 4 <= out.bytes.length) slabView.setFloat32(out.at, value, true);
  out.at += 4;
  return true;
}

function writeFloat64(out«: Writer», value«: unknown»)«: boolean» {
  if (typeof value !== "number") return refuse("a number", value);
  if (out.at + 8 <= out.bytes.length) slabView.setFloat64(out.at, value, true);
  out.at += 8;
  return true;
}

/** Floats are read through a shared DataView, since making one for each message costs more. */
function readWord(input«: Reader»)«: number» {
  const { bytes, at } = input;
  input.at = at + 4;
  return bytes[at]«!» | (bytes[at + 1]«!» << 8) | (bytes[at + 2]«!» << 16) | (bytes[at + 3]«!» << 24);
}

function readFloat32(input«: Reader»)«: number» {
  scratch.setInt32(0, readWord(input), true);
  return scratch.getFloat32(0, true);
}

function readFloat64(input«: Reader»)«: number» {
  scratch.setInt32(0, readWord(input), true);
  scratch.setInt32(4, readWord(input), true);
  return scratch.getFloat64(0, true);
}

const POWERS_OF_TEN = Float64Array.of(1, 10, 100, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14);

/** In place of a count of decimal places, this says that a float64 follows. */
const NOT_DECIMAL = 15;

/** One varint: digits, a sign bit, four bits of places. Used only if the reader's division is exact. */
function writeDecimal(out«: Writer», value«: unknown»)«: boolean» {
  if (typeof value !== "number") return refuse("a number", value);
  const size = Math.abs(value);
  for (let places = 0; places < NOT_DECIMAL; places++) {
    const power = POWERS_OF_TEN[places]«!»;
    const digits = Math.floor(size * power + 0.5);
    if (!(digits < 2 ** 51)) break;
    if (digits / power !== size) continue;
    const sign = value < 0 || Object.is(value, -0) ? 16 : 0;
    putVarint64(out, (digits / 2 ** 27) | 0, (digits << 5) | sign | places);
    return true;
  }
  putByte(out, NOT_DECIMAL);
  return writeFloat64(out, value);
}

function readDecimal(input«: Reader»)«: number» {
  const low = readVarint64(input);
  const places = low & 15;
  if (places === NOT_DECIMAL) return readFloat64(input);
  const size = (input.high * 2 ** 27 + (low >>> 5)) / POWERS_OF_TEN[places]«!»;
  return (low & 16) === 0 ? size : -size;
}
`;
