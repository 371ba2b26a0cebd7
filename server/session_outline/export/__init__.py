"""Documents made of a session, and saving them."""
