// run: java-17 --add-modules=jdk.incubator.vector -Xbatch
// bad: OpenJDK 17.0.15
// cpu: avx512f avx512vl avx512bw avx512dq
// kind: wrong-value
// why: With AVX-512, `trueCount` of a mask of four `short`s counts lanes beyond them
// expect: 4 4
// passes: java-25 --add-modules=jdk.incubator.vector -Xbatch

import jdk.incubator.vector.*;

public class HotspotTrueCountOfShortMask {
    static int f(short[] a, short[] b) {
        VectorSpecies<Short> species = ShortVector.SPECIES_64;
        return ShortVector.fromArray(species, a, 0).eq(ShortVector.fromArray(species, b, 0)).trueCount();
    }

    public static void main(String[] args) {
        short[] a = {7, 7, 7, 7}, b = a.clone();
        int first = f(a, b), last = 0;
        for (int i = 0; i < 20000; i++) last = f(a, b);
        System.out.println(first + " " + last);
    }
}
