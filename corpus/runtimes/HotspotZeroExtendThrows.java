// run: java-17 --add-modules=jdk.incubator.vector
// bad: OpenJDK 17.0.15
// kind: crash
// why: The Vector API's zero extensions throw `IllegalArgumentException`, at every tier
// expect: 200
// passes: java-25 --add-modules=jdk.incubator.vector

import jdk.incubator.vector.*;

public class HotspotZeroExtendThrows {
    public static void main(String[] args) {
        ByteVector bytes = ByteVector.broadcast(ByteVector.SPECIES_128, (byte) 200);
        System.out.println(((ShortVector) bytes.convert(VectorOperators.ZERO_EXTEND_B2S, 0)).lane(0));
    }
}
