"""The checker of the course's exercises, on the standard library alone.

exercise    what is known about an exercise
lessons/    each one's inputs, its right values, and its usual mistakes
maths       the arithmetic behind those
values      comparing answers by value
library     noticing when the library did the work
judge       the verdict on one function
submission  finding and loading the functions in a student's file
marking     running a file in its own process, under a time limit
command     the command line, and the scores
"""

from checker.judge import check

__all__ = ["check"]
