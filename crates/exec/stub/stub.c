// The child that runs machine code, on every target. src/protocol.rs describes its messages.
//
// It needs no C library. A system provides the functions that are only declared here: linux.h with
// a file of ports/, or host.js for WebAssembly.

#include "stub.h"

enum { READ, WRITE };

struct record {
  u32 entry, argument, stride, count, bytes, keeps_floats;
  u32 done, status, pc, address, kept_vectors, has_conditions;
};

// What one call runs under, and what was seen of it.
struct conditions {
  // The float register before the call and then after it, and the same mode for the helpers.
  u32 floats, rounding;
  // How many blocks of memory are watched, and how many accesses to them there were.
  u32 blocks, accesses;
  u32 block[MOST_BLOCKS];
  struct {
    u32 pc, address;
  } access[MOST_ACCESSES];
};

struct window {
  u32 call, address, bytes, high_address;
};

// The record whose call is under way.
static struct record *volatile current;
static u32 data_bytes;

// Ends the process unless all the bytes are read or written.
void transfer(u32 direction, void *start, u32 bytes);
// Starts the timer, asks for a vector length, and gives the one that there is.
u32 prepare(u32 seconds, u32 microseconds, u32 vector_bits);
// Reads the code, and the first values of its globals.
void load(u32 code_bytes, u32 global_bytes);
// Makes one call, and gives zero or a status.
u32 call(u32 entry, void *frame, u32 argument);

#ifdef __wasm__
static word writable(struct window *window) { return window->address; }
static u32 map_far_slots(void) { return 0; }
static u32 make_room(struct window *window, void *end) { return 0; }
static u32 call_under(struct conditions *conditions, void *frame) {
  return call(current->entry, frame, current->argument);
}
// host.js drives these, since only it can catch a trap or end a loop.
#define STEP __attribute__((visibility("default")))
STEP word place(void) { return (word)current + current->done; }
STEP void stop(u32 status, u32 address) { current->status = status, current->address = address; }
#else
#define STEP static
#include "linux.h"
#endif

STEP void greet(void) {
  u32 words[5];
  transfer(READ, words, sizeof words);
  words[2] = prepare(words[0], words[1], words[2]);
  words[3] = ~words[3];
  words[4] = words[4] && map_far_slots();
  transfer(WRITE, words, sizeof words);
}

STEP u32 receive(void) {
  u32 lengths[4];
  transfer(READ, lengths, sizeof lengths);
  if (lengths[0]) load(lengths[0], lengths[1]);
  data_bytes = lengths[2];
  transfer(READ, (void *)DATA, data_bytes);
  return data_bytes;
}

STEP void reply(void) { transfer(WRITE, (void *)DATA, data_bytes); }

static void copy(wide *to, const wide *from, u32 bytes) {
  for (u32 at = 0; at < bytes / sizeof *to; at++) to[at] = from[at];
}

// Exchanges the windows of the current call with memory, and gives the next call's first. Doing it
// again after the call takes the results and leaves memory as it was.
static struct window *exchange(struct window *window, struct record *record) {
  while ((u8 *)window < (u8 *)record + record->bytes && window->call == record->done) {
    u64 *ours = (u64 *)(window + 1), *theirs = (u64 *)writable(window);
    for (u32 at = 0; at < window->bytes / sizeof *ours; at++) {
      u64 held = theirs[at];
      theirs[at] = ours[at];
      ours[at] = held;
    }
    window = (struct window *)((u8 *)ours + window->bytes);
  }
  return window;
}

static void run_record(struct record *record) {
  u8 *frames = (u8 *)(record + 1);
  wide *frame = (wide *)(word)(FRAME_END - record->stride);
  struct conditions *all = (struct conditions *)(frames + record->stride * record->count);
  struct window *windows = (struct window *)(all + record->has_conditions * record->count);
  current = record;
  if ((record->status = make_room(windows, (u8 *)record + record->bytes))) return;
  for (; record->done < record->count; record->done++, frames += record->stride) {
    copy(frame, (wide *)frames, record->stride);
    exchange(windows, record);
    struct conditions *conditions = record->has_conditions ? all + record->done : 0;
    rounding = conditions ? conditions->rounding : ROUND_EVEN;
    record->status = call_under(conditions, frame);
    windows = exchange(windows, record);
    if (record->status) return;
    copy((wide *)frames, frame, record->stride);
  }
}

// After a fault, memory may be in any state. But on a lesser CPU every job may be illegal.
STEP void run(void) {
  for (u32 at = 0; at < data_bytes; at += current->bytes) {
    run_record((struct record *)(word)(DATA + at));
    if (current->status && current->status != SIGILL) return;
  }
}

#ifndef __wasm__
ENTRY_ATTRIBUTES void _start(void) {
  for (greet();; reply()) receive(), run();
}
#endif
