// run: gcc-12 -O3 -march=skylake-avx512
// bad: 11 12
// good: 16
// cpu: avx512f avx512vl avx512bw
// kind: wrong-value
// why: With AVX-512, a part of `_mm256_packs_epi16` is simplified as if the pack did not interleave the halves of its operands
// passes: gcc-12 -O0 -march=skylake-avx512
#include <immintrin.h>

__attribute__((noipa)) void f(const __m256i *a, const __m256i *b, char *restrict to) {
  __v32qi bytes = (__v32qi)_mm256_packs_epi16(*a, *b);
  to[0] = bytes[8];
}

int main(void) {
  __m256i a = _mm256_set1_epi16(0), b = _mm256_set1_epi16(1);
  char to[1];
  f(&a, &b, to);
  return to[0] != 1;
}
