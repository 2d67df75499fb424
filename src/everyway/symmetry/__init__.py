"""Groups of symmetries: breaking them before a search, and counting orbits after it.

`group.py` defines the terms key, image, orbit, rotation and mirror, and `breaking.py` the terms
pivot, case and leader. Parts and masks are explained in `modelling/parts.py`.
"""
