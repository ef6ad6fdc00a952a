number-too-large = That number is too large.

list-comma = ,{" "}
list-and = { $most } and { $last }
