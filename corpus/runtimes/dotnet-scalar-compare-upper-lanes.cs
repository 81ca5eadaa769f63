// run: DOTNET_TieredCompilation=0 dotnet-10
// bad: .NET 10.0.12
// kind: wrong-value
// why: A scalar comparison that is always false clears the upper lane
// upstream: https://github.com/dotnet/runtime/issues/125160
// expect: <0, 7>

using System; using System.Runtime.CompilerServices; using System.Runtime.Intrinsics; using System.Runtime.Intrinsics.X86;
class P {
    [MethodImpl(MethodImplOptions.NoInlining)]
    static Vector128<double> F(Vector128<double> a) => Avx.CompareScalar(a, a, FloatComparisonMode.OrderedFalseNonSignaling);
    static void Main() => Console.WriteLine(F(Vector128.Create(5.0, 7.0)));
}
