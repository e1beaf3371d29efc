"""From marks to the conditioned prior: guide, field and the voxels of known side."""
