"""Tables and graphs from data: counting, EM, Chow–Liu, search by score, and structural EM."""
