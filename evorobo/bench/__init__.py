"""evorobo beside its peers: speed, agreement with PyBullet, and other libraries' algorithms."""
