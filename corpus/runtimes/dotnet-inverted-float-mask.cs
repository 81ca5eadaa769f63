// run: DOTNET_TieredCompilation=0 dotnet-10
// bad: .NET 10.0.12
// kind: wrong-value
// why: The inverse of a comparison of floats has the wrong lanes
// upstream: https://github.com/dotnet/runtime/issues/134480
// expect: <-1, 0>
// passes: dotnet-10

using System; using System.Runtime.CompilerServices; using System.Runtime.Intrinsics; using System.Runtime.Intrinsics.X86;
class P {
    [MethodImpl(MethodImplOptions.NoInlining)]
    static Vector128<long> F(Vector128<double> a, Vector128<double> b) =>
        Vector128.Equals(Avx.Compare(a, b, FloatComparisonMode.OrderedNotEqualNonSignaling).AsInt64(), Vector128<long>.Zero);
    static void Main() => Console.WriteLine(F(Vector128.Create(6.0, 8.0), Vector128.Create(6.0, 3.0)));
}
