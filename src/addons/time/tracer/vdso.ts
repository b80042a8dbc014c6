// A program reads the clock through the vDSO, a small library that the kernel maps into it, and so without a system
// call. This adds a stub to each process's own copy, and points the library's symbols at it.
import { REALTIME } from '../../../process/linux/syscalls.js';
import { readBytes } from '../../../process/linux/proc.js';
import type { Trap } from './filter.js';
import { isVirtualClock, type Timeline } from './timeline.js';
import { encodeTime, NS_PER_SECOND, type TracedProcess } from './tracee.js';

/** The stub starts with four words: the three of `Timeline.words`, and the address of the real `clock_gettime`. */
const ORIGINAL_AT = 24;
const CODE_AT = 32;
// prettier-ignore
const CODE = [
  // 0x20, now: returns the program's monotonic time in nanoseconds.
  '57 56 55 4889e5',           // push rdi; push rsi; push rbp; mov rbp, rsp
  '4883e4f0 4883ec10',         // and rsp, -16; sub rsp, 16
  'bf01000000 4889e6',         // mov edi, CLOCK_MONOTONIC; mov rsi, rsp
  'ff15dcffffff',              // call [original]
  '4869042400ca9a3b',          // imul rax, [rsp], 1000000000
  '4803442408',                // add rax, [rsp + 8]
  '480305b0ffffff',            // add rax, [ahead]
  '483b05b1ffffff',            // cmp rax, [floor]
  '480f4c05a9ffffff',          // cmovl rax, [floor]
  'c9 5e 5f c3',               // leave; pop rsi; pop rdi; ret
  // 0x63, split: turns rax into seconds in rax and nanoseconds in rdx.
  '31d2 b900ca9a3b 48f7f1 c3', // xor edx, edx; mov ecx, 1000000000; div rcx; ret
  // 0x6e, clock_gettime
  '83ff0b 772d',               // cmp edi, 11; ja real
  '8d47fe 83f801 7625',        // lea eax, [rdi - 2]; cmp eax, 1; jbe real
  'e8a0ffffff',                // call now
  'b921090000 0fa3f9 7307',    // mov ecx, WALL_CLOCKS; bt ecx, edi; jnc store
  '4803057fffffff',            // add rax, [wall]
  'e8cdffffff',                // store: call split
  '488906 48895608 31c0 c3',   // mov [rsi], rax; mov [rsi + 8], rdx; xor eax, eax; ret
  'ff2572ffffff',              // real: jmp [original]
  // 0xa6, date: returns the wall clock, split.
  'e875ffffff',                // call now
  '4803055effffff ebaf',       // add rax, [wall]; jmp split
  // 0xb4, gettimeofday
  '4885f6 7404 48832600',      // test rsi, rsi; jz value; and qword [rsi], 0
  '4885ff 7417',               // value: test rdi, rdi; jz done
  'e8dfffffff 488907',         // call date; mov [rdi], rax
  '89d0 31d2 b9e8030000 f7f1', // mov eax, edx; xor edx, edx; mov ecx, 1000; div ecx
  '48894708',                  // mov [rdi + 8], rax
  '31c0 c3',                   // done: xor eax, eax; ret
  // 0xdc, time
  'e8c5ffffff',                // call date
  '4885ff 7403 488907 c3',     // test rdi, rdi; jz done; mov [rdi], rax; done: ret
];
const ENTRIES: Readonly<Record<string, number>> = { clock_gettime: 0x6e, gettimeofday: 0xb4, time: 0xdc };
const STUB_BYTES = 256;
const PAGE_BYTES = 4096;

/** Places in ELF's header, and in its headers of segments and sections and its symbols. */
const ELF = { segmentsAt: 32, sectionsAt: 40, sectionCount: 60, bytes: 64 };
const SEGMENT = { fileBytes: 32 };
const SECTION = { type: 4, at: 24, size: 32, link: 40, bytes: 64 };
const SYMBOL = { section: 6, value: 8, bytes: 24 };
const SHT_DYNSYM = 11;

export const AT_RANDOM = 25;
const AT_SYSINFO_EHDR = 33;

/** One of the values that the kernel has given to a process at its start. */
export function auxiliaryValue({ pid }: TracedProcess, type: number): number | undefined {
  const pairs = readBytes(`/proc/${pid}/auxv`) ?? Buffer.alloc(0);
  for (let at = 0; at + 16 <= pairs.length; at += 16) {
    if (pairs.readUInt32LE(at) === type) return Number(pairs.readBigUInt64LE(at + 8));
  }
  return undefined;
}

const wordAt = (bytes: Buffer, at: number): number => Number(bytes.readBigUInt64LE(at));

function readImage(process: TracedProcess, address: number): Buffer | undefined {
  const header = process.read(address, ELF.bytes);
  if (!header) return undefined;
  const end = wordAt(header, ELF.sectionsAt) + header.readUInt16LE(ELF.sectionCount) * SECTION.bytes;
  return process.read(address, Math.ceil(end / PAGE_BYTES) * PAGE_BYTES);
}

function symbolsIn(image: Buffer): { at: number; name: string }[] {
  const sectionAt = (index: number): number => wordAt(image, ELF.sectionsAt) + index * SECTION.bytes;
  const sections = Array.from({ length: image.readUInt16LE(ELF.sectionCount) }, (_, index) => sectionAt(index));
  const table = sections.find((at) => image.readUInt32LE(at + SECTION.type) === SHT_DYNSYM);
  if (table === undefined) return [];
  const namesAt = wordAt(image, sectionAt(image.readUInt32LE(table + SECTION.link)) + SECTION.at);
  return Array.from({ length: wordAt(image, table + SECTION.size) / SYMBOL.bytes }, (_, index) => {
    const at = wordAt(image, table + SECTION.at) + index * SYMBOL.bytes;
    const nameAt = namesAt + image.readUInt32LE(at);
    return { at, name: image.toString('latin1', nameAt, image.indexOf(0, nameAt)).replace('__vdso_', '') };
  });
}

interface Patched {
  readonly image: Buffer;
  /** Where in it the real `clock_gettime` starts. */
  readonly originalAt: number;
}

/** The stub goes into the unused end of the last page. Returns undefined if there is no room. */
function patch(image: Buffer): Patched | undefined {
  const stubAt = image.length - STUB_BYTES;
  const symbols = symbolsIn(image);
  const original = symbols.find(({ name }) => name === 'clock_gettime');
  if (!original || wordAt(image, wordAt(image, ELF.segmentsAt) + SEGMENT.fileBytes) > stubAt) return undefined;
  const originalAt = wordAt(image, original.at + SYMBOL.value);
  for (const { at, name } of symbols) {
    const entry = ENTRIES[name];
    if (entry !== undefined) image.writeBigUInt64LE(BigInt(stubAt + entry), at + SYMBOL.value);
    // Without this symbol, a program asks the kernel for each random number, where a seed can answer.
    if (name === 'getrandom') image.fill(0, at + SYMBOL.section, at + SYMBOL.bytes);
  }
  image.write(CODE.join('').replaceAll(' ', ''), stubAt + CODE_AT, 'hex');
  return { image, originalAt };
}

/** All 64-bit processes have the same vDSO. */
let patched: Patched | undefined;

/** Tells a process what time it is. */
export function publish(process: TracedProcess, timeline: Timeline): void {
  if (process.vdsoAt === undefined || !patched) return;
  process.write(process.vdsoAt + patched.image.length - STUB_BYTES, timeline.words);
}

/** Call this before the first instruction of a new program. Returns false if it would still read the real clock. */
export function patchVdso(process: TracedProcess, timeline: Timeline): boolean {
  const address = auxiliaryValue(process, AT_SYSINFO_EHDR);
  if (address === undefined) return true;
  const image = patched ? undefined : readImage(process, address);
  patched ??= image && patch(image);
  if (!patched) return false;
  const pointerAt = patched.image.length - STUB_BYTES + ORIGINAL_AT;
  patched.image.writeBigUInt64LE(BigInt(address + patched.originalAt), pointerAt);
  if (!process.write(address, patched.image)) return false;
  process.vdsoAt = address;
  publish(process, timeline);
  return true;
}

/** For programs that ask the kernel for the time. The stub's own question gets the real time. */
export function clockTraps(timeline: Timeline): Trap[] {
  const clockGettime: Trap['handle'] = (call) => {
    const offset = call.instructionAt - (call.process.vdsoAt ?? Infinity);
    const isFromStub = offset >= 0 && offset < (patched?.image.length ?? 0);
    if (isFromStub || !isVirtualClock(call.int(0))) return false;
    if (!call.process.write(call.word(1), encodeTime(timeline.read(call.int(0)), 'timespec'))) return false;
    call.answer(0);
    return true;
  };
  const gettimeofday: Trap['handle'] = (call) => {
    call.process.write(call.word(0), encodeTime(timeline.read(REALTIME), 'timeval'));
    call.process.write(call.word(1), BigInt64Array.of(0n));
    call.answer(0);
    return true;
  };
  const time: Trap['handle'] = (call) => {
    const seconds = timeline.read(REALTIME) / NS_PER_SECOND;
    call.process.write(call.word(0), BigInt64Array.of(seconds));
    call.answer(Number(seconds));
    return true;
  };
  return [
    { number: 228, handle: clockGettime },
    { number: 96, handle: gettimeofday },
    { number: 201, handle: time },
  ];
}
