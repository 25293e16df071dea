"""berth's end-to-end benchmarks. docs/performance.md says how to run them."""
