"""Mutation testing: change the library in one place, and see whether a test fails."""
