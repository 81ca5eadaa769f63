// run: DOTNET_TieredCompilation=0 dotnet-10
// bad: .NET 10.0.12
// cpu: avx512f avx512vl avx512bw avx512dq
// kind: wrong-value
// why: With AVX-512, the AND of a mask and a comparison that is folded to false gives that mask
// upstream: https://github.com/dotnet/runtime/issues/123399
// expect: <0, 0, 0, 0>
// passes: DOTNET_TieredCompilation=0 DOTNET_EnableAVX512=0 dotnet-10

using System;
using System.Runtime.CompilerServices;
using System.Runtime.Intrinsics;

class P {
    [MethodImpl(MethodImplOptions.NoInlining)]
    static Vector128<uint> F(Vector128<uint> a, Vector128<uint> b) =>
        Vector128.LessThan(a, Vector128<uint>.Zero) & Vector128.Equals(a, b);

    static void Main() => Console.WriteLine(F(Vector128.Create(7u), Vector128.Create(7u)));
}
