// run: java-17 --add-modules=jdk.incubator.vector -Xbatch
// bad: OpenJDK 17.0.15
// cpu: avx512f avx512vl avx512bw avx512dq
// kind: crash
// why: With AVX-512, C2 dies on the truth table of bitwise operations that invert a vector of all ones
// expect: 0
// passes: java-17 --add-modules=jdk.incubator.vector -Xbatch -XX:UseAVX=2

import jdk.incubator.vector.*;

public class HotspotTruthTableOfConstant {
    static final VectorSpecies<Byte> SPECIES = ByteVector.SPECIES_128;

    static void f(byte[] a, byte[] b) {
        ByteVector both = ByteVector.fromArray(SPECIES, a, 0).and(ByteVector.fromArray(SPECIES, b, 0));
        both.lanewise(VectorOperators.AND_NOT, ByteVector.broadcast(SPECIES, (byte) -1)).intoArray(a, 0);
    }

    public static void main(String[] args) {
        byte[] a = new byte[16], b = new byte[16];
        for (int i = 0; i < 30000; i++) f(a, b);
        System.out.println(a[0]);
    }
}
