// run: DOTNET_TieredCompilation=0 dotnet-10
// bad: .NET 10.0.12
// kind: wrong-value
// why: `Min` and `Max` lose a NaN that only some lanes of a constant have. `MinNumber` and `MaxNumber` return it
// expect: <0, NaN>
// passes: DOTNET_EnableHWIntrinsic=0 dotnet-10

using System;
using System.Runtime.CompilerServices;
using System.Runtime.Intrinsics;

class P {
    [MethodImpl(MethodImplOptions.NoInlining)]
    static Vector128<double> F(Vector128<double> a) => Vector128.Min(Vector128.Create(0.0, double.NaN), a);

    static void Main() => Console.WriteLine(F(Vector128.Create(5.0, 7.0)));
}
