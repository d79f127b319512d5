"""From ink, drawn or photographed, to digits in MNIST's frame and what a network makes of them."""
