"""The Draw view's requests."""
