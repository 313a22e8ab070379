"""Code that released names still need, and that Recourse itself no longer runs.

It is frozen: nothing is added here, and only the facades in `recourse.understanding` import it.
"""
