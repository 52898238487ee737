"""The textbook: every formula that pylinreg teaches, as the code that runs.

You need loops and first-year calculus. Each chapter opens with an idea, derives it, and
then writes it as a few short functions from numbers to numbers. It uses only the
chapters before it. Read one in its file, or with `help("pylinreg.book.vector")`, and
run its examples with `python -m pylinreg doctest vector`.

The core takes an evening:

    vector            dot products
    matrix            all the predictions at once
    elimination       solving A x = b
    line              the best line, by calculus
    normal_equations  many predictors
    exact_sums        why floats fail, and the cure
    losses            what a wrong prediction costs
    gradients         which way is uphill
    descent           batch, stochastic and mini-batch
    likelihood        why the loss is squared
    standard_errors   how far to trust a fit

The further chapters can be read as they are needed:

    qr                least squares by mirrors
    eigenvalues       how a matrix stretches space
    standardizing     putting the columns in the same units
    rates             how long a step to take
    hypotheses        testing several coefficients at once
    leverage          how hard each row pulls
    influence         rows that stand out, and rows that move the fit
    diagnostics       tests of the assumptions
    sandwich          standard errors for uneven or related noise
    bootstrap         standard errors by experiment
    validation        overfitting, and rows held back
    penalties         ridge and lasso
    outliers          Huber's regression
    groups            a level for each group, by subtracting means

The chapters take numbers that are already checked, of whatever kind you give them. Try
Fractions, and the answers are exact, as on paper:

>>> from fractions import Fraction
>>> from pylinreg.book.vector import Vector
>>> Vector([1, 2]) / Fraction(3)
Vector([Fraction(1, 3), Fraction(2, 3)])

The rest of the package checks input, chooses the precision and prints reports. You need
not read it.
"""
