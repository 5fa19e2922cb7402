"""Who meets whom in each format. No I/O, clock or chance beyond the draw's seed."""
