// run: gcc-16 -O3 -march=haswell
// bad: 11 12 16
// good:
// kind: new-ub
// why: A loop that is split at a comparison of its counter of eight bits never ends
// passes: gcc-16 -O2
#include <unistd.h>

__attribute__((noipa)) unsigned char f(unsigned char edge, unsigned char above, unsigned char below, unsigned char count) {
  unsigned char i = 0, last;
  do last = i > edge ? above : below;
  while (++i < count);
  return last;
}

int main(void) {
  alarm(1);
  return f(255, 1, 0, 0);
}
