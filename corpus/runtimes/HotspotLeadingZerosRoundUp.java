// run: java-23 -Xbatch -XX:UseAVX=2
// bad: OpenJDK 23.0.2
// kind: wrong-value
// why: With AVX2, leading zeros are counted by way of a `float`, which rounds a long run of ones up
// expect: 7 7
// passes: java-25 -Xbatch -XX:UseAVX=2

public class HotspotLeadingZerosRoundUp {
    static void f(int[] a, int[] o) { for (int i = 0; i < o.length; i++) o[i] = Integer.numberOfLeadingZeros(a[i]); }
    public static void main(String[] args) {
        int[] a = new int[256], o = new int[256];
        java.util.Arrays.fill(a, 0x1ffffff);
        f(a, o); int first = o[100];
        for (int i = 0; i < 20000; i++) f(a, o);
        System.out.println(first + " " + o[100]);
    }
}
