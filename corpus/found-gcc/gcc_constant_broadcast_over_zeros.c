// run: gcc-12 -O3 -march=skylake-avx512
// bad: 12
// good: 11 16
// cpu: avx512f avx512vl avx512bw
// kind: wrong-value
// why: With AVX-512, a constant array whose two first words are equal is made by a broadcast, though the rest is zero
// passes: gcc-12 -O0
typedef unsigned char u8;

__attribute__((noipa)) void f(const u8 *restrict yes, const u8 *restrict no, u8 *restrict to) {
  const u8 is_on[32] = {[7] = 1, [15] = 1};
  u8 chosen[32];
  for (int i = 0; i < 32; i++) chosen[i] = is_on[i] ? yes[i] : no[i];
  for (int i = 0; i < 32; i++) to[i] = chosen[i];
}

int main(void) {
  u8 yes[32] = {[23] = 1}, no[32] = {0}, to[32];
  f(yes, no, to);
  return to[23] != 0;
}
