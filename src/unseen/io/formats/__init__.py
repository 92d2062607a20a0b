"""A file for each known format. `unseen.io.dispatch` lists them."""
