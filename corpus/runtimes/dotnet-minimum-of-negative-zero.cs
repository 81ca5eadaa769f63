// run: DOTNET_TieredCompilation=0 dotnet-10
// bad: .NET 10.0.12
// kind: wrong-value
// why: `MathF.Min(x, -0.0f)` gives 0 for a zero `x`, though -0 is the lesser
// expect: -0 -0

using System;
using System.Runtime.CompilerServices;

class P {
    [MethodImpl(MethodImplOptions.NoInlining)]
    static float F(float a) => MathF.Min(a, -0.0f);

    [MethodImpl(MethodImplOptions.NoInlining)]
    static float WithoutConstant(float a, float b) => MathF.Min(a, b);

    static void Main() => Console.WriteLine(WithoutConstant(0.0f, -0.0f) + " " + F(0.0f));
}
