name: clusterfuzzlite
on:
  workflow_dispatch:
permissions:
  contents: read
  actions: read
jobs:
  batch:
    runs-on: ubuntu-latest
    steps:
      - uses: google/clusterfuzzlite/actions/build_fuzzers@v1
        with:
          language: rust
          sanitizer: address
      - uses: google/clusterfuzzlite/actions/run_fuzzers@v1
        with:
          github-token: ${{ github.token }}
          fuzz-seconds: 3600
          mode: batch
          sanitizer: address
