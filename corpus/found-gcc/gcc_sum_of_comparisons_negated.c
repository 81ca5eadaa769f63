// run: gcc-12 -O3 -march=haswell
// bad: 12
// good: 11 16
// kind: wrong-value
// why: A sum of comparisons is vectorized as a sum of their masks, and counts -1 for each
// passes: gcc-12 -O0
typedef unsigned char u8;

__attribute__((noipa)) u8 f(const u8 *a, const u8 *b) {
  u8 count = 0;
#pragma GCC unroll 16
  for (int i = 0; i < 16; i++) count += (u8)(a[i] == b[i]);
  return count;
}

int main(void) {
  u8 a[16] = {1}, b[16] = {2};
  return f(a, b) != 15;
}
