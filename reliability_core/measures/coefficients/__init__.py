"""Each coefficient, its weights and its bands. ``registry`` lists them."""
