"""Draw the part of a boundary that you are sure of, and sample the rest.

image = curvecast.read_image("t2.nii.gz")
result = curvecast.sample(image, curvecast.read_marks("marks.json"))
inner, outer = result.bound(0.9), result.bound(0.1)
"""

import lazy_loader

# The names are in __init__.pyi. Each is imported on first use, so that the window and `--help` need not wait for numba.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
