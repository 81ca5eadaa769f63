// run: node-18 --no-liftoff --no-enable-avx
// bad: Node.js 18.20.5, V8 10.2
// kind: wrong-value
// why: Without AVX, `i64x2.neg` of a vector that was spilled negates a register in its place
// expect: 0 wrong
// passes: node-18 --no-liftoff

// It loads more vectors than there are registers, and then stores the negation of each.
const places = [...Array(20).keys()];
const leb = (number) => [number & 127 | 128, number >> 7];
const sized = (bytes) => [...leb(bytes.length), ...bytes];
const [ZERO, LOAD, STORE, NEGATE] = [[65, 0], [253, 0, 0], [253, 11, 0], [253, 193, 1]];
const body = [
  1, places.length, 123,
  ...places.flatMap((at) => [...ZERO, ...LOAD, ...leb(16 * at), 33, at]),
  ...places.flatMap((at) => [...ZERO, 32, at, ...NEGATE, ...STORE, ...leb(16 * at)]),
  11,
];
const sections = { 1: [1, 96, 0, 0], 3: [1, 0], 5: [1, 0, 1], 7: [2, 1, 109, 2, 0, 1, 102, 0, 0], 10: [1, ...sized(body)] };
const bytes = [0, 97, 115, 109, 1, 0, 0, 0, ...Object.entries(sections).flatMap(([id, it]) => [+id, ...sized(it)])];
const { m: memory, f } = new WebAssembly.Instance(new WebAssembly.Module(new Uint8Array(bytes))).exports;

const lanes = new BigInt64Array(memory.buffer, 0, 2 * places.length);
lanes.forEach((_, at) => lanes[at] = BigInt(at));
f();
console.log(lanes.filter((lane, at) => lane != -BigInt(at)).length, "wrong");
