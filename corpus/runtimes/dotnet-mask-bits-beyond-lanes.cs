// run: dotnet-10
// bad: .NET 10.0.12
// cpu: avx512f avx512vl avx512bw avx512dq
// kind: wrong-value
// why: With AVX-512, the bits of the XNOR of two short masks have ones above their lanes
// upstream: https://github.com/dotnet/runtime/pull/132437
// expect: 15
// passes: DOTNET_EnableAVX512=0 dotnet-10

using System;
using System.Runtime.CompilerServices;
using System.Runtime.Intrinsics;

class P {
    [MethodImpl(MethodImplOptions.NoInlining)]
    static uint F(Vector128<uint> a, Vector128<uint> b, Vector128<uint> c) =>
        (Vector128.LessThan(a, b) ^ ~Vector128.LessThan(a, c)).ExtractMostSignificantBits();

    static void Main() => Console.WriteLine(F(Vector128.Create(1u), Vector128.Create(2u), Vector128.Create(3u)));
}
