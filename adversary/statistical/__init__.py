"""The adversary who picks only a distribution, and how often a learner fails against it."""
