// run: DOTNET_TieredCompilation=0 dotnet-10
// bad: .NET 10.0.12
// cpu: avx512f avx512vl avx512bw avx512dq
// kind: wrong-value
// why: With AVX-512, `MoveMask` of a mask of 16 bytes that is folded to true gives the bits of two lanes
// expect: 65535
// passes: dotnet-10

using System;
using System.Runtime.CompilerServices;
using System.Runtime.Intrinsics;
using System.Runtime.Intrinsics.X86;

class P {
    [MethodImpl(MethodImplOptions.NoInlining)]
    static int F(ref Vector128<sbyte> a) =>
        Sse2.MoveMask(Sse2.Xor(Vector128<sbyte>.AllBitsSet, ~Vector128.GreaterThanOrEqual(a.AsByte(), Vector128<sbyte>.Zero.AsByte()).AsSByte()).AsSByte());

    static void Main() {
        var a = Vector128.Create((sbyte)9);
        Console.WriteLine(F(ref a));
    }
}
