// run: gcc-16 -O3 -march=haswell
// bad: 11 12 16
// good:
// kind: wrong-value
// why: The outer loop of a nest is vectorized, though its iterations store to the same bytes
// passes: gcc-16 -O0
__attribute__((noipa)) void f(const unsigned char *from, unsigned char *restrict to) {
  for (unsigned long row = 0; row != 32; row++) {
    const unsigned char *next = from;
    for (unsigned long column = 0; column != 23; column++) {
      to[row + column] = *next;
      next = (const unsigned char *)((unsigned long)next + 1);
    }
  }
}

int main(void) {
  unsigned char from[23] = {1, 2}, to[54];
  f(from, to);
  return to[1] != 1;
}
