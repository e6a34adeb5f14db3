"""Files and guesses: bytes -> grid of strings -> typed Table."""
