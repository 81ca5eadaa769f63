// run: java-25 --add-modules=jdk.incubator.vector -Xbatch -XX:UseAVX=0
// bad: OpenJDK 25.0.2
// kind: wrong-value
// why: Without AVX, C2 gets the product of 16 byte lanes wrong
// expect: 15 15
// passes: java-25 --add-modules=jdk.incubator.vector -Xbatch -XX:UseAVX=2

import jdk.incubator.vector.*;

public class HotspotByteProductWithSse {
    static byte f(byte[] a) {
        return ByteVector.fromArray(ByteVector.SPECIES_128, a, 0).reduceLanes(VectorOperators.MUL);
    }

    public static void main(String[] args) {
        byte[] a = {1, 1, 1, 3, 1, 1, 1, 1, 1, 1, 1, 1, 5, 1, 1, 1};
        byte first = f(a), last = 0;
        for (int i = 0; i < 20000; i++) last = f(a);
        System.out.println(first + " " + last);
    }
}
