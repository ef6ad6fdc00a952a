number-too-large = That number is too large.
