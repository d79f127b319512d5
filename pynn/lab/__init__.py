"""The Lab: exercises, the checker that diagnoses them, and worksheets to do by hand."""
