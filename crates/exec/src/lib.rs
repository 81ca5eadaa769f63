//! Runs machine code in a child process, natively or under qemu.
