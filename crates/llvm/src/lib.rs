//! Drives opt and llc over batches of functions.
