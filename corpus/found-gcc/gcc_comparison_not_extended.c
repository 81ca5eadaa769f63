// run: gcc-16 -O3 -march=haswell
// bad: 16
// good: 11 12
// kind: wrong-value
// why: Two comparisons that are spread over their lanes by a pair of shifts are vectorized without the shifts, and give 1 for -1
// passes: gcc-16 -O0
__attribute__((noipa)) void f(const unsigned char *restrict from, unsigned short *restrict to) {
  unsigned char first = from[0] >= 255, second = from[1] >= 1;
  to[0] = (signed char)(unsigned char)(first << 7) >> 7;
  to[1] = (signed char)(unsigned char)(second << 7) >> 7;
}

int main(void) {
  unsigned char from[2] = {1, 2};
  unsigned short to[2];
  f(from, to);
  return to[1] != 0xffff;
}
