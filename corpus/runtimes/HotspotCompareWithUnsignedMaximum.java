// run: java-25 -Xbatch
// bad: OpenJDK 25.0.2
// kind: wrong-value
// why: C2 takes `y > (compareUnsigned(x, y) < 0 ? y : x)` on longs for false, in a loop where it was seldom true
// expect: 1 1
// passes: java-25 -Xint

public class HotspotCompareWithUnsignedMaximum {
    static void f(long[] a, long[] b, int[] o) {
        for (int i = 0; i < o.length; i++) {
            long y = b[i], x = a[i];
            o[i] = y > (Long.compareUnsigned(x, y) < 0 ? y : x) ? 1 : 0;
        }
    }

    public static void main(String[] args) {
        long[] a = new long[128], b = new long[128];
        int[] o = new int[128];
        for (int i = 0; i < 128; i++) {
            a[i] = i < 2 ? -1 : i < 64 ? 1 : 9;
            b[i] = 5;
        }
        f(a, b, o);
        int first = o[0];
        for (int i = 0; i < 20000; i++) f(a, b, o);
        System.out.println(first + " " + o[0]);
    }
}
