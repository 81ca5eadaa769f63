// run: gcc-12 -O3 -march=haswell
// bad: 12
// good: 11 16
// kind: wrong-value
// why: The high half of a product of an unsigned value, which is cast from a signed one, is vectorized as a signed product
// passes: gcc-12 -O0
typedef unsigned short u16;

__attribute__((noipa)) void f(const short *restrict from, u16 *restrict to) {
  for (int i = 0; i < 8; i++) to[i] = (unsigned long long)(u16)(from[i] >> 1) * 2 >> 16;
}

int main(void) {
  short from[8] = {-2};
  u16 to[8];
  f(from, to);
  return to[0] != 1;
}
