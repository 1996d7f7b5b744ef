// Reads the packs that packing.py writes.

const ASCII = Array.from({ length: 94 }, (_, place) => String.fromCharCode(33 + place));
const ALPHABET = ASCII.filter((character) => !"<>@/\"'\\&`".includes(character));

function fromBase85(text) {
  const digits = new Uint8Array(128);
  ALPHABET.forEach((character, digit) => {
    digits[character.charCodeAt(0)] = digit;
  });
  const codes = new TextEncoder().encode(text);
  const words = (codes.length - 1) / 5;
  const bytes = new DataView(new ArrayBuffer(4 * words));
  for (let word = 0, at = 0; word < words; word++) {
    let value = 0;
    for (const stop = at + 5; at < stop; at++) value = 85 * value + digits[codes[at]];
    bytes.setUint32(4 * word, value);
  }
  return new Uint8Array(bytes.buffer, 0, 4 * words - Number(text.at(-1)));
}

function fromVarints(bytes, count) {
  const numbers = new Int32Array(count);
  for (let place = 0, at = 0; place < count; place++) {
    let byte = bytes[at++];
    let value = byte & 127;
    for (let shift = 7; byte > 127; shift += 7) {
      byte = bytes[at++];
      value |= (byte & 127) << shift;
    }
    numbers[place] = value;
  }
  return numbers;
}

function fromLevels(bytes, count, levels) {
  const places = fromVarints(bytes, count);
  const values = new Float64Array(count);
  for (let place = 0; place < count; place++) values[place] = levels[places[place]];
  return values;
}

const READERS = {
  text: (bytes) => new TextDecoder().decode(bytes),
  floats: (bytes) => new Float32Array(bytes.slice().buffer),
  wholes: fromVarints,
  levels: fromLevels,
};

// The parts of the pack in the element with this id, by name.
export async function unpack(id) {
  const deflated = new Response(fromBase85(document.getElementById(id).textContent)).body;
  const inflated = new Response(deflated.pipeThrough(new DecompressionStream("deflate")));
  const bytes = new Uint8Array(await inflated.arrayBuffer());
  let at = bytes.indexOf(10) + 1;
  const parts = {};
  for (const [name, kind, count, size, levels] of JSON.parse(READERS.text(bytes.subarray(0, at)))) {
    parts[name] = READERS[kind](bytes.subarray(at, at + size), count, levels);
    at += size;
  }
  return parts;
}
