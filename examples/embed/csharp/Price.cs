// Prices units by the rule file that it is given, turns a knob and asks again.
using System;
using Tare;

static class Price {
  static int Main(string[] arguments) {
    if (arguments.Length != 1) {
      Console.Error.WriteLine("usage: Price RULE_FILE");
      return 2;
    }
    try {
      using (var rules = new Rules(arguments[0])) {
        Console.WriteLine("prices: " + string.Join(", ", rules.Column("units", "price")));
        rules.Set("hp_value", 0.5);
        Console.WriteLine("knight with hp_value at 0.5: " + rules.Number("units[\"knight\"].price"));
      }
      return 0;
    } catch (TareException error) {
      Console.Error.Write(error.Message);
      return 2;
    }
  }
}
