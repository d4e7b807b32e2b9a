// Runs the steps that ptx.py makes of a kernel, a warp at a time, and checks every access.
//
// A register is 32 lanes of 64 bits, and so is every constant. Bits above a value's width are
// arbitrary: each step narrows what it reads. Nothing recurses, so registers need no stack.
// Of a warp's lanes, those at the lowest step run, and the others wait for them to catch up.
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

typedef uint64_t u64;
typedef int64_t i64;
typedef uint32_t u32;

// ptx.py reads these names from this file.
enum Op {
  MOV, ADD, SUB, MUL_LO, MUL_HI, DIV, REM, ABS, NEG, MIN, MAX, AND, OR, XOR, NOT, SHL, SHR, SHF_L,
  SHF_R, POPC, CLZ, BFIND, BREV, BFE, BFI, PRMT, DOT, SELP, SETP, F_ADD, F_SUB, F_MUL, F_DIV, F_FMA,
  F_SQRT, F_ABS, F_NEG, F_MIN, F_MAX, F_SETP, F_FROM_INT, F_TO_INT, F_RESIZE, LD, ST, ATOM_ADD,
  ATOM_MIN, ATOM_MAX, ATOM_AND, ATOM_OR, ATOM_XOR, ATOM_EXCH, ATOM_CAS, BRA, CALL, RET, BAR, TRAP
};
enum Space { GENERIC, GLOBAL, SHARED, LOCAL };
enum Special { TID, NTID, CTAID, NCTAID, LANEID, DYNAMIC_SMEM_SIZE };
enum Error { NONE, MISALIGNED, OUTSIDE_MEMORY, DIVERGENT_BARRIER, TRAPPED, ENDLESS };

#define MOST_STEPS 2000000000
#define UNSET 0xA5

typedef struct { int32_t op, bits, sign, mode, size, guard, unless, d, a, b, c, e, target, counted; } Step;
typedef struct { u64 start, stop; } Region;
typedef struct {
  Step *steps;
  Region *regions;
  u64 *warp_counts, *lane_counts;  // by step
  i64 registers, region_count, entry, local_bytes, shared_bytes, dynamic_bytes, blocks, threads;
  i64 longest_warp, step, block, thread, address;  // results; the last four locate an error
} Launch;

typedef struct { int at, soonest, places[32]; u32 active, waiting; } Frame;
typedef struct { u64 (*r)[32]; uint8_t *local; Frame frames[64]; int depth, first_thread; i64 count; } Warp;

static inline u64 narrow(u64 x, int bits, int sign) {
  return sign ? (u64)((i64)(x << (64 - bits)) >> (64 - bits)) : x << (64 - bits) >> (64 - bits);
}

static inline double real(u64 x, int bits) {
  union { u64 bits; double wide; float single; } value = {x};
  return bits == 64 ? value.wide : value.single;
}

static inline u64 rounded(long double x, int bits) {
  union { u64 bits; double wide; float single; } value = {0};
  if (bits == 64) value.wide = x; else value.single = x;
  return value.bits;
}

// A comparison's mode has a bit for each outcome: less, equal, greater, unordered.
#define OUTCOME(x, y) ((x) < (y) ? 0 : (x) == (y) ? 1 : (x) > (y) ? 2 : 3)

static u64 field(u64 x, int from, int length, int bits, int sign) {
  if (!length) return 0;
  if (from >= bits) return sign ? -(x >> (bits - 1) & 1) : 0;
  return narrow(x >> from, length < bits - from ? length : bits - from, sign);
}

static u64 inserted(u64 x, u64 into, int from, int length) {
  u64 mask = from > 63 ? 0 : (length > 63 ? ~0ull : (1ull << length) - 1) << from;
  return (into & ~mask) | (x << (from & 63) & mask);
}

static u64 permuted(u64 bytes, u32 choices) {
  u64 result = 0;
  for (int i = 0; i < 4; i++, choices >>= 4) {
    int8_t byte = bytes >> 8 * (choices & 7);
    result |= (u64)(uint8_t)(choices & 8 ? byte >> 7 : byte) << 8 * i;
  }
  return result;
}

static u64 reversed(u64 x, int bits) {
  u64 result = 0;
  for (int i = 0; i < bits; i++) result = result << 1 | (x >> i & 1);
  return result;
}

// dp4a and dp2a: items of `bits` from a, times bytes of b from byte `size` on.
static u64 dot(const Step *s, u64 a, u64 b) {
  u64 sum = 0;
  for (int i = 0; i < 32 / s->bits; i++)
    sum += narrow(a >> i * s->bits, s->bits, s->sign) * narrow(b >> 8 * (s->size + i), 8, s->mode);
  return sum;
}

static u64 to_int(double x, const Step *s) {
  double whole = s->mode == 0 ? trunc(x) : s->mode == 1 ? rint(x) : s->mode == 2 ? floor(x) : ceil(x);
  long double top = ldexpl(1, s->size - s->sign) - 1, held = fminl(fmaxl(whole, s->sign ? -top - 1 : 0), top);
  return isnan(x) ? 0 : s->sign ? (u64)(i64)held : (u64)held;
}

static u64 combined(const Step *s, u64 old, u64 b, u64 c) {
  int less = s->sign ? (i64)old < (i64)b : old < b;
  switch (s->op) {
    case ATOM_ADD: return old + b;
    case ATOM_MIN: return less ? old : b;
    case ATOM_MAX: return less ? b : old;
    case ATOM_AND: return old & b;
    case ATOM_OR: return old | b;
    case ATOM_XOR: return old ^ b;
    case ATOM_CAS: return old == b ? c : old;
    default: return b;
  }
}

static inline uint8_t *located(Launch *k, Warp *w, uint8_t *shared, const Step *s, int lane, u64 at) {
  static i64 recent;
  u64 size = s->size;
  int space = s->mode;
  // A generic address has 1 in its top four bits for shared memory, and 2 for local memory.
  if (space == GENERIC) space = at >> 60 == 1 ? SHARED : at >> 60 == 2 ? LOCAL : GLOBAL;
  if (space == SHARED) return (u32)at + size <= k->shared_bytes ? shared + (u32)at : 0;
  if (space == LOCAL) return (u32)at + size <= k->local_bytes ? w->local + lane * k->local_bytes + (u32)at : 0;
  for (i64 tried = 0; tried < k->region_count; tried++, recent++) {
    if (recent >= k->region_count) recent = 0;
    Region *region = k->regions + recent;
    if (at >= region->start && at < region->stop) return at + size <= region->stop ? (uint8_t *)at : 0;
  }
  return 0;
}

static inline u64 loaded(const uint8_t *p, int bits) {
  return bits == 8 ? *p : bits == 16 ? *(uint16_t *)p : bits == 32 ? *(u32 *)p : *(u64 *)p;
}

static inline void store(uint8_t *p, int bits, u64 x) {
  if (bits == 8) *p = x; else if (bits == 16) *(uint16_t *)p = x;
  else if (bits == 32) *(u32 *)p = x; else *(u64 *)p = x;
}

#define EACH(lanes) for (u32 rest = lanes, l; rest && (l = __builtin_ctz(rest), 1); rest &= rest - 1)
#define SET(value) EACH(on) r[s->d][l] = (value); break
#define RAW(x) r[s->x][l]
#define INT(x) narrow(RAW(x), bits, sign)
#define REAL(x) real(RAW(x), bits)
#define LESS (sign ? (i64)INT(a) < (i64)INT(b) : INT(a) < INT(b))
#define PAIR (RAW(b) << 32 | (u32)RAW(a))
#define FUNNEL (s->mode ? ((u32)RAW(c) > 32 ? 32 : (u32)RAW(c)) : RAW(c) & 31)
#define FAIL(error, lane) return k->step = s - k->steps, k->thread = w->first_thread + (lane), error

static void park(Frame *f, u32 lanes, int place) {
  EACH(lanes) f->places[l] = place;
  f->waiting |= lanes;
  f->active &= ~lanes;
  if (lanes && place < f->soonest) f->soonest = place;
}

static void run_soonest(Frame *f) {
  park(f, f->active, f->at);
  f->at = f->soonest;
  f->soonest = INT32_MAX;
  EACH(f->waiting) {
    if (f->places[l] == f->at) f->active |= 1u << l;
    else if (f->places[l] < f->soonest) f->soonest = f->places[l];
  }
  f->waiting &= ~f->active;
}

// Runs a warp to its next barrier, or to its end, where its depth is -1.
static enum Error run_warp(Launch *k, Warp *w, uint8_t *shared) {
  u64 (*r)[32] = w->r;
  for (Frame *f = w->frames + w->depth;;) {
    if (f->at >= f->soonest || !f->active) run_soonest(f);
    const Step *s = k->steps + f->at;
    const int bits = s->bits, sign = s->sign;
    u32 on = f->active;
    if (s->guard) EACH(f->active) on ^= ((RAW(guard) & 1) == s->unless) << l;
    if (s->counted) {
      k->warp_counts[f->at]++;
      k->lane_counts[f->at] += __builtin_popcount(f->active);
      if (++w->count > MOST_STEPS) FAIL(ENDLESS, __builtin_ctz(f->active));
    }
    f->at++;
    if (on) switch (s->op) {
      case MOV: SET(INT(a));
      case ADD: SET(RAW(a) + RAW(b));
      case SUB: SET(RAW(a) - RAW(b));
      case MUL_LO: SET(INT(a) * INT(b) + RAW(c));
      case MUL_HI: SET((sign ? (__int128)(i64)INT(a) * (i64)INT(b) >> bits : (unsigned __int128)INT(a) * INT(b) >> bits) + RAW(c));
      case DIV: SET(!INT(b) ? ~0ull : sign ? (u64)((__int128)(i64)INT(a) / (i64)INT(b)) : INT(a) / INT(b));
      case REM: SET(!INT(b) ? ~0ull : sign ? (u64)((__int128)(i64)INT(a) % (i64)INT(b)) : INT(a) % INT(b));
      case ABS: SET((i64)INT(a) < 0 ? -RAW(a) : RAW(a));
      case NEG: SET(-RAW(a));
      case MIN: SET(LESS ? RAW(a) : RAW(b));
      case MAX: SET(LESS ? RAW(b) : RAW(a));
      case AND: SET(RAW(a) & RAW(b));
      case OR: SET(RAW(a) | RAW(b));
      case XOR: SET(RAW(a) ^ RAW(b));
      case NOT: SET(~RAW(a));
      case SHL: SET((u32)RAW(b) > 63 ? 0 : RAW(a) << (u32)RAW(b));
      case SHR: SET(sign ? (u64)((i64)INT(a) >> ((u32)RAW(b) > 63 ? 63 : (u32)RAW(b))) : (u32)RAW(b) > 63 ? 0 : INT(a) >> (u32)RAW(b));
      case SHF_L: SET(PAIR << FUNNEL >> 32);
      case SHF_R: SET(PAIR >> FUNNEL);
      case POPC: SET(__builtin_popcountll(INT(a)));
      case CLZ: SET(INT(a) ? __builtin_clzll(INT(a)) - 64 + bits : bits);
      case BFIND: SET(!INT(a) ? ~0ull : s->mode ? __builtin_clzll(INT(a)) - 64 + bits : 63 - __builtin_clzll(INT(a)));
      case BREV: SET(reversed(RAW(a), bits));
      case BFE: SET(field(RAW(a), RAW(b) & 255, RAW(c) & 255, bits, sign));
      case BFI: SET(inserted(RAW(a), RAW(b), RAW(c) & 255, RAW(e) & 255));
      case PRMT: SET(permuted(PAIR, RAW(c)));
      case DOT: SET(dot(s, RAW(a), RAW(b)) + RAW(c));
      case SELP: SET(RAW(c) & 1 ? RAW(a) : RAW(b));
      case SETP: SET(s->mode >> (INT(a) == INT(b) ? 1 : LESS ? 0 : 2));
      case F_ADD: SET(rounded(REAL(a) + REAL(b), bits));
      case F_SUB: SET(rounded(REAL(a) - REAL(b), bits));
      case F_MUL: SET(rounded(REAL(a) * REAL(b), bits));
      case F_DIV: SET(rounded(REAL(a) / REAL(b), bits));
      case F_FMA: SET(rounded(bits == 64 ? fma(REAL(a), REAL(b), REAL(c)) : fmaf(REAL(a), REAL(b), REAL(c)), bits));
      case F_SQRT: SET(rounded(sqrt(REAL(a)), bits));
      case F_ABS: SET(rounded(fabs(REAL(a)), bits));
      case F_NEG: SET(rounded(-REAL(a), bits));
      case F_MIN: SET(rounded(fmin(REAL(a), REAL(b)), bits));
      case F_MAX: SET(rounded(fmax(REAL(a), REAL(b)), bits));
      case F_SETP: SET(s->mode >> OUTCOME(REAL(a), REAL(b)));
      case F_FROM_INT: SET(rounded(sign ? (long double)(i64)INT(a) : (long double)INT(a), s->size));
      case F_TO_INT: SET(to_int(REAL(a), s));
      case F_RESIZE: SET(rounded(REAL(a), s->size));
      case LD ... ATOM_CAS:
        EACH(on) {
          u64 at = RAW(a) + s->target;
          uint8_t *p = located(k, w, shared, s, l, at);
          if (at & (s->size - 1)) { k->address = at; FAIL(MISALIGNED, l); }
          if (!p) { k->address = at; FAIL(OUTSIDE_MEMORY, l); }
          if (s->op == ST) { store(p, bits, RAW(b)); continue; }
          u64 old = narrow(loaded(p, bits), bits, sign);
          if (s->op != LD) store(p, bits, combined(s, old, INT(b), RAW(c)));
          RAW(d) = old;
        }
        break;
      case BRA:
        if (on == f->active) f->at = s->target; else park(f, on, s->target);
        break;
      case CALL:
        f++, w->depth++;
        f->at = s->target, f->soonest = INT32_MAX, f->active = on, f->waiting = 0;
        break;
      case RET:
        if (f--, --w->depth < 0) return NONE;
        break;
      case BAR:  // lanes that have left the kernel need not arrive
        EACH(w->frames[0].waiting)
          if (k->steps[w->frames[0].places[l]].op != RET) FAIL(DIVERGENT_BARRIER, l);
        if (w->depth && f->waiting) FAIL(DIVERGENT_BARRIER, __builtin_ctz(f->waiting));
        return NONE;
      case TRAP: FAIL(TRAPPED, __builtin_ctz(on));
    }
  }
}

// `files` holds the registers of each warp of a block. Constants are in it already.
// Blocks and warps run last first, so that code which counts on the usual order goes wrong.
enum Error launch(Launch *k, u64 (*files)[32]) {
  const int warp_count = (k->threads + 31) / 32;
  Warp *warps = malloc(warp_count * sizeof(Warp));
  uint8_t *shared = malloc(k->shared_bytes + 1), *local = malloc(32 * warp_count * k->local_bytes + 1);
  enum Error error = NONE;
  for (i64 block = k->blocks - 1; block >= 0 && !error; block--) {
    k->block = block;
    memset(shared, UNSET, k->shared_bytes);
    memset(local, UNSET, k->threads * k->local_bytes);
    for (int i = 0; i < warp_count; i++) {
      Warp *w = warps + i;
      int lanes = k->threads - 32 * i < 32 ? k->threads - 32 * i : 32;
      w->r = files + i * k->registers, w->local = local + 32 * i * k->local_bytes;
      w->depth = w->count = 0, w->first_thread = 32 * i;
      w->frames[0] = (Frame){.at = k->entry, .soonest = INT32_MAX, .active = ~0u >> (32 - lanes)};
      for (int l = 0; l < lanes; l++) {
        w->r[TID][l] = 32 * i + l, w->r[NTID][l] = k->threads, w->r[LANEID][l] = l;
        w->r[CTAID][l] = block, w->r[NCTAID][l] = k->blocks;
        w->r[DYNAMIC_SMEM_SIZE][l] = k->dynamic_bytes;
      }
    }
    for (int running = 1; running && !error;) {
      running = 0;
      for (Warp *w = warps + warp_count; w-- > warps && !error;) {
        if (w->depth >= 0) error = run_warp(k, w, shared);
        if (w->count > k->longest_warp) k->longest_warp = w->count;
        running |= w->depth >= 0;
      }
    }
  }
  free(warps), free(shared), free(local);
  return error;
}
