"""Speed and memory, as ratios to a peer in the same run. Each bench_NAME.py has a main() that prints a table."""
