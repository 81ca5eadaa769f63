#!/bin/bash -eu
# Builds each fuzz target into $OUT, with its seeds. Run from the root of the repository; on stable
# Rust, set SANITIZER=none.
host=$(rustc -vV | sed -n 's/^host: //p')
options=(--codegen-units 16)
[ "${SANITIZER:-address}" != none ] || options+=(--sanitizer none)
for target in $(cargo fuzz list | grep -vx cranelift); do
  cargo fuzz build "${options[@]}" "$target"
  cp "fuzz/target/$host/release/$target" "$OUT/"
  python3 -m zipfile -c "$OUT/${target}_seed_corpus.zip" "corpus/seeds/$target"/*
done
