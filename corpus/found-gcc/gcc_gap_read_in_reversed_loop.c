// run: gcc-16 -O3 -march=haswell
// bad: 12 16
// good: 11
// kind: new-ub
// why: A loop that goes down through groups with a gap reads the gap after the top group, which is past the array
// passes: gcc-16 -O0
#include <sys/mman.h>

__attribute__((noipa)) void f(const unsigned char *from, long stride, unsigned char *to) {
  for (long i = 4; i >= 0; i--) {
    unsigned char second = from[4 * i + 1], first = from[4 * i];
    to[i * stride] = second;
    to[i * stride + 1] = first;
  }
}

int main(void) {
  unsigned char *page = mmap(0, 8192, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mprotect(page + 4096, 4096, PROT_NONE);
  f(page + 4096 - 18, 4, page);
}
