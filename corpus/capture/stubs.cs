// Makes Mono generate its trampolines, then stops with SIGTRAP so that a core can be taken.
// It uses libc and not System.Console, which crashes Mono 6.8 on s390x under qemu-user.
using System;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

interface ISized { int Size(); }

// A call through the interface needs an unbox trampoline.
struct Boxed : ISized
{
    public int Value;
    public int Size() { return Value; }
}

class A<T, U> {}
class B<T, U> {}
class C<T, U> {}
class D<T, U> {}

// Code shared between reference types fetches each of these types from a slot of its own.
// 44 slots reach the fourth array of a class's context, and of a method's.
class Shared<T>
{
    [MethodImpl(MethodImplOptions.NoInlining)]
    public static Type[] FromClass()
    {
        return new[] {
            typeof(A<T, bool>), typeof(A<T, byte>), typeof(A<T, sbyte>), typeof(A<T, char>),
            typeof(A<T, short>), typeof(A<T, ushort>), typeof(A<T, int>), typeof(A<T, uint>),
            typeof(A<T, long>), typeof(A<T, ulong>), typeof(A<T, float>), typeof(B<T, bool>),
            typeof(B<T, byte>), typeof(B<T, sbyte>), typeof(B<T, char>), typeof(B<T, short>),
            typeof(B<T, ushort>), typeof(B<T, int>), typeof(B<T, uint>), typeof(B<T, long>),
            typeof(B<T, ulong>), typeof(B<T, float>), typeof(C<T, bool>), typeof(C<T, byte>),
            typeof(C<T, sbyte>), typeof(C<T, char>), typeof(C<T, short>), typeof(C<T, ushort>),
            typeof(C<T, int>), typeof(C<T, uint>), typeof(C<T, long>), typeof(C<T, ulong>),
            typeof(C<T, float>), typeof(D<T, bool>), typeof(D<T, byte>), typeof(D<T, sbyte>),
            typeof(D<T, char>), typeof(D<T, short>), typeof(D<T, ushort>), typeof(D<T, int>),
            typeof(D<T, uint>), typeof(D<T, long>), typeof(D<T, ulong>), typeof(D<T, float>),
        };
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    public Type FromInstance() { return typeof(T[]); }
}

class Program
{
    const int SigTrap = 5;

    [DllImport("libc.so.6")] static extern int fflush(IntPtr stream);
    [DllImport("libc.so.6")] static extern IntPtr signal(int number, IntPtr handler);
    [DllImport("libc.so.6")] static extern int raise(int number);

    static int total;

    [MethodImpl(MethodImplOptions.NoInlining)]
    static Type[] FromMethod<T>()
    {
        return new[] {
            typeof(A<T, bool>), typeof(A<T, byte>), typeof(A<T, sbyte>), typeof(A<T, char>),
            typeof(A<T, short>), typeof(A<T, ushort>), typeof(A<T, int>), typeof(A<T, uint>),
            typeof(A<T, long>), typeof(A<T, ulong>), typeof(A<T, float>), typeof(B<T, bool>),
            typeof(B<T, byte>), typeof(B<T, sbyte>), typeof(B<T, char>), typeof(B<T, short>),
            typeof(B<T, ushort>), typeof(B<T, int>), typeof(B<T, uint>), typeof(B<T, long>),
            typeof(B<T, ulong>), typeof(B<T, float>), typeof(C<T, bool>), typeof(C<T, byte>),
            typeof(C<T, sbyte>), typeof(C<T, char>), typeof(C<T, short>), typeof(C<T, ushort>),
            typeof(C<T, int>), typeof(C<T, uint>), typeof(C<T, long>), typeof(C<T, ulong>),
            typeof(C<T, float>), typeof(D<T, bool>), typeof(D<T, byte>), typeof(D<T, sbyte>),
            typeof(D<T, char>), typeof(D<T, short>), typeof(D<T, ushort>), typeof(D<T, int>),
            typeof(D<T, uint>), typeof(D<T, long>), typeof(D<T, ulong>), typeof(D<T, float>),
        };
    }

    static int None() { return 1; }
    static int One(int a) { return a; }
    static int Two(int a, int b) { return a + b; }
    static int Three(int a, int b, int c) { return a + b + c; }
    int Instance(int a) { return a; }
    public virtual int Virtual(int a) { return a; }

    static void UseGenerics()
    {
        total += Shared<string>.FromClass().Length + FromMethod<string>().Length;
        total += new Shared<string>().FromInstance() == null ? 0 : 1;
        Func<Type[]> throughStaticContext = Shared<object>.FromClass;
        total += throughStaticContext().Length;
    }

    static void UseDelegates()
    {
        var program = new Program();
        Func<int> none = None;
        Func<int, int> one = One, instance = program.Instance, overridable = program.Virtual;
        Func<int, int, int> two = Two;
        Func<int, int, int, int> three = Three;
        total += none() + one(1) + two(1, 2) + three(1, 2, 3) + instance(1) + overridable(1);
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void Throw()
    {
        try { throw new InvalidOperationException(); }
        catch (InvalidOperationException) { throw; }
        finally { total++; }
    }

    static void UseExceptions()
    {
        try { Throw(); }
        catch (InvalidOperationException) { total++; }
    }

    static void Main()
    {
        ISized boxed = new Boxed { Value = 1 };
        total += boxed.Size();
        UseGenerics();
        UseDelegates();
        UseExceptions();
        signal(SigTrap, IntPtr.Zero);
        // The first call of `raise` compiles its wrapper, which the perf map should list too.
        for (int number = 0; number <= SigTrap; number += SigTrap) {
            fflush(IntPtr.Zero);
            raise(number);
        }
    }
}
