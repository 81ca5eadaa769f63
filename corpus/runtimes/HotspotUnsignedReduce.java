// run: java-25 --add-modules=jdk.incubator.vector
// bad: OpenJDK 25.0.2
// kind: wrong-value
// why: The unsigned maximum of lanes starts from the signed minimum, in the interpreter too
// expect: 7

import jdk.incubator.vector.*;
public class HotspotUnsignedReduce {
    public static void main(String[] args) {
        System.out.println(IntVector.broadcast(IntVector.SPECIES_128, 7).reduceLanes(VectorOperators.UMAX));
    }
}
