"""A live room: its state, and the small server that devices talk to."""
