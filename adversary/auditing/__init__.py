"""The worst that can happen to a given learner."""
