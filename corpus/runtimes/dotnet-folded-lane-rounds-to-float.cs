// run: DOTNET_TieredCompilation=0 dotnet-9
// bad: .NET 9.0.4
// kind: wrong-value
// why: `WithElement` of a constant vector of `double` is folded by way of `float`
// expect: 0.1
// passes: DOTNET_TieredCompilation=0 dotnet-10

using System;
using System.Runtime.CompilerServices;
using System.Runtime.Intrinsics;

class P {
    [MethodImpl(MethodImplOptions.NoInlining)]
    static Vector128<double> F() => Vector128.Create(1.0).WithElement(1, 0.1);

    static void Main() => Console.WriteLine(F()[1]);
}
