"""The fit in SciPy: `least_squares` with its defaults, from the same start as Tare."""

import harness
import numpy as np
from harness import Checksum, Column, Columns
from scipy.optimize import least_squares
from with_numpy import dps, ehp


def fit(units: Columns) -> Checksum:
    offence, defence, cost = dps(units), ehp(units), units["cost"]

    def residuals(params: Column) -> Column:
        dps_value, dps_exponent, ehp_value, ehp_exponent, base_cost = params
        price = dps_value * offence**dps_exponent + ehp_value * defence**ehp_exponent + base_cost
        return price - cost

    found = least_squares(residuals, np.ones(5)).x
    return [*found[:4], found[0] + found[2] + found[4]]


if __name__ == "__main__":
    harness.main({"fit": fit}, lambda columns: columns)
