// run: java-25 --add-modules=jdk.incubator.vector -Xbatch
// bad: OpenJDK 25.0.2
// cpu: avx512f avx512vl avx512bw avx512dq
// kind: wrong-value
// why: With AVX-512, the product of 32 byte lanes takes the upper half twice
// expect: 21 21
// passes: java-25 --add-modules=jdk.incubator.vector -Xbatch -XX:UseAVX=2

import jdk.incubator.vector.*;

public class HotspotByteProductWithAvx512 {
    static byte f(byte[] a) {
        return ByteVector.fromArray(ByteVector.SPECIES_256, a, 0).reduceLanes(VectorOperators.MUL);
    }

    public static void main(String[] args) {
        byte[] a = new byte[32];
        java.util.Arrays.fill(a, (byte) 1);
        a[0] = 3;
        a[31] = 7;
        byte first = f(a), last = 0;
        for (int i = 0; i < 20000; i++) last = f(a);
        System.out.println(first + " " + last);
    }
}
