"""The engines that evaluate the recursion, the choice among them, and the policy that a solved game is."""
