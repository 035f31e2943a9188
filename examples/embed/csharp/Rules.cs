// The part of tare.h that Price.cs needs, through P/Invoke.
using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Tare {
  public sealed class TareException : Exception {
    public TareException(string message) : base(message) {}
  }

  // A rule file with its data and knobs. For one thread at a time.
  public sealed class Rules : IDisposable {
    IntPtr evaluation;

    public Rules(string path) {
      IntPtr model;
      Must(tare_load(Utf8(path), IntPtr.Zero, out model));
      IntPtr error = tare_evaluation_new(model, IntPtr.Zero, out evaluation);
      tare_model_free(model);
      Must(error);
    }

    public void Dispose() {
      tare_evaluation_free(evaluation);
      evaluation = IntPtr.Zero;
    }

    public void Set(string knob, double value) {
      Must(tare_set_number(evaluation, Utf8(knob), value));
    }

    public double Number(string formula) {
      double result;
      Must(tare_eval_number(evaluation, Utf8(formula), out result));
      return result;
    }

    // A missing cell is NaN.
    public double[] Column(string table, string column) {
      IntPtr result;
      GCHandle name = GCHandle.Alloc(Utf8(column), GCHandleType.Pinned);
      try {
        IntPtr[] names = { name.AddrOfPinnedObject() };
        Must(tare_read(evaluation, Utf8(table), names, (UIntPtr)1, out result));
      } finally {
        name.Free();
      }
      try {
        IntPtr numbers = tare_table_numbers(result, UIntPtr.Zero);
        if (numbers == IntPtr.Zero) throw new TareException("`" + column + "` does not hold numbers");
        var copy = new double[(int)tare_table_rows(result)];
        Marshal.Copy(numbers, copy, 0, copy.Length);
        return copy;
      } finally {
        tare_table_free(result);
      }
    }

    static void Must(IntPtr error) {
      if (error == IntPtr.Zero) return;
      string text = Marshal.PtrToStringUTF8(tare_error_text(error));
      tare_error_free(error);
      throw new TareException(text);
    }

    static byte[] Utf8(string text) {
      return Encoding.UTF8.GetBytes(text + "\0");
    }

    // Text comes back as IntPtr: declared as string, the marshaller would free what Tare still owns.
    [DllImport("tare")] static extern IntPtr tare_error_text(IntPtr error);
    [DllImport("tare")] static extern void tare_error_free(IntPtr error);
    [DllImport("tare")] static extern IntPtr tare_load(byte[] path, IntPtr options, out IntPtr model);
    [DllImport("tare")] static extern void tare_model_free(IntPtr model);
    [DllImport("tare")] static extern IntPtr tare_evaluation_new(
        IntPtr model, IntPtr options, out IntPtr evaluation);
    [DllImport("tare")] static extern void tare_evaluation_free(IntPtr evaluation);
    [DllImport("tare")] static extern IntPtr tare_set_number(
        IntPtr evaluation, byte[] knob, double value);
    [DllImport("tare")] static extern IntPtr tare_eval_number(
        IntPtr evaluation, byte[] formula, out double result);
    [DllImport("tare")] static extern IntPtr tare_read(
        IntPtr evaluation, byte[] table, IntPtr[] columns, UIntPtr count, out IntPtr result);
    [DllImport("tare")] static extern void tare_table_free(IntPtr table);
    [DllImport("tare")] static extern UIntPtr tare_table_rows(IntPtr table);
    [DllImport("tare")] static extern IntPtr tare_table_numbers(IntPtr table, UIntPtr column);
  }
}
