// Compiles a list of traps to the seccomp filter that stops a thread at those system calls and at no other.
import { constants } from 'node:os';
import type { Call } from './call.js';

/** A demand on one argument. All but `isSet` look at its low 32 bits, as an unsigned number. */
export type Condition = { readonly arg: number } & (
  | { readonly isSet: true }
  | { readonly from: number; readonly to: number }
  | { readonly oneOf: readonly number[]; readonly mask?: number }
);

export interface Trap {
  readonly number: number;
  /** These only spare stops. If two traps have one number, each gets the other's calls too. */
  readonly when?: readonly Condition[];
  /** Returns false to leave the call to the next trap, or to the kernel. */
  handle(call: Call): boolean;
}

/** A call that the filter answers by itself. */
interface Refusal extends Omit<Trap, 'handle'> {
  readonly errno: number;
}

const PR_SET_DUMPABLE = 4;
export const LARGEST_INT: number = 2 ** 31 - 1;

const REFUSALS: readonly Refusal[] = [
  // io_uring_setup, futex_waitv and futex_wait have timeouts of their own. Programs do without them on older kernels.
  ...[425, 449, 455].map((number) => ({ number, errno: constants.errno.ENOSYS })),
  // With this prctl, a process would hide its memory and its state from the tracer.
  { number: 157, when: [{ arg: 0, oneOf: [PR_SET_DUMPABLE] }], errno: 0 },
];

/** How many instructions to skip. `fail` goes to the next rule. */
type Jump = number | 'fail';
type Instruction = readonly [code: number, value: number, ifTrue?: Jump, ifFalse?: Jump];

const OP = { load: 0x20, and: 0x54, equal: 0x15, above: 0x25, atLeast: 0x35, return: 0x06 };
const ACTION = { errno: 0x0005_0000, trace: 0x7ff0_0000, allow: 0x7fff_0000 };
/** Places in `struct seccomp_data`. */
const FIELD = { number: 0, architecture: 4, args: 16 };
const AUDIT_ARCH_X86_64 = 0xc000_003e;

export const TRACE_ACTION: number = ACTION.trace;

function testFor(condition: Condition): Instruction[] {
  const low = FIELD.args + 8 * condition.arg;
  const load: Instruction = [OP.load, low];
  if ('isSet' in condition) return [load, [OP.equal, 0, 0, 2], [OP.load, low + 4], [OP.equal, 0, 'fail', 0]];
  if ('from' in condition) return [load, [OP.atLeast, condition.from, 0, 'fail'], [OP.above, condition.to, 'fail', 0]];
  const { oneOf, mask = 0xffff_ffff } = condition;
  const comparisons = oneOf.map((value, index): Instruction => {
    const rest = oneOf.length - 1 - index;
    return [OP.equal, value, rest, rest === 0 ? 'fail' : 0];
  });
  return [load, [OP.and, mask], ...comparisons];
}

function encode(instructions: readonly Instruction[]): Buffer {
  const bytes = Buffer.alloc(8 * instructions.length);
  for (const [index, [code, value, ifTrue = 0, ifFalse = 0]] of instructions.entries()) {
    const distanceOf = (jump: Jump): number => (jump === 'fail' ? instructions.length - 1 - index : jump);
    bytes.writeUInt16LE(code, 8 * index);
    bytes.writeUInt8(distanceOf(ifTrue), 8 * index + 2);
    bytes.writeUInt8(distanceOf(ifFalse), 8 * index + 3);
    bytes.writeUInt32LE(value, 8 * index + 4);
  }
  return bytes;
}

function ruleFor({ number, when = [] }: Omit<Trap, 'handle'>, action: number): Buffer {
  return encode([
    [OP.load, FIELD.number],
    [OP.equal, number, 0, 'fail'],
    ...when.flatMap(testFor),
    [OP.return, action],
  ]);
}

/** A 32-bit program has other numbers for its calls, so the filter leaves it alone. */
export function compileFilter(traps: readonly Trap[]): Buffer {
  const allow: Instruction = [OP.return, ACTION.allow];
  return Buffer.concat([
    encode([[OP.load, FIELD.architecture], [OP.equal, AUDIT_ARCH_X86_64, 'fail', 0], allow]),
    ...REFUSALS.map((refusal) => ruleFor(refusal, ACTION.errno | refusal.errno)),
    ...traps.map((trap) => ruleFor(trap, ACTION.trace)),
    encode([allow]),
  ]);
}
