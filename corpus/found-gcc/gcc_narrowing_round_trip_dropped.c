// run: gcc-12 -O3
// bad: 11 12
// good: 16
// kind: wrong-value
// why: Two `double`s that are narrowed to `float` and widened again are vectorized as a copy
// passes: gcc-12 -O0
__attribute__((noipa)) void f(const double *restrict from, double *restrict to) {
  to[0] = (float)from[0];
  to[1] = (float)from[1];
}

int main(void) {
  double from[2] = {1e-200, 1e-200}, to[2];
  f(from, to);
  return to[0] != 0;
}
