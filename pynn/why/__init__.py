"""Why a network read a 28×28 input as it did, and teaching it to read it otherwise."""
