// run: gcc-11 -O3 -march=haswell
// bad: 11 12
// good: 16
// kind: wrong-value
// why: A loop that sets one value under two conditions is vectorized, and keeps an earlier update in place of the last
// passes: gcc-11 -O2
typedef unsigned short u16;

__attribute__((noipa)) u16 f(u16 sets, u16 value, u16 clears) {
  u16 i = 9, last = 0;
  do {
    last = (u16)(i + 1) == sets ? value : last;
    last = i == clears ? 0 : last;
  } while (++i != 200);
  return last;
}

int main(void) { return f(10, 7, 10) != 0; }
