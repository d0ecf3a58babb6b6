"""Everything that touches GDAL."""
