"""VC, Natarajan and Littlestone dimensions and the mistakes of halving, on version spaces as bitsets."""
