"""Code's key to consent: whether a caller's own words agree to a read-back, and to no more."""
