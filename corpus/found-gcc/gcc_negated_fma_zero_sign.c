// run: gcc-16 -O3 -march=haswell
// bad: 11 12 16
// good:
// kind: wrong-value
// why: `-fmaf(a, b, c)` becomes `vfnmsub`, which negates the terms and so gives the other zero
// passes: gcc-16 -O0
__attribute__((noipa)) float f(float a, float b, float c) { return -__builtin_fmaf(a, b, c); }

int main(void) { return !__builtin_signbit(f(0.0f, -0.0f, 0.0f)); }
