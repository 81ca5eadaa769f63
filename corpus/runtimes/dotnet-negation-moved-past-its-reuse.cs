// run: DOTNET_TieredCompilation=0 dotnet-10
// bad: .NET 10.0.12
// kind: wrong-value
// why: `-x + y` on vectors becomes `y - x`, though `y` reuses the value of `x`, which is then read before it is computed
// expect: <10, 20, 30, 40>
// passes: dotnet-10

using System;
using System.Runtime.CompilerServices;
using System.Runtime.Intrinsics;

class P {
    [MethodImpl(MethodImplOptions.NoInlining)]
    static Vector128<int> F(Vector128<int> a, Vector128<int> b) =>
        ((a - a) - (Vector128<int>.AllBitsSet + a)) + (b + (a + Vector128<int>.AllBitsSet));

    static void Main() => Console.WriteLine(F(Vector128.Create(5, 6, 7, 8), Vector128.Create(10, 20, 30, 40)));
}
