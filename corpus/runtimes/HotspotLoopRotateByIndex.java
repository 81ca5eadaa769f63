// run: java-25 -Xbatch
// bad: OpenJDK 25.0.2
// kind: wrong-value
// why: A loop that rotates longs by its index is vectorized with the wrong amounts
// expect: 8 8
// passes: java-25 -Xbatch -XX:-UseSuperWord

public class HotspotLoopRotateByIndex {
    static void f(long[] a, long[] o) { for (int i = 0; i < o.length; i++) o[i] = Long.rotateLeft(a[i], i); }
    public static void main(String[] args) {
        long[] a = new long[256], o = new long[256];
        java.util.Arrays.fill(a, 1);
        f(a, o); long first = o[131];
        for (int i = 0; i < 20000; i++) f(a, o);
        System.out.println(first + " " + o[131]);
    }
}
