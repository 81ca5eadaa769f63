// run: DOTNET_TieredCompilation=0 dotnet-10
// bad: .NET 8.0.15, 9.0.4 and 10.0.12
// kind: wrong-value
// why: The XOR of two opposite shifts becomes a rotate, though they cancel when the amount is zero
// expect: 0

using System;
using System.Runtime.CompilerServices;

class P {
    [MethodImpl(MethodImplOptions.NoInlining)]
    static ulong F(ulong x, int n) => (x << n) ^ (x >> (64 - n));

    static void Main() => Console.WriteLine(F(5, 0));
}
