// The stub's system on Linux, natively or under an emulator. PORT is the target's file of ports/.

#include PORT

#ifndef ENTRY_ATTRIBUTES
#define ENTRY_ATTRIBUTES
#endif
// The bytes above the stack pointer that belong to the callee.
#ifndef HOME_BYTES
#define HOME_BYTES 0
#endif
#ifndef DIRECTION_FLAG
#define DIRECTION_FLAG 0
#endif
#ifndef MAP_NORESERVE
#define MAP_NORESERVE 0x4000
#endif

// The top of x87's stack and its fault bit, in the second word of `control`.
#define X87_STACK_BITS 0x38400000
#define SYSTEM(number, ...) system(number, (word[6]){__VA_ARGS__})
#define CANARY 0x5ca1ab1e0ddba115

// In the place of a signal.
#define HAS_LEFT 256

enum { NONE = 0, READABLE = 1, READ_WRITE = 3, EXECUTABLE = 5 };

// The offsets are those of ports/common.h.
struct registers {
  _Alignas(16) word stack;
  _Alignas(8) word link;
  _Alignas(8) word spare;
  _Alignas(8) u32 control[2];
  // The callee-saved registers: those for integers, and then the others.
  u64 kept[KEPT_BYTES / 8];
};

// The stub's own registers, and a job's on both sides of its call.
struct registers own, before, after;

word system(word number, word arguments[6]);
void call_job(void *frame, word argument, word entry);
// Makes `call_job` return, from a signal handler.
_Noreturn void abandon_job(void);
// A job that leaves the bytes of a vector register in its frame, if they can vary.
void measure_vectors(u32 *frame);
// Sets the modes and status flags of floats, and gives the earlier ones.
u32 exchange_floats(u32 floats);

#ifdef KEPT_VECTOR_BYTES
// A compiled caller saves the vector registers that only its callee must keep, and so would hide a
// breach. It calls `guard` instead, which calls `guarded.callee` with known values in them.
void guard(void);
struct {
  _Alignas(16) word callee;
  _Alignas(8) word link;
  _Alignas(8) word kind;
} guarded;
_Alignas(16) u64 vectors_before[1 << 14], vectors_after[1 << 14], callers_vectors[1 << 14];
#endif
static u32 vector_bytes;

static volatile u32 is_calling, ticks, caught;

static _Noreturn void quit(void) {
  for (;;) SYSTEM(SYS_EXIT_GROUP, 1);
}

static word checked(word result) {
  if (result > (word)-4096) quit();
  return result;
}

void transfer(u32 direction, void *start, u32 bytes) {
  for (word done = 0, step; done < bytes; done += step) {
    word number = direction == READ ? SYS_READ : SYS_WRITE;
    step = checked(SYSTEM(number, direction, (word)start + done, bytes - done));
    if (!step) quit();
  }
}

static void map_zeros(word start, word bytes, word access) {
  // MAP_PRIVATE, MAP_FIXED and MAP_ANONYMOUS
  checked(SYSTEM(SYS_MMAP, start, bytes, access, 0x32, -1));
}

static void map_memory(void) {
  map_zeros(HELPER_POINTER, MEMORY_END - HELPER_POINTER, NONE);
  map_zeros(HELPER_POINTER, sizeof(word), READ_WRITE);
  *(word *)HELPER_POINTER = (word)help;
  map_zeros(DATA, DATA_END - DATA, READ_WRITE);
  map_zeros(STACK, STACK_END - STACK, READ_WRITE);
  map_zeros(FRAME, FRAME_END - FRAME, READ_WRITE);
  word file = checked(SYSTEM(SYS_MEMFD_CREATE, (word) "arena"));
  checked(SYSTEM(SYS_FTRUNCATE, file, SLOTS * SLOT_STRIDE));
  // MAP_SHARED and MAP_FIXED
  checked(SYSTEM(SYS_MMAP, MIRROR, SLOTS * SLOT_STRIDE, READ_WRITE, 0x11, file));
  checked(SYSTEM(SYS_MMAP, READ_ONLY, SLOTS * SLOT_STRIDE, NONE, 0x11, file));
  for (word at = 0; at < SLOTS * SLOT_STRIDE; at += SLOT_STRIDE) {
    map_zeros(ARENA + at, SLOT_BYTES, READ_WRITE);
    checked(SYSTEM(SYS_MPROTECT, READ_ONLY + at, SLOT_BYTES, READABLE));
  }
}

// Read-only slots are filled through a second mapping, so that a call needs no system call.
static word writable(struct window *window) {
  if (window->high_address) return (u64)window->high_address << 32 | window->address;
  return window->address >= READ_ONLY ? window->address - READ_ONLY + MIRROR : window->address;
}

// Maps the far slots anew, so that no page outlives its job, and says whether that worked.
static u32 map_far_slots(void) {
  static u32 is_mapped;
  // MAP_PRIVATE, MAP_ANONYMOUS, MAP_STACK against huge pages, and MAP_FIXED or MAP_FIXED_NOREPLACE
  word flags = 0x20022 | MAP_NORESERVE | (is_mapped ? 0x10 : 0x100000);
  return is_mapped = SYSTEM(SYS_MMAP, (word)FAR, (word)(FAR_END - FAR), READ_WRITE, flags, -1) == (word)FAR;
}

// Maps them if one of these windows lies there.
static u32 make_room(struct window *window, void *end) {
  while ((void *)window < end && !window->high_address)
    window = (struct window *)((u8 *)(window + 1) + window->bytes);
  return (void *)window >= end || map_far_slots() ? 0 : NO_ROOM;
}

// The conditions of the call under way, and a bit for each of their blocks that is inaccessible.
static struct conditions *volatile watched;
static volatile u32 hidden;

// Makes these of the watched blocks inaccessible, and no others.
static void hide(u32 blocks) {
  for (u32 at = 0; at < MOST_BLOCKS; at++) {
    if (!((hidden ^ blocks) >> at & 1)) continue;
    word start = watched->block[at], usual = start >= READ_ONLY ? READABLE : READ_WRITE;
    checked(SYSTEM(SYS_MPROTECT, start, SLOT_BYTES, blocks >> at & 1 ? NONE : usual));
  }
  hidden = blocks;
}

// Notes an access to a hidden block and lets it go ahead, or else says that the signal is a fault.
// Where the CPU can trap after one instruction, the block is then hidden again.
static int is_watchful(int signal, word address, u8 *context) {
  if (!watched) return 0;
#ifdef CONTEXT_FLAGS
  word *flags = (word *)(context + CONTEXT_FLAGS);
  if (signal == SIGTRAP && *flags & TRAP_FLAG) {
    *flags &= ~TRAP_FLAG;
    hide(watched->accesses > MOST_ACCESSES ? 0 : (1 << watched->blocks) - 1);
    return 1;
  }
#endif
  for (u32 at = 0; signal == SIGSEGV && at < watched->blocks; at++) {
    if (!(hidden >> at & 1) || address - watched->block[at] >= SLOT_BYTES) continue;
    u32 next = watched->accesses++;
    if (next < MOST_ACCESSES) {
      watched->access[next].pc = *(word *)(context + CONTEXT_PC);
      watched->access[next].address = address;
    }
    hide(hidden & ~(1 << at));
#ifdef CONTEXT_FLAGS
    *flags |= TRAP_FLAG;
#endif
    return 1;
  }
  return 0;
}

static u32 saturated(word address) { return address == (u32)address ? address : -1; }

// The second tick within one call is a hang.
static void on_signal(int signal, u8 *about, u8 *context) {
  if (signal == SIGPROF && (!is_calling || !ticks++)) return;
  if (!is_calling) quit();
  // si_addr follows three integers. For SIGILL it is the instruction, which on z the counter is not.
  word address = *(word *)(about + (sizeof(word) == 8 ? 16 : 12));
  if (is_watchful(signal, address, context)) return;
  is_calling = 0;
  caught = signal;
  current->address = saturated(address);
  current->pc = signal == SIGILL ? current->address : saturated(*(word *)(context + CONTEXT_PC));
  abandon_job();
}

void leave(void) {
  caught = HAS_LEFT;
  abandon_job();
}

static void catch_signals(void) {
  static _Alignas(16) u8 stack[1 << 19];
  checked(SYSTEM(SYS_SIGALTSTACK, (word)(word[]){(word)stack, 0, sizeof stack}));
  // SA_NODEFER, SA_RESTART, SA_ONSTACK and SA_SIGINFO
  word action[5] = {(word)on_signal, 0x58000004};
#ifdef HAS_RESTORER
  void restorer(void);
  action[1] |= 0x04000000, action[2] = (word)restorer;
#endif
  // SIGTRAP, SIGBUS, SIGFPE, SIGSEGV and SIGSYS
  static const u8 signals[] = {SIGILL, SIGPROF, 5, 7, 8, 11, 31};
  for (u32 at = 0; at < sizeof signals; at++)
    checked(SYSTEM(SYS_RT_SIGACTION, signals[at], (word)action, 0, 8));
  // SIG_SETMASK
  checked(SYSTEM(SYS_RT_SIGPROCMASK, 2, (word)(u64[]){0}, 0, 8));
}

u32 call(u32 entry, void *frame, u32 argument) {
  volatile u64 *callers_stack = (u64 *)(before.stack + HOME_BYTES);
  *callers_stack = CANARY;
#ifdef KEPT_VECTOR_BYTES
  guarded.callee = argument, guarded.kind = current->kept_vectors;
  if (guarded.kind) argument = (word)guard;
#endif
  caught = ticks = 0;
  is_calling = 1;
  call_job(frame, argument, entry);
  is_calling = 0;
  if (caught) return caught % HAS_LEFT;

  u64 integers = (before.stack ^ after.stack) | (*callers_stack ^ CANARY), floats = 0;
#pragma unroll
  for (u32 at = 0; at < KEPT_BYTES / 8; at++)
    *(at < INTEGER_BYTES / 8 ? &integers : &floats) |= before.kept[at] ^ after.kept[at];
  if (integers || (floats && current->keeps_floats)) return CLOBBERED;
#ifdef KEPT_VECTOR_BYTES
  for (u32 at = 0; guarded.kind && at < KEPT_VECTOR_BYTES(guarded.kind, vector_bytes) / 8; at++)
    if (vectors_before[at] != vectors_after[at]) return CLOBBERED;
#endif
  if (after.spare & DIRECTION_FLAG) return DIRECTION;
  u32 x87 = own.control[1] ^ after.control[1];
  if (x87 & X87_STACK_BITS) return X87_STACK;
  u32 changed = (own.control[0] ^ after.control[0]) & CONTROL_BITS;
  return changed || x87 & 0xffff ? FLOAT_CONTROL : 0;
}

static u32 call_under(struct conditions *conditions, void *frame) {
  if (!conditions) return call(current->entry, frame, current->argument);
  watched = conditions;
  hide((1 << conditions->blocks) - 1);
  u32 usual = exchange_floats(conditions->floats);
  u32 status = call(current->entry, frame, current->argument);
  conditions->floats = exchange_floats(usual);
  hide(0);
  watched = 0;
  return status;
}

static void do_nothing(void) {}

u32 prepare(u32 seconds, u32 microseconds, u32 vector_bits) {
  static struct record first;
  current = &first;
  map_memory();
  catch_signals();
  before.stack = STACK_END - (1 << 16);
  for (u32 at = 0; at < KEPT_BYTES / 8; at++) before.kept[at] = CANARY * (2 * at + 1);
  // A register may hold fewer bits than its place in the table.
  call((word)do_nothing, 0, 0);
  for (u32 at = 0; at < KEPT_BYTES / 8; at++) before.kept[at] = after.kept[at];

#ifdef SET_VECTOR_BYTES
  if (vector_bits) SET_VECTOR_BYTES(vector_bits / 8);
#endif
#ifdef HAS_SCALABLE_VECTORS
  call((word)measure_vectors, &vector_bytes, 0);
#endif
#ifdef KEPT_VECTOR_BYTES
  // No kind of call keeps more than 32 registers.
  for (u32 at = 0; at < 32 * (vector_bytes | 16) / 8 && at < sizeof vectors_before / 8; at++)
    vectors_before[at] = CANARY * (2 * at + 1);
#endif
  // ITIMER_PROF
  checked(SYSTEM(SYS_SETITIMER, 2, (word)(word[]){seconds, microseconds, seconds, microseconds}));
  return vector_bytes * 8;
}

// Linux makes the instruction cache agree with a new page when that first becomes executable.
void load(u32 code_bytes, u32 global_bytes) {
  map_zeros(CODE, code_bytes, READ_WRITE);
  transfer(READ, (void *)CODE, code_bytes);
  checked(SYSTEM(SYS_MPROTECT, CODE, code_bytes, EXECUTABLE));
  if (!global_bytes) return;
  map_zeros(GLOBALS, GLOBALS_END - GLOBALS, READ_WRITE);
  transfer(READ, (void *)GLOBALS, global_bytes);
}
